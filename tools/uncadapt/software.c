// SPDX-License-Identifier: BSD-3-Clause
/* The library has a series for each name and process. These tables have a row for each name. */
#include <string.h>

#include "grid.h"
#include "software.h"

/* A counter in one process, or the first series of a region there. */
struct member {
	const struct uncadapt_event *event;
	uint32_t series;
};

struct members {
	const struct uncadapt_session *session;
	struct member *items; /* by name */
	uint32_t count;
	bool has_several; /* processes with one name */
};

struct spread {
	struct uncadapt_value sum;
	struct uncadapt_value min;
	struct uncadapt_value max;
};

static const struct uncadapt_event *event_of(const struct uncadapt_session *session,
					     uint32_t series)
{
	return uncadapt_event(session, uncadapt_series(session, series)->event);
}

static int compare_members(const void *left, const void *right)
{
	const struct uncadapt_event *a = ((const struct member *)left)->event;
	const struct uncadapt_event *b = ((const struct member *)right)->event;

	return strverscmp(a->name, b->name) ?: strcmp(a->unit, b->unit) ?: (int)(a->kind - b->kind);
}

/* How many series a region has in one process. */
static uint32_t region_width(const struct uncadapt_session *session)
{
	uint32_t width = 2;

	for (uint32_t i = 0; i < uncadapt_info(session)->event_count; i++)
		width += !!uncadapt_event(session, i)->total_unit;
	return width;
}

static struct members find_members(const struct uncadapt_session *session, bool wants_regions)
{
	const struct uncadapt_info *info = uncadapt_info(session);
	const uint32_t end = info->series_count + info->software_count;
	const uint32_t width = region_width(session);
	struct members members = { session, xcalloc(info->software_count, sizeof(struct member)) };

	for (uint32_t series = info->series_count; series < end;) {
		const struct uncadapt_event *event = event_of(session, series);
		const uint32_t next = series + (event->region ? width : 1);

		/* A recording can end between a region's series. */
		if (!!event->region == wants_regions && next <= end)
			members.items[members.count++] = (struct member){ event, series };
		series = next;
	}
	qsort(members.items, members.count, sizeof(*members.items), compare_members);
	for (uint32_t i = 1; i < members.count; i++)
		members.has_several |= !compare_members(&members.items[i - 1], &members.items[i]);
	return members;
}

/* How many from @first on have its name. */
static uint32_t run_length(const struct members *members, const struct member *first)
{
	const struct member *next = first;

	while (next < members->items + members->count && !compare_members(first, next))
		next++;
	return next - first;
}

/* Of the series at @offset from each member's. It is invalid if any process's is. */
static struct spread spread_of(const struct members *members, const struct member *first,
			       uint32_t offset)
{
	const uint32_t count = run_length(members, first);
	struct spread spread = { .sum.flags = UNCADAPT_VALID };

	for (uint32_t i = 0; i < count; i++) {
		struct uncadapt_value total = {};

		uncadapt_series_total(members->session, first[i].series + offset, &total);
		spread.sum.value += total.value;
		spread.sum.integer += total.integer;
		spread.sum.flags &= total.flags | ~UNCADAPT_VALID;
		spread.sum.flags |= total.flags & UNCADAPT_SHORT;
		if (!(spread.min.flags & UNCADAPT_VALID) || total.value < spread.min.value)
			spread.min = total;
		if (!(spread.max.flags & UNCADAPT_VALID) || total.value > spread.max.value)
			spread.max = total;
	}
	return spread;
}

static void add_count(struct grid *grid, uint32_t count)
{
	grid_quantity(grid, quantity_grouped(count));
}

static void add_counter(struct grid *grid, const struct members *members,
			const struct member *first)
{
	const struct uncadapt_event *event = first->event;
	const struct spread spread = spread_of(members, first, 0);
	const uint32_t count = run_length(members, first);

	grid_text(grid, event->name);
	if (count == 1 || event->total_unit)
		grid_quantity(grid, quantity_of_software(event, &spread.sum));
	else
		grid_text(grid, "");
	if (!members->has_several)
		return;
	add_count(grid, count);
	grid_quantity(grid, quantity_of_software(event, &spread.min));
	grid_quantity(grid, quantity_of_software(event, &spread.max));
}

