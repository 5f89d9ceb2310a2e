/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_ROTATION_H
#define UAD_ROTATION_H

#include <linux/perf_event.h>

/* Estimates what an event would have counted, had it never given its counter up. */
struct uad_rotation {
	u64 estimate;
	u64 time; /* of the last reading; 0 before the first */
	u64 count; /* the event's, at the last reading */
	u64 running; /* likewise */
	u64 idle_ns; /* off the counter, and not yet in the estimate */
	u64 starved_ns; /* off the counter since it last ran */
	struct {
		u64 counts;
		u64 ns;
	} rate, next_rate;
};

bool uad_rotation_read(struct uad_rotation *rotation, struct perf_event *perf, u64 *estimate);

#endif
