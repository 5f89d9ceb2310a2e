// SPDX-License-Identifier: BSD-3-Clause
#include <math.h>
#include <string.h>
#include <sys/param.h>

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
	const struct uncadapt_session *session;
	const struct uncadapt_info *info;
	const uint64_t *origin_ns;
	const char *invalid;
	row_describer *describe;
	char *line; /* a line is written whole, since the job may share the output */
	size_t longest;
	struct row *series;
	uint32_t count;
};

struct rows *rows_new(const struct uncadapt_session *session, const uint64_t *origin_ns,
		      const char *invalid, row_describer *describe)
{
	struct rows *rows = xcalloc(1, sizeof(*rows));

	*rows = (struct rows){ session, uncadapt_info(session), origin_ns, invalid, describe };
	return rows;
}

/* Software series turn up as the run goes. */
[[gnu::noinline]] static void add_new_series(struct rows *rows)
{
	const uint32_t count = rows->info->series_count + rows->info->software_count;

	rows->series = allocated(reallocarray(rows->series, count, sizeof(struct row)));
	for (; rows->count < count; rows->count++) {
		const struct uncadapt_series *series = uncadapt_series(rows->session, rows->count);
		const struct uncadapt_event *event = uncadapt_event(rows->session, series->event);
		struct row *row = &rows->series[rows->count];

		row->text = rows->describe(series->device, event, rows->info->host);
		row->before_length = strlen(row->text.before_value);
		row->after_length = strlen(row->text.after_value);
		row->is_integer = event->is_integer;
		rows->longest = MAX(rows->longest, row->before_length + row->after_length);
	}
	free(rows->line);
	rows->line = xcalloc(1, MAX_LEAD + DECIMAL_SIZE + rows->longest + DECIMAL_SIZE);
}

void rows_print(struct rows *rows, struct output *output, const char *lead,
		const struct uncadapt_value *value)
{
	const struct row *row;
	char *end;

	if (value->series >= rows->count)
		add_new_series(rows);
	row = &rows->series[value->series];
	end = mempcpy(rows->line, lead, strnlen(lead, MAX_LEAD));
	end = decimal_seconds(end, (int64_t)(value->time_ns - *rows->origin_ns));
	end = mempcpy(end, row->text.before_value, row->before_length);
	if (!(value->flags & UNCADAPT_VALID) || !isfinite(value->value))
		end = stpcpy(end, rows->invalid);
	else if (row->is_integer && value->value < 0)
		end = decimal_integer(stpcpy(end, "-"), -value->integer);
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
	free(rows->series);
	free(rows->line);
	free(rows);
}

struct rows **rows_new_each(const struct timeline *timeline, const char *invalid,
			    row_describer *describe)
{
	struct rows **each = xcalloc(timeline->count + 1, sizeof(*each));

	for (uint32_t i = 0; i < timeline->count; i++)
		each[i] = rows_new(timeline->recordings[i].session,
				   &timeline->recordings[i].origin_ns, invalid, describe);
	return each;
}

void rows_free_each(struct rows **each)
{
	for (struct rows **rows = each; *rows; rows++)
		rows_free(*rows);
	free(each);
}
