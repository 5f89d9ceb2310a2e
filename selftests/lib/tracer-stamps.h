/* SPDX-License-Identifier: BSD-3-Clause */
/* How far the asynchronous plugin's stamps are from the host's clock. */
#ifndef TRACER_STAMPS_H
#define TRACER_STAMPS_H

#include <sys/timex.h>

#include "tracer-host.h"

#define STAMP_PHASES 16

/* As NTP does, which moves CLOCK_MONOTONIC against the TSC. */
static inline void slew_clock(long ppm)
{
	ktap_require(adjtimex(&(struct timex){ .modes = ADJ_FREQUENCY, .freq = ppm * 65536 }) >= 0);
}

/* Raw bits have no sum over CPUs; and another CPU's turn can come between a stamp and its read. */
static inline void set_others_online(bool is_online)
{
	for (int cpu = 1; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++)
		set_online(cpu, is_online);
}

/*
 * Traces the TSC's own register, so each value says what its stamp should be. Meanwhile the
 * kernel's clock runs as fast and as slow as NTP may make it. Returns the worst error.
 */
static inline double stamp_error_ns(uint64_t period_ns, uint64_t duration_ns)
{
	const struct traced *metric = tracer.metrics;
	double worst = 0;

	set_others_online(false);
	trace_every(period_ns);
	tracer_begin(SCOREP, "upe", "msr:0x10:63:0");
	for (int phase = 0; phase < STAMP_PHASES; phase++) {
		slew_clock(phase % 2 ? -500 : 500);
		sleep_ns(duration_ns / STAMP_PHASES);
	}
	tracer_end();
	slew_clock(0);
	set_others_online(true);

	ktap_require(metric->count > STAMP_PHASES);
	for (const struct point *point = metric->points; point < metric->points + metric->count;
	     point++)
		worst = fmax(worst, (double)llabs((int64_t)(point->time / TICKS_PER_NS -
							    point->value.integer)));
	return worst;
}

#endif
