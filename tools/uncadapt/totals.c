// SPDX-License-Identifier: BSD-3-Clause
/* The table of a whole run: a block for the nodes and one for the CPUs, with events as columns. */
#include "grid.h"
#include "table.h"

struct block {
	const struct uncadapt_session *session;
	const struct layout *layout;
	uint32_t first_device;
	uint32_t end_device;
	uint32_t *events;
	uint32_t event_count;
	struct grid *grid;
};

static void add_device_row(const struct block *block, uint32_t device)
{
	grid_text(block->grid, block->layout->devices[device]->device);
	for (uint32_t i = 0; i < block->event_count; i++) {
		const uint32_t series = layout_series(block->layout, device, block->events[i]);
		struct uncadapt_value total;

		if (series == NO_SERIES || uncadapt_series_total(block->session, series, &total))
			grid_text(block->grid, "");
		else
			grid_quantity(block->grid,
				      quantity_of(uncadapt_event(block->session, block->events[i]),
						  &total));
	}
}

static void add_total_row(const struct block *block, bool accumulated)
{
	grid_text(block->grid, accumulated ? "run total" : "all");
	for (uint32_t i = 0; i < block->event_count; i++) {
		const struct uncadapt_event *event =
			uncadapt_event(block->session, block->events[i]);
		struct uncadapt_value total;

		if ((accumulated && !event_accumulates(event)) ||
		    uncadapt_event_total(block->session, block->events[i], &total))
			grid_text(block->grid, "");
		else
			grid_quantity(block->grid, accumulated ?
							   quantity_accumulated(event, &total) :
							   quantity_of(event, &total));
	}
}

static bool block_has_event(const struct block *block, uint32_t event)
{
	for (uint32_t device = block->first_device; device < block->end_device; device++) {
		if (layout_series(block->layout, device, event) != NO_SERIES)
			return true;
	}
	return false;
}

static void print_block(const struct printer *printer, const struct layout *layout,
			uint32_t first_device, uint32_t end_device)
{
	struct block block = { printer->session, layout, first_device, end_device };
	bool has_accumulating_rate = false;

	if (first_device == end_device)
		return;
	block.events = xcalloc(layout->event_count, sizeof(*block.events));
	for (uint32_t event = 0; event < layout->event_count; event++) {
		if (block_has_event(&block, event))
			block.events[block.event_count++] = event;
	}

	block.grid = grid_new(1 + block.event_count, 1);
	grid_text(block.grid, "device");
	for (uint32_t i = 0; i < block.event_count; i++) {
		const struct uncadapt_event *event = uncadapt_event(block.session, block.events[i]);

		grid_text(block.grid, event->name);
		has_accumulating_rate |= event->kind == UNCADAPT_RATE && event_accumulates(event);
	}
	for (uint32_t device = first_device; device < end_device; device++)
		add_device_row(&block, device);
	add_total_row(&block, false);
	if (has_accumulating_rate)
		add_total_row(&block, true);

	output_printf(printer->output, "\n");
	grid_finish(block.grid, printer->output);
	free(block.events);
}

/* The library keeps the totals. */
static void totals_values(struct printer *, const struct uncadapt_value *, int)
{
}

static void totals_finish(struct printer *printer)
{
	const struct uncadapt_info *info = uncadapt_info(printer->session);
	const struct quantity duration = quantity_duration(run_duration_ns(info));
	struct layout layout;
	uint32_t nodes = 0;

	layout_init(&layout, printer->session);
	while (nodes < layout.device_count && layout.devices[nodes]->is_node)
		nodes++;
	output_printf(printer->output, "\n");
	table_line(printer->output, "%s, %s, over %s%s", info->host, info->chip, duration.number,
		   duration.unit);
	print_block(printer, &layout, 0, nodes);
	print_block(printer, &layout, nodes, layout.device_count);
	table_finish(printer->session, printer->output);
	layout_free(&layout);
	free(printer);
}

struct printer *totals_new(const struct uncadapt_session *session, struct output *output)
{
	struct printer *printer = xcalloc(1, sizeof(*printer));

	*printer = (struct printer){ session, output, totals_values, totals_finish };
	return printer;
}
