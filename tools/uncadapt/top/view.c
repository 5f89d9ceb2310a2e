// SPDX-License-Identifier: BSD-3-Clause
#include <math.h>
#include <string.h>

#include "view.h"

static void advance(const struct devices *devices)
{
	for (uint32_t i = 0; i < devices->count; i++) {
		for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) {
			float *readings = devices->items[i].readings[gauge];

			memmove(readings + 1, readings, (HISTORY - 1) * sizeof(*readings));
			*readings = NAN;
		}
	}
}

void view_advance(struct view *view)
{
	advance(&view->nodes);
	advance(&view->cpus);
	view->age += view->age < HISTORY;
}
