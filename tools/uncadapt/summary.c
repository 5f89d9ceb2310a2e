// SPDX-License-Identifier: BSD-3-Clause
/* The table of "report": what a recording is, and how each series ranged. */
#include <inttypes.h>
#include <time.h>

#include "grid.h"
#include "table.h"

/* Over the valid intervals of one series. */
struct range {
	struct uncadapt_value min;
	struct uncadapt_value max;
	double sum;
	uint64_t count;
};

struct summary {
	struct printer printer;
	struct range ranges[];
};

static void summary_values(struct printer *printer, const struct uncadapt_value *values, int count)
{
	const uint32_t series_count = uncadapt_info(printer->session)->series_count;
	struct summary *summary = (struct summary *)printer;

	for (const struct uncadapt_value *value = values; value < values + count; value++) {
		struct range *range;

		if (!(value->flags & UNCADAPT_VALID) || value->series >= series_count)
			continue;
		range = &summary->ranges[value->series];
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
	char start[64] = "unknown";
	struct tm local;

	if (info->start_ns && localtime_r(&seconds, &local))
		strftime(start, sizeof(start), "%F %T %z", &local);
	table_line(output, "host      %s", info->host);
	table_line(output, "chip      %s", info->chip);
	table_line(output, "start     %s", start);
	table_line(output, "period    %s%s", period.number, period.unit);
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

static void print_events(const struct summary *summary)
{
	static const char *const headings[] = { "event", "device", "mean", "min", "max", "total" };
	const struct uncadapt_session *session = summary->printer.session;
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
					&total, &summary->ranges[series]);
		}
		if (event->series_count > 1 && !uncadapt_event_total(session, i, &total))
			add_row(grid, event, "all", &total, NULL);
	}
	output_printf(summary->printer.output, "\n");
	grid_finish(grid, summary->printer.output);
}

static void summary_finish(struct printer *printer)
{
	const struct uncadapt_info *info = uncadapt_info(printer->session);
	struct summary *summary = (struct summary *)printer;

	print_description(info, printer->output);
	if (info->event_count)
		print_events(summary);
	table_finish(printer->session, printer->output);
	free(summary);
}

struct printer *summary_new(const struct uncadapt_session *session, struct output *output)
{
	const uint32_t count = uncadapt_info(session)->series_count;
	struct summary *summary = xcalloc(1, sizeof(*summary) + count * sizeof(struct range));

	summary->printer = (struct printer){ session, output, summary_values, summary_finish };
	return &summary->printer;
}
