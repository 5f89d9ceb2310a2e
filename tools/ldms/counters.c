// SPDX-License-Identifier: BSD-3-Clause
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "counters.h"

struct counters {
	const struct layout *layout;
	struct log *log;
	struct uncadapt_session *session;
	struct uncadapt_snapshot *snapshots[MOMENT_COUNT];
	uint32_t logged_notices;
	uint32_t events[]; /* by column; past the session's last if it lacks that */
};

static void bind_column(struct counters *counters, unsigned int index)
{
	const struct column *column = &counters->layout->columns[index];
	const struct uncadapt_event *event;

	while ((event = uncadapt_event(counters->session, counters->events[index])) &&
	       strcmp(event->name, column->event))
		counters->events[index]++;
	if (event && event->is_estimate)
		log_warning(counters->log, "%s is an estimate: its counters take turns",
			    column->name);
}

struct counters *counters_open(const struct layout *layout, struct log *log,
			       struct uncadapt_error *error)
{
	struct counters *counters =
		calloc(1, sizeof(*counters) + layout->column_count * sizeof(*counters->events));

	if (!counters) {
		*error = (struct uncadapt_error){ UNCADAPT_ERR_SYSTEM, ENOMEM, "out of memory" };
		return NULL;
	}
	counters->layout = layout;
	counters->log = log;
	counters->session = uncadapt_open_monitor(layout->list, ALL_DEVICES, error);
	if (!counters->session)
		goto fail;
	for (enum moment moment = 0; moment < MOMENT_COUNT; moment++) {
		counters->snapshots[moment] = uncadapt_snapshot_new(counters->session, error);
		if (!counters->snapshots[moment])
			goto fail;
		uncadapt_snapshot_latest(counters->snapshots[moment]);
	}
	for (unsigned int i = 0; i < layout->column_count; i++)
		bind_column(counters, i);
	return counters;

fail:
	counters_close(counters);
	return NULL;
}

void counters_close(struct counters *counters)
{
	if (!counters)
		return;
	for (enum moment moment = 0; moment < MOMENT_COUNT; moment++)
		uncadapt_snapshot_free(counters->snapshots[moment]);
	uncadapt_close(counters->session);
	free(counters);
}

static void swap_with_last_sample(struct counters *counters, enum moment moment)
{
	struct uncadapt_snapshot *last = counters->snapshots[MOMENT_LAST_SAMPLE];

	counters->snapshots[MOMENT_LAST_SAMPLE] = counters->snapshots[moment];
	counters->snapshots[moment] = last;
}

int counters_advance(struct counters *counters, struct uncadapt_error *error)
{
	const char *notice;

	for (; (notice = uncadapt_notice(counters->session, counters->logged_notices));
	     counters->logged_notices++)
		log_warning(counters->log, "%s", notice);
	swap_with_last_sample(counters, MOMENT_NOW);
	return uncadapt_snapshot_now(counters->snapshots[MOMENT_NOW], error);
}

void counters_start_job(struct counters *counters)
{
	swap_with_last_sample(counters, MOMENT_JOB_START);
}

/* Rounding is harmless to a count, but would change a register's low bits. */
static double as_double(const struct column *column, const struct uncadapt_value *value)
{
	return column->kind == UNCADAPT_LEVEL && value->integer >> DBL_MANT_DIG ? NAN :
										  value->value;
}

void counters_by_device(const struct counters *counters, unsigned int index, enum moment since,
			double *values)
{
	const struct column *column = &counters->layout->columns[index];
	const struct uncadapt_event *event =
		uncadapt_event(counters->session, counters->events[index]);
	struct uncadapt_value value;

	for (uint32_t i = 0; event && i < event->series_count; i++) {
		const uint32_t series = event->first_series + i;
		const uint32_t number = uncadapt_series(counters->session, series)->number;

		/* A package that was offline when the set was made may have no place in it. */
		if (number < column_length(counters->layout, column) &&
		    !uncadapt_series_between(counters->snapshots[since],
					     counters->snapshots[MOMENT_NOW], series, &value))
			values[number] = as_double(column, &value);
	}
}

double counters_of_job(const struct counters *counters, unsigned int index)
{
	const struct column *column = &counters->layout->columns[index];
	struct uncadapt_value value;

	if (uncadapt_event_between(counters->snapshots[MOMENT_JOB_START],
				   counters->snapshots[MOMENT_NOW], counters->events[index],
				   &value) ||
	    value.flags & UNCADAPT_PARTIAL)
		return NAN;
	if (column->kind == UNCADAPT_RATE && column->adds_up)
		return value.value * (double)value.interval_ns / 1e9;
	return as_double(column, &value);
}
