/* SPDX-License-Identifier: BSD-3-Clause */
/* From CLOCK_MONOTONIC to the host's clock, whose unit is unknown and whose rate drifts from it. */
#ifndef TRACERS_TIMEBASE_H
#define TRACERS_TIMEBASE_H

#include "plugin.h"

/* If NTP swings over its whole range between two pairs this far apart, a stamp is off by 6 us. */
#define PAIR_SPACING_NS 24000000

struct timebase {
	struct clock_pair *pairs; /* to be freed */
	size_t count;
	size_t capacity;
};

/* Reads both clocks. */
void timebase_note(struct timebase *timebase);
/* @points are in order of time, and stay so. */
void timebase_convert(const struct timebase *timebase, struct point *points, uint64_t count);

#endif
