// SPDX-License-Identifier: BSD-3-Clause
#include <string.h>
#include <sys/param.h>

#include "grid.h"

#define GAP 2

struct cell {
	char *text;
	int unit_length; /* how much of @text's end is a unit; numbers line up before it */
};

struct column {
	int width;
	int unit_width;
};

struct grid {
	struct cell *cells;
	size_t count;
	size_t capacity;
	uint32_t column_count;
	uint32_t label_count;
	struct column columns[];
};

struct grid *grid_new(uint32_t columns, uint32_t label_columns)
{
	struct grid *grid = xcalloc(1, sizeof(*grid) + columns * sizeof(struct column));

	grid->column_count = columns;
	grid->label_count = label_columns;
	return grid;
}

static void add_cell(struct grid *grid, const char *text, const char *unit)
{
	struct column *column = &grid->columns[grid->count % grid->column_count];
	const struct cell cell = { make_printable(xasprintf("%s%s", text, unit)),
				   (int)strlen(unit) };

	if (grid->count == grid->capacity) {
		grid->capacity = 2 * grid->capacity + grid->column_count;
		grid->cells = allocated(reallocarray(grid->cells, grid->capacity, sizeof(cell)));
	}
	grid->cells[grid->count++] = cell;
	column->unit_width = MAX(column->unit_width, cell.unit_length);
}

void grid_text(struct grid *grid, const char *text)
{
	add_cell(grid, text, "");
}

void grid_quantity(struct grid *grid, struct quantity quantity)
{
	add_cell(grid, quantity.number, quantity.unit);
}

/* The blanks after a cell whose unit is shorter than the column's longest. */
static int unit_padding(const struct grid *grid, size_t index)
{
	const int length = grid->cells[index].unit_length;

	return length ? grid->columns[index % grid->column_count].unit_width - length : 0;
}

static void print_row(const struct grid *grid, struct output *output, size_t row_start,
		      uint32_t first, uint32_t end)
{
	int blanks = 0; /* owed, so that no line ends with any */

	for (uint32_t i = 0; i < end; i++) {
		const char *text = grid->cells[row_start + i].text;
		const int spare = grid->columns[i].width - (int)strlen(text);
		const int after = i < grid->label_count ? spare : unit_padding(grid, row_start + i);

		if (i >= grid->label_count && i < first)
			continue;
		blanks += spare - after;
		if (*text) {
			output_printf(output, "%*s%s", blanks, "", text);
			blanks = 0;
		}
		blanks += after + GAP;
	}
	output_printf(output, "\n");
}

void grid_finish(struct grid *grid, struct output *output)
{
	int room = output_width(output) + GAP;
	uint32_t end;

	for (size_t i = 0; i < grid->count; i++) {
		struct column *column = &grid->columns[i % grid->column_count];
		const int width = (int)strlen(grid->cells[i].text) + unit_padding(grid, i);

		column->width = MAX(column->width, width);
	}
	for (uint32_t i = 0; i < grid->label_count; i++)
		room -= grid->columns[i].width + GAP;

	for (uint32_t first = grid->label_count; first < grid->column_count; first = end) {
		int used = 0;

		for (end = first; end < grid->column_count; end++) {
			used += grid->columns[end].width + GAP;
			if (used > room && end > first)
				break;
		}
		if (first > grid->label_count)
			output_printf(output, "\n");
		for (size_t i = 0; i + grid->column_count <= grid->count; i += grid->column_count)
			print_row(grid, output, i, first, end);
	}

	for (size_t i = 0; i < grid->count; i++)
		free(grid->cells[i].text);
	free(grid->cells);
	free(grid);
}
