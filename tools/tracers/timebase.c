// SPDX-License-Identifier: BSD-3-Clause
#include <stdlib.h>
#include <time.h>

#include "timebase.h"

#define TRIES 3

struct clock_pair {
	uint64_t ns;
	uint64_t ticks;
};

static uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* The tightest of a few, since the thread can be interrupted between two readings. */
static struct clock_pair read_clocks(void)
{
	uint64_t tightest = UINT64_MAX;
	struct clock_pair best = {};

	for (int i = 0; i < TRIES; i++) {
		const uint64_t before = monotonic_ns(), ticks = host_clock();
		const uint64_t width = monotonic_ns() - before;

		if (width < tightest) {
			tightest = width;
			best = (struct clock_pair){ before + width / 2, ticks };
		}
	}
	return best;
}

void timebase_note(struct timebase *timebase)
{
	const struct clock_pair now = read_clocks();

	/* Each stream wakes the reader, but one pair will do for those that come together. */
	if (timebase->count >= 2 &&
	    now.ns - timebase->pairs[timebase->count - 2].ns < PAIR_SPACING_NS)
		timebase->count--;
	if (timebase->count == timebase->capacity) {
		const size_t capacity = 2 * timebase->capacity + 16;
		struct clock_pair *pairs = reallocarray(timebase->pairs, capacity, sizeof(*pairs));

		if (!pairs)
			return;
		timebase->pairs = pairs;
		timebase->capacity = capacity;
	}
	timebase->pairs[timebase->count++] = now;
}

/* Under a floor, the first reading can be older than the trace. It gets the first pair's time. */
void timebase_convert(const struct timebase *timebase, struct point *points, uint64_t count)
{
	const struct clock_pair *from = timebase->pairs;
	uint64_t ticks = 0;

	if (timebase->count < 2)
		return;
	for (struct point *point = points; point < points + count; point++) {
		double rate, offset;

		while (from + 2 < timebase->pairs + timebase->count && point->time > from[1].ns)
			from++;
		rate = (double)(int64_t)(from[1].ticks - from->ticks) /
		       (double)(from[1].ns - from->ns);
		offset = point->time > from->ns ? rate * (double)(point->time - from->ns) : 0;
		if (from->ticks + (int64_t)offset > ticks)
			ticks = from->ticks + (int64_t)offset;
		point->time = ticks;
	}
}
