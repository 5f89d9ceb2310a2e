// SPDX-License-Identifier: BSD-3-Clause
#include "command.h"
#include "top/watch.h"

#define SHORTEST_PERIOD_NS (100 * NS_PER_MS)

static int run_top(const struct options *options)
{
	const uint64_t period_ns = options->period_ns ?: NS_PER_S;

	if (period_ns < SHORTEST_PERIOD_NS)
		return usage_error(&top_command, "%s; 'uncadapt record' samples faster",
				   "the shortest period is 100ms");
#ifdef WITH_NCURSES
	return watch(options->devices, period_ns);
#else
	return fail(
		"this uncadapt was built without ncurses, so it has no top; use 'uncadapt stat -I 1s', or install libncurses-dev and run make WITH_NCURSES=yes");
#endif
}

const struct command top_command = {
	.name = "top",
	.synopsis = "[-d DEVICES] [-I PERIOD]",
	.summary = "Watch packages and CPUs on the terminal",
	.details = "Shows power, memory bandwidth, temperature, frequencies and C-states, every\n"
		   "second unless -I says otherwise. The arrow keys scroll, and q quits.",
	.example = "-I 500ms",
	.letters = "d:I:",
	.run = run_top,
};
