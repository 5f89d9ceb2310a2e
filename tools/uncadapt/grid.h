/* SPDX-License-Identifier: BSD-3-Clause */
/* Cells that are collected, and then printed in aligned columns. */
#ifndef TOOL_GRID_H
#define TOOL_GRID_H

#include <stdint.h>

#include "output.h"
#include "quantity.h"

struct grid;

/* The first @label_columns are flush left, and the rest flush right. Row 0 is the heading. */
struct grid *grid_new(uint32_t columns, uint32_t label_columns);
/* Each fills the next cell, row by row. */
void grid_text(struct grid *grid, const char *text);
void grid_quantity(struct grid *grid, struct quantity quantity);
/* Prints and frees it. Columns that do not fit go beneath, with the labels repeated. */
void grid_finish(struct grid *grid, struct output *output);

#endif
