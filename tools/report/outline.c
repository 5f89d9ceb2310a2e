// SPDX-License-Identifier: BSD-3-Clause
#include <string.h>
#include <sys/param.h>

#include "outline.h"

/* What a browser reads in about a second. With many series, MIN_COLUMNS comes first. */
#define CELL_BUDGET (1U << 19)
#define MAX_COLUMNS 32768
#define MIN_COLUMNS 128

void outline_init(struct outline *outline, const struct timeline *timeline)
{
	*outline = (struct outline){ .capacity = MAX_COLUMNS };
	lanes_init(&outline->lanes, timeline, sizeof(struct strip), sizeof(struct place));
}

static struct strip *strip_at(const struct outline *outline, uint32_t index)
{
	return (struct strip *)outline->lanes.items[index];
}

void outline_free(struct outline *outline)
{
	for (uint32_t i = 0; i < outline->lanes.count; i++)
		free(strip_at(outline, i)->cells);
	lanes_free(&outline->lanes);
}

static void join(struct cell *cell, const struct cell *other)
{
	cell->has_gap |= other->has_gap;
	if (!other->weight)
		return;
	cell->min = cell->weight ? MIN(cell->min, other->min) : other->min;
	cell->max = cell->weight ? MAX(cell->max, other->max) : other->max;
	cell->sum += other->sum;
	cell->weight += other->weight;
}

static void widen(struct outline *outline)
{
	for (uint32_t i = 0; i < outline->lanes.count; i++) {
		struct cell *cells = strip_at(outline, i)->cells;

		for (uint32_t column = 1; cells && column < outline->count; column++) {
			join(&cells[column / 2], &cells[column]);
			cells[column] = (struct cell){};
		}
	}
	outline->count = (outline->count + 1) / 2;
	outline->width_ns *= 2;
}

static void make_room(struct outline *outline, struct strip *strip)
{
	if (outline->lanes.count * outline->capacity > CELL_BUDGET &&
	    outline->capacity > MIN_COLUMNS) {
		outline->capacity /= 2;
		if (outline->count > outline->capacity)
			widen(outline);
		for (uint32_t i = 0; i < strip->lane.number; i++)
			strip_at(outline, i)->cells =
				allocated(reallocarray(strip_at(outline, i)->cells,
						       outline->capacity, sizeof(struct cell)));
	}
	strip->cells = xcalloc(outline->capacity, sizeof(struct cell));
}

/* As long as they can be, columns are the intervals themselves. @tick_ns is the end of one. */
static void lay_columns(struct outline *outline, int64_t tick_ns)
{
	const struct timeline *timeline = outline->lanes.timeline;
	uint64_t width_ns = 86400 * NS_PER_S;
	int64_t phase_ns;

	for (uint32_t i = 0; i < timeline->count; i++)
		width_ns = MIN(width_ns, timeline->recordings[i].info->period_ns ?: NS_PER_MS);
	outline->width_ns = (int64_t)MAX(width_ns, timeline->period_ns);
	phase_ns = MAX(tick_ns - timeline->from_ns, 0) % outline->width_ns;
	outline->base_ns = timeline->from_ns - (phase_ns ? outline->width_ns - phase_ns : 0);
}

static struct cell cell_of(const struct uncadapt_event *event, const struct uncadapt_value *value)
{
	const double seconds = (double)MAX(value->interval_ns, 1) / NS_PER_S;
	const double height =
		event->kind == UNCADAPT_AMOUNT ? value->value / seconds : value->value;
	const double weight = event->kind == UNCADAPT_RATIO ? (double)value->integer : seconds;

	return (struct cell){ height * weight, weight, (float)height, (float)height };
}

bool outline_add(struct outline *outline, const struct recording *recording,
		 const struct uncadapt_value *value)
{
	struct strip *strip = (struct strip *)lane_of(&outline->lanes, recording, value->series);
	const struct step step = lane_step(&strip->lane, value);
	struct cell cell = step.is_valid ? cell_of(strip->lane.event, value) :
					   (struct cell){ .has_gap = true };
	uint64_t from_ns, to_ns, first, end;

	if (outline->lanes.count > MAX_OUTLINED_SERIES)
		return false;
	if (!outline->width_ns)
		lay_columns(outline, step.to_ns);
	if (step.is_first)
		make_room(outline, strip);

	/* A value after invalid ones covers their time too. */
	to_ns = (uint64_t)MAX(step.to_ns, outline->base_ns) - outline->base_ns;
	from_ns = to_ns - MIN(value->interval_ns, to_ns);
	while (to_ns / outline->width_ns >= outline->capacity)
		widen(outline);

	/* Ends go to the nearest edge, so that a late timer does not smear a value. */
	first = (from_ns + outline->width_ns / 2) / outline->width_ns;
	end = (to_ns + outline->width_ns / 2) / outline->width_ns;
	if (end == first) {
		first = (from_ns / 2 + to_ns / 2) / outline->width_ns;
		end = first + 1;
	}
	cell.sum /= (double)(end - first);
	cell.weight /= (double)(end - first);
	for (uint64_t column = first; column < end; column++)
		join(&strip->cells[column], &cell);
	outline->count = MAX(outline->count, end);
	return true;
}
