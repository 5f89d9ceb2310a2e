// SPDX-License-Identifier: BSD-3-Clause
/* The table of "report": what a recording is, and how each series ranged. */
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "grid.h"
#include "table.h"
#include "timeline.h"

/* Over the valid intervals of one series. */
struct range {
	struct uncadapt_value min;
	struct uncadapt_value max;
	double sum;
	uint64_t count;
};

struct summaries {
	struct converter converter;
	struct range *ranges[]; /* by recording, then by series */
};

static void add_values(struct converter *converter, const struct recording *recording,
		       const struct uncadapt_value *values, int count)
{
	const uint32_t series_count = recording->info->series_count;
	struct range *ranges = ((struct summaries *)converter)
				       ->ranges[recording - converter->timeline->recordings];

	for (const struct uncadapt_value *value = values; value < values + count; value++) {
		struct range *range;

		if (!(value->flags & UNCADAPT_VALID) || value->series >= series_count)
			continue;
		range = &ranges[value->series];
		if (!range->count || value->value < range->min.value)
			range->min = *value;
		if (!range->count || value->value > range->max.value)
			range->max = *value;
		range->sum += value->value;
		range->count++;
	}
}

static void print_description(const struct uncadapt_info *info, struct output *output)
{
	const time_t seconds = (time_t)((info->start_ns + info->realtime_offset_ns) / NS_PER_S);
	const struct quantity duration = quantity_duration(run_duration_ns(info));
	const struct quantity period = quantity_duration(info->period_ns);
	const struct quantity skipped = quantity_duration(info->skipped_ns);
	char start[64] = "unknown";
	struct tm local;

	if (info->start_ns && localtime_r(&seconds, &local))
		strftime(start, sizeof(start), "%F %T %z", &local);
	table_line(output, "host      %s", info->host);
	table_line(output, "chip      %s", info->chip);
	table_line(output, "start     %s", start);
	table_line(output, "period    %s%s", period.number, period.unit);
	if (info->skipped_ns)
		table_line(output, "skipped   %s%s", skipped.number, skipped.unit);
	table_line(output, "duration  %s%s", duration.number, duration.unit);
	table_line(output, "ticks     %" PRIu64 " delivered, %" PRIu64 " lost, %" PRIu64 " missed",
		   info->delivered, info->lost, info->missed);
}

/* @range is NULL for the row of all devices, whose intervals do not line up. */
static void add_row(struct grid *grid, const struct uncadapt_event *event, const char *device,
		    const struct uncadapt_value *total, const struct range *range)
{
	const struct quantity none = { 0 };
	struct quantity mean = none;

	if (event->kind == UNCADAPT_AMOUNT) {
		if (range && range->count)
			mean = quantity_scaled(range->sum / (double)range->count, event->unit);
	} else if (!event->is_integer) {
		/* Raw bits have no mean. */
		mean = quantity_of(event, total);
	}
	grid_text(grid, event->name);
	grid_text(grid, device);
	grid_quantity(grid, mean);
	grid_quantity(grid, range ? quantity_of(event, &range->min) : none);
	grid_quantity(grid, range ? quantity_of(event, &range->max) : none);
	grid_quantity(grid, event_accumulates(event) ? quantity_accumulated(event, total) : none);
}

static void print_events(const struct uncadapt_session *session, const struct range *ranges,
			 struct output *output)
{
	static const char *const headings[] = { "event", "device", "mean", "min", "max", "total" };
	struct grid *grid = grid_new(ARRAY_SIZE(headings), 2);
	struct uncadapt_value total;

	for (size_t i = 0; i < ARRAY_SIZE(headings); i++)
		grid_text(grid, headings[i]);
	for (uint32_t i = 0; i < uncadapt_info(session)->event_count; i++) {
		const struct uncadapt_event *event = uncadapt_event(session, i);

		for (uint32_t n = 0; n < event->series_count; n++) {
			const uint32_t series = event->first_series + n;

			if (!uncadapt_series_total(session, series, &total))
				add_row(grid, event, uncadapt_series(session, series)->device,
					&total, &ranges[series]);
		}
		if (event->series_count > 1 && !uncadapt_event_total(session, i, &total))
			add_row(grid, event, "all", &total, NULL);
	}
	output_printf(output, "\n");
	grid_finish(grid, output);
}

/* As an amount, for the event of that name. It is invalid if the recording has none. */
static struct uncadapt_value amount_in(const struct recording *recording, const char *name)
{
	struct uncadapt_value total = {};

	for (uint32_t i = 0; i < recording->info->event_count; i++) {
		const struct uncadapt_event *event = uncadapt_event(recording->session, i);

		if (strcasecmp(event->name, name) ||
		    uncadapt_event_total(recording->session, i, &total))
			continue;
		if (event->kind == UNCADAPT_RATE)
			total.value *= (double)total.interval_ns / NS_PER_S;
	}
	return total;
}

static void print_job(const struct timeline *timeline, struct output *output)
{
	const struct recording *first = timeline->recordings;
	struct grid *grid = grid_new(2, 1);

	grid_text(grid, "all hosts");
	grid_text(grid, "total");
	for (uint32_t i = 0; i < first->info->event_count; i++) {
		const struct uncadapt_event *event = uncadapt_event(first->session, i);
		const struct uncadapt_event amount = { .unit = event->total_unit,
						       .is_integer = event->is_integer };
		struct uncadapt_value sum = { .flags = UNCADAPT_VALID };

		if (!event_accumulates(event))
			continue;
		for (uint32_t n = 0; n < timeline->count; n++) {
			const struct uncadapt_value part = amount_in(first + n, event->name);

			sum.value += part.value;
			sum.integer += part.integer;
			sum.flags &= part.flags | ~UNCADAPT_VALID;
			sum.flags |= part.flags & UNCADAPT_PARTIAL;
		}
		grid_text(grid, event->name);
		grid_quantity(grid, quantity_of(&amount, &sum));
	}
	output_printf(output, "\n");
	grid_finish(grid, output);
}

static void finish(struct converter *converter)
{
	struct summaries *summaries = (struct summaries *)converter;
	const struct timeline *timeline = converter->timeline;
	struct output *output = converter->output;

	for (uint32_t i = 0; i < timeline->count; i++) {
		const struct recording *recording = &timeline->recordings[i];

		output_printf(output, "%s", i ? "\n" : "");
		print_description(recording->info, output);
		if (recording->info->event_count)
			print_events(recording->session, summaries->ranges[i], output);
		table_finish(recording->session, output);
		free(summaries->ranges[i]);
	}
	if (timeline->count > 1 && !timeline->repeats_host &&
	    timeline->recordings->info->event_count)
		print_job(timeline, output);
	free(summaries);
}

struct converter *summaries_new(struct converter base, const char *)
{
	const uint32_t count = base.timeline->count;
	struct summaries *summaries =
		xcalloc(1, sizeof(*summaries) + count * sizeof(struct range *));

	base.values = add_values;
	base.finish = finish;
	summaries->converter = base;
	for (uint32_t i = 0; i < count; i++)
		summaries->ranges[i] = xcalloc(base.timeline->recordings[i].info->series_count,
					       sizeof(struct range));
	return &summaries->converter;
}
