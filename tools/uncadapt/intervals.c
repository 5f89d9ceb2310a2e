// SPDX-License-Identifier: BSD-3-Clause
/* The table of "stat -I": a row for each interval and device, printed as it comes. */
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "quantity.h"
#include "table.h"

#define TIME_WIDTH	 11
#define DEVICE_WIDTH	 7
#define ROWS_PER_HEADING 20 /* on a terminal, where it scrolls away */

struct cell {
	struct uncadapt_value value;
	bool present;
};

struct intervals {
	struct printer printer;
	struct layout layout;
	uint64_t frame;
	uint64_t rows_since_heading;
	bool has_frame;
	bool has_heading;
	bool on_terminal;
	struct cell cells[]; /* the current frame, by series */
};

/* Later values are not known yet, so a column is as wide as they are likely to get. */
static int unit_width(const struct uncadapt_event *event)
{
	return event->is_integer ? 0 : (int)strlen(quantity_scaled(1e9, event->unit).unit);
}

static int column_width(const struct uncadapt_event *event)
{
	const char *widest = event->is_integer ? "99,999,999,999,999" : "999.99";

	return MAX((int)strlen(event->name), (int)strlen(widest) + unit_width(event));
}

static void print_start(const struct intervals *table, const struct uncadapt_value *value)
{
	const struct uncadapt_session *session = table->printer.session;
	const int64_t ns = (int64_t)(value->time_ns - uncadapt_info(session)->start_ns);

	output_printf(table->printer.output, "%*.6f  %-*s", TIME_WIDTH, (double)ns / NS_PER_S,
		      DEVICE_WIDTH, uncadapt_series(session, value->series)->device);
}

static void print_heading(struct intervals *table)
{
	struct output *output = table->printer.output;

	output_printf(output, "%*s  %-*s", TIME_WIDTH, "time_s", DEVICE_WIDTH, "device");
	for (uint32_t i = 0; i < table->layout.event_count; i++) {
		const struct uncadapt_event *event = uncadapt_event(table->printer.session, i);

		output_printf(output, "  %*s", column_width(event), event->name);
	}
	output_printf(output, "\n");
	table->has_heading = true;
	table->rows_since_heading = 0;
}

/* Prints nothing if the frame has no value from @device. */
static void print_row(struct intervals *table, uint32_t device)
{
	const struct uncadapt_session *session = table->printer.session;
	struct output *output = table->printer.output;
	bool started = false;
	int blanks = 0; /* owed, so that no line ends with any */

	for (uint32_t i = 0; i < table->layout.event_count; i++) {
		const uint32_t series = layout_series(&table->layout, device, i);
		const struct uncadapt_event *event = uncadapt_event(session, i);
		struct quantity quantity;
		struct cell *cell;
		int after;

		blanks += 2 + column_width(event);
		if (series == NO_SERIES || !table->cells[series].present)
			continue;
		cell = &table->cells[series];
		cell->present = false;
		if (!started)
			print_start(table, &cell->value);
		started = true;
		quantity = quantity_of(event, &cell->value);
		after = *quantity.unit ? MAX(unit_width(event) - (int)strlen(quantity.unit), 0) : 0;
		blanks -= (int)(strlen(quantity.number) + strlen(quantity.unit)) + after;
		output_printf(output, "%*s%s%s", MAX(blanks, 1), "", quantity.number,
			      quantity.unit);
		blanks = after;
	}
	if (started) {
		output_printf(output, "\n");
		table->rows_since_heading++;
	}
}

static void print_frame(struct intervals *table)
{
	if (!table->has_frame)
		return;
	if (!table->has_heading ||
	    (table->on_terminal && table->rows_since_heading >= ROWS_PER_HEADING))
		print_heading(table);
	for (uint32_t device = 0; device < table->layout.device_count; device++)
		print_row(table, device);
	table->has_frame = false;
}

/* These have no columns, so each gets a line, unless it has nothing new. */
static void print_software(struct intervals *table, const struct uncadapt_value *value)
{
	const struct uncadapt_session *session = table->printer.session;
	const struct uncadapt_event *event =
		uncadapt_event(session, uncadapt_series(session, value->series)->event);
	const struct quantity quantity = quantity_of_software(event, value);

	if (!(value->flags & UNCADAPT_VALID) || (event->total_unit && !value->value))
		return;
	print_start(table, value);
	table_line(table->printer.output, "  %s  %s%s", event->name, quantity.number,
		   quantity.unit);
	table->rows_since_heading++;
}

static void intervals_values(struct printer *printer, const struct uncadapt_value *values,
			     int count)
{
	struct intervals *table = (struct intervals *)printer;

	if (!count)
		print_frame(table);
	for (int i = 0; i < count; i++) {
		const bool is_software =
			values[i].series >= uncadapt_info(printer->session)->series_count;

		if (values[i].frame != table->frame || is_software)
			print_frame(table);
		if (is_software) {
			print_software(table, &values[i]);
			continue;
		}
		table->cells[values[i].series] = (struct cell){ values[i], true };
		table->frame = values[i].frame;
		table->has_frame = true;
	}
}

static void intervals_finish(struct printer *printer)
{
	struct intervals *table = (struct intervals *)printer;
	struct printer *totals = totals_new(printer->session, printer->output);

	print_frame(table);
	totals->finish(totals);
	layout_free(&table->layout);
	free(table);
}

struct printer *intervals_new(const struct uncadapt_session *session, struct output *output)
{
	const uint32_t count = uncadapt_info(session)->series_count;
	struct intervals *table = xcalloc(1, sizeof(*table) + count * sizeof(struct cell));

	table->printer = (struct printer){ session, output, intervals_values, intervals_finish };
	table->on_terminal = isatty(output->fd);
	layout_init(&table->layout, session);
	return &table->printer;
}