static void print_counters(const struct members *members, struct output *output)
{
	static const char *const headings[] = { "counter", "value", "processes", "min", "max" };
	const uint32_t columns = members->has_several ? ARRAY_SIZE(headings) : 2;
	struct grid *grid = grid_new(columns, 1);

	for (uint32_t i = 0; i < columns; i++)
		grid_text(grid, headings[i]);
	for (uint32_t i = 0; i < members->count; i += run_length(members, &members->items[i]))
		add_counter(grid, members, &members->items[i]);
	output_printf(output, "\n");
	grid_finish(grid, output);
}

static bool is_short(const struct members *members, const struct member *first)
{
	return region_width(members->session) > 2 &&
	       spread_of(members, first, 1).sum.flags & UNCADAPT_SHORT;
}

/* Ranks that are in a region together each get all of the machine's joules, so these are means. */
static bool add_region(struct grid *grid, const struct members *members, const struct member *first,
		       uint32_t width)
{
	const uint32_t count = run_length(members, first);
	const bool is_marked = is_short(members, first);
	char *label = xasprintf("%s%s", first->event->region, is_marked ? " (short)" : "");

	grid_text(grid, label);
	free(label);
	if (members->has_several)
		add_count(grid, count);
	for (uint32_t i = 0; i < width; i++) {
		struct uncadapt_value value = spread_of(members, first, i).sum;

		value.value /= i ? count : 1;
		grid_quantity(grid,
			      quantity_of(event_of(members->session, first->series + i), &value));
	}
	return is_marked;
}

static void print_regions(const struct members *members, struct output *output)
{
	const struct uncadapt_info *info = uncadapt_info(members->session);
	const struct quantity period = quantity_duration(info->period_ns);
	const uint32_t width = region_width(members->session);
	struct grid *grid = grid_new(1 + members->has_several + width, 1);
	bool has_short = false, has_flops = false;

	grid_text(grid, "region");
	if (members->has_several)
		grid_text(grid, "processes");
	grid_text(grid, "calls");
	grid_text(grid, "time");
	for (uint32_t i = 0; i < info->event_count; i++) {
		const struct uncadapt_event *event = uncadapt_event(members->session, i);

		if (event->total_unit)
			grid_text(grid, event->name);
		has_flops |= !strncasecmp(event->name, "flops.", strlen("flops."));
	}
	for (uint32_t i = 0; i < members->count; i += run_length(members, &members->items[i]))
		has_short |= add_region(grid, members, &members->items[i], width);
	output_printf(output, "\n");
	grid_finish(grid, output);

	if (members->has_several)
		output_printf(output, "Calls are summed over processes; the rest is their mean.\n");
	if (has_short)
		output_printf(
			output,
			"(short): shorter than the period of %s%s. Its calls and time are exact,\n"
			"but the rest is its part of whole periods; use a shorter -I.\n",
			period.number, period.unit);
	if (width > 2 && !has_flops)
		output_printf(output, "For FLOPs, name flops.total among the events.\n");
}

void software_print_tables(const struct uncadapt_session *session, struct output *output)
{
	const struct members counters = find_members(session, false);
	const struct members regions = find_members(session, true);

	if (counters.count)
		print_counters(&counters, output);
	if (regions.count)
		print_regions(&regions, output);
	free(counters.items);
	free(regions.items);
}

void software_say_short(const struct uncadapt_session *session)
{
	const struct members regions = find_members(session, true);

	for (uint32_t i = 0; i < regions.count; i += run_length(&regions, &regions.items[i]))
		if (is_short(&regions, &regions.items[i]))
			say("region '%s' is shorter than the period, so beyond its calls and time it has only its part of whole periods; use a shorter -I",
			    regions.items[i].event->region);
	free(regions.items);
}
