// SPDX-License-Identifier: BSD-3-Clause
#include "software.h"
#include "table.h"

static int compare_devices(const void *left, const void *right)
{
	const struct uncadapt_series *a = *(const struct uncadapt_series *const *)left;
	const struct uncadapt_series *b = *(const struct uncadapt_series *const *)right;

	if (!a->is_node != !b->is_node)
		return a->is_node ? -1 : 1;
	return (a->number > b->number) - (a->number < b->number);
}

void layout_init(struct layout *layout, const struct uncadapt_session *session)
{
	const struct uncadapt_info *info = uncadapt_info(session);
	const size_t size = sizeof(const struct uncadapt_series *);
	const struct uncadapt_series **devices = xcalloc(info->series_count, size);
	uint32_t count = 0;
	size_t cells;

	for (uint32_t i = 0; i < info->series_count; i++)
		devices[i] = uncadapt_series(session, i);
	qsort(devices, info->series_count, size, compare_devices);
	for (uint32_t i = 0; i < info->series_count; i++) {
		if (!count || compare_devices(&devices[count - 1], &devices[i]))
			devices[count++] = devices[i];
	}

	cells = (size_t)count * info->event_count;
	*layout = (struct layout){ count, devices, info->event_count,
				   xcalloc(cells, sizeof(uint32_t)) };
	for (size_t i = 0; i < cells; i++)
		layout->series[i] = NO_SERIES;
	for (uint32_t i = 0; i < info->series_count; i++) {
		const struct uncadapt_series *series = uncadapt_series(session, i);
		const struct uncadapt_series **device =
			bsearch(&series, devices, count, size, compare_devices);

		layout->series[(device - devices) * info->event_count + series->event] = i;
	}
}

uint32_t layout_series(const struct layout *layout, uint32_t device, uint32_t event)
{
	return layout->series[(size_t)device * layout->event_count + event];
}

void layout_free(struct layout *layout)
{
	free(layout->devices);
	free(layout->series);
}

void table_line(struct output *output, const char *format, ...)
{
	va_list arguments;
	char *line;

	va_start(arguments, format);
	line = xvasprintf(format, arguments);
	va_end(arguments);
	output_printf(output, "%s\n", make_printable(line));
	free(line);
}

bool totals_are_partial(const struct uncadapt_session *session)
{
	const struct uncadapt_info *info = uncadapt_info(session);
	struct uncadapt_value total;

	for (uint32_t i = 0; i < info->series_count; i++) {
		if (!uncadapt_series_total(session, i, &total) && total.flags & UNCADAPT_PARTIAL)
			return true;
	}
	for (uint32_t i = 0; i < info->event_count; i++) {
		if (!uncadapt_event_total(session, i, &total) && total.flags & UNCADAPT_PARTIAL)
			return true;
	}
	return false;
}

void table_finish(const struct uncadapt_session *session, struct output *output)
{
	if (uncadapt_info(session)->event_count)
		output_printf(output,
			      "\nCounts are of whole CPUs and packages, never of one process.\n");
	if (totals_are_partial(session))
		output_printf(
			output,
			"* Partial: some of the time, or some of the devices, could not be read.\n");
	software_print_tables(session, output);
}
