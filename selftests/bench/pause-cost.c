// SPDX-License-Identifier: BSD-3-Clause
/*
 * For how long a tick interrupts a program, on average. Unlike tick-cost, this is exact for
 * ticks that are far apart, but leaves out what a reader does.
 */
#include <err.h>
#include <sys/param.h>

#include "counters.h"
#include "samplers.h"

#define WATCH_NS (200 * US)

static uint64_t longest_pause_around(uint64_t due_ns)
{
	uint64_t longest = 0, last;

	sleep_ns(due_ns - WATCH_NS - now_ns());
	for (last = now_ns(); last < due_ns + WATCH_NS / 2;) {
		const uint64_t now = now_ns();

		longest = MAX(longest, now - last);
		last = now;
	}
	return longest;
}

int main(int argc, char **argv)
{
	struct sampling sampling = {};
	const struct sampler *sampler;
	struct uncadapt_error error;
	uint64_t paused_ns = 0;
	int ticks;

	if (argc != 5)
		errx(2, "usage: pause-cost SAMPLER COUNTERS PERIOD TICKS");
	require_library(!uncadapt_parse_period(argv[3], &sampling.period_ns, &error), &error);
	sampling.counters = atoi(argv[2]);
	ticks = atoi(argv[4]);
	sampling.longest_ns = 2 * ticks * sampling.period_ns;

	pin(0);
	sampler = sampler_start(argv[1], &sampling);
	for (int i = 0; i < ticks; i++) {
		const uint64_t tick = (now_ns() + 2 * WATCH_NS) / sampling.period_ns + 1;

		paused_ns += longest_pause_around(tick * sampling.period_ns);
	}
	printf("delivered %lu\ncost %f\n", sampler_stop(sampler).delivered,
	       (double)paused_ns / ticks);
	return 0;
}
