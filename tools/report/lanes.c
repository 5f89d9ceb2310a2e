// SPDX-License-Identifier: BSD-3-Clause
#include <math.h>
#include <search.h>
#include <string.h>
#include <sys/param.h>

#include "lanes.h"

struct lane_index {
	struct lane **by_series;
	uint32_t capacity;
};

void lanes_init(struct lanes *lanes, const struct timeline *timeline, size_t lane_size,
		size_t place_size)
{
	*lanes = (struct lanes){ timeline, lane_size, place_size,
				 .indexes = xcalloc(timeline->count, sizeof(struct lane_index)) };
}

void lanes_free(struct lanes *lanes)
{
	for (uint32_t i = 0; i < lanes->timeline->count; i++)
		free(lanes->indexes[i].by_series);
	for (uint32_t i = 0; i < lanes->count; i++)
		free(lanes->items[i]);
	tdestroy(lanes->place_tree, free);
	free(lanes->indexes);
	free(lanes->items);
	free(lanes->places);
}

/* Makes room for one more pointer in an array that only this has grown. */
static void *with_room(void *array, uint32_t count)
{
	return powerof2(count) ? allocated(reallocarray(array, 2 * count + 1, sizeof(void *))) :
				 array;
}

static int compare_places(const void *left, const void *right)
{
	const struct place *a = left, *b = right;

	return (int)(a->recording - b->recording) ?: strcmp(a->device, b->device);
}

static struct place *place_of(struct lanes *lanes, const struct recording *recording,
			      const char *device)
{
	struct place *fresh = xcalloc(1, lanes->place_size), *place;

	*fresh = (struct place){ recording, device, lanes->place_count };
	place = *(struct place **)allocated(tsearch(fresh, &lanes->place_tree, compare_places));
	if (place == fresh) {
		lanes->places = with_room(lanes->places, lanes->place_count);
		lanes->places[lanes->place_count++] = place;
	} else {
		free(fresh);
	}
	return place;
}

static struct lane *add_lane(struct lanes *lanes, const struct recording *recording, uint32_t index)
{
	const struct uncadapt_series *series = uncadapt_series(recording->session, index);
	struct lane *lane = xcalloc(1, lanes->lane_size);

	*lane = (struct lane){ place_of(lanes, recording, series->device), series,
			       uncadapt_event(recording->session, series->event), lanes->count,
			       index >= recording->info->series_count };
	lane->place->lane_count++;
	lanes->items = with_room(lanes->items, lanes->count);
	lanes->items[lanes->count++] = lane;
	return lane;
}

struct lane *lane_of(struct lanes *lanes, const struct recording *recording, uint32_t series)
{
	struct lane_index *index = &lanes->indexes[recording - lanes->timeline->recordings];

	if (series >= index->capacity) {
		const uint32_t capacity = 2 * series + 1;

		index->by_series =
			allocated(reallocarray(index->by_series, capacity, sizeof(void *)));
		while (index->capacity < capacity)
			index->by_series[index->capacity++] = NULL;
	}
	if (!index->by_series[series])
		index->by_series[series] = add_lane(lanes, recording, series);
	return index->by_series[series];
}

int64_t lanes_end_ns(const struct lanes *lanes)
{
	int64_t end_ns = lanes->timeline->from_ns;

	for (uint32_t i = 0; i < lanes->count; i++)
		end_ns = MAX(end_ns, lanes->items[i]->end_ns);
	return end_ns;
}

struct step lane_step(struct lane *lane, const struct uncadapt_value *value)
{
	const struct recording *recording = lane->place->recording;
	const struct step step = {
		MAX(timeline_ns(recording, value->time_ns - value->interval_ns), lane->end_ns),
		MAX(timeline_ns(recording, value->time_ns), lane->end_ns),
		lane->end_ns,
		!lane->has_begun,
		value->flags & UNCADAPT_VALID && isfinite(value->value),
	};

	lane->has_begun = true;
	lane->end_ns = step.to_ns;
	return step;
}
