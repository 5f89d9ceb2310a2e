// SPDX-License-Identifier: BSD-3-Clause
#include <math.h>
#include <string.h>

#include "decimal.h"
#include "rows.h"

#define MAX_LEAD 32

struct row {
	struct row_text text;
	size_t before_length;
	size_t after_length;
	bool is_integer;
};

struct rows {
	const struct uncadapt_info *info;
	const char *invalid;
	char *line; /* a line is written whole, since the job may share the output */
	uint32_t count;
	struct row series[];
};

struct rows *rows_new(const struct uncadapt_session *session, const char *invalid,
		      struct row_text (*describe)(const char *device,
						  const struct uncadapt_event *event,
						  const char *host))
{
	const struct uncadapt_info *info = uncadapt_info(session);
	struct rows *rows = xcalloc(1, sizeof(*rows) + info->series_count * sizeof(struct row));
	size_t longest = 0;

	rows->info = info;
	rows->invalid = invalid;
	rows->count = info->series_count;
	for (uint32_t i = 0; i < rows->count; i++) {
		const struct uncadapt_series *series = uncadapt_series(session, i);
		const struct uncadapt_event *event = uncadapt_event(session, series->event);
		struct row *row = &rows->series[i];

		row->text = describe(series->device, event, info->host);
		row->before_length = strlen(row->text.before_value);
		row->after_length = strlen(row->text.after_value);
		row->is_integer = event->is_integer;
		if (longest < row->before_length + row->after_length)
			longest = row->before_length + row->after_length;
	}
	rows->line = xcalloc(1, MAX_LEAD + DECIMAL_SIZE + longest + DECIMAL_SIZE);
	return rows;
}

void rows_print(struct rows *rows, struct output *output, const char *lead,
		const struct uncadapt_value *value)
{
	const struct row *row = &rows->series[value->series];
	char *end = mempcpy(rows->line, lead, strnlen(lead, MAX_LEAD));

	end = decimal_seconds(end, (int64_t)(value->time_ns - rows->info->start_ns));
	end = mempcpy(end, row->text.before_value, row->before_length);
	if (!(value->flags & UNCADAPT_VALID) || !isfinite(value->value))
		end = stpcpy(end, rows->invalid);
	else if (row->is_integer)
		end = decimal_integer(end, value->integer);
	else
		end = decimal_real(end, value->value);
	end = mempcpy(end, row->text.after_value, row->after_length);
	output_write(output, rows->line, (size_t)(end - rows->line));
}

void rows_free(struct rows *rows)
{
	for (uint32_t i = 0; i < rows->count; i++) {
		free(rows->series[i].text.before_value);
		free(rows->series[i].text.after_value);
	}
	free(rows->line);
	free(rows);
}
