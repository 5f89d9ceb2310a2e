/* SPDX-License-Identifier: BSD-3-Clause */
/* What the ranks hand to rank 0 at the end, and what it makes of it. */
#ifndef JOB_H
#define JOB_H

#include "counters.h"

#define HOST_EVENT_COUNT 5

struct host_event {
	const char *event;
	const char *name; /* of its total */
	const char *unit;
};

struct host_result {
	double totals[HOST_EVENT_COUNT]; /* NaN if not measured */
	char problems[HOST_EVENT_COUNT][256]; /* why not, or a caveat; after the host's name */
};

struct rank_result {
	int64_t values[COUNTER_COUNT];
	bool available[COUNTER_COUNT];
	bool measures_host;
	double seconds;
	struct host_result host;
};

extern const struct host_event host_events[HOST_EVENT_COUNT];

void host_start(void);
void host_stop(struct host_result *result);

/* On rank 0. A job that another one spawned must not overwrite that one's file. */
void report_prepare(bool is_spawned);
void report(const struct rank_result *ranks, int count);

#endif
