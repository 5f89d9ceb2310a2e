// SPDX-License-Identifier: BSD-3-Clause
/* What a sampler takes from a busy CPU for each sample: interrupt, reader and file included. */
#include <err.h>

#include "counters.h"
#include "samplers.h"

/* Long enough for a recorder to start and to write for the first time. */
#define SETTLE_NS (300 * MS)

/* Rounds of a fixed loop for each nanosecond. The emulator counts a nop, but need not run it. */
static double spin(uint64_t duration_ns)
{
	const uint64_t start = now_ns();
	uint64_t rounds = 0, elapsed;

	do {
		for (int i = 0; i < 1024; i++)
			asm volatile(".rept 62; nop; .endr");
		rounds++;
		elapsed = now_ns() - start;
	} while (elapsed < duration_ns);
	return (double)rounds / (double)elapsed;
}

static int compare(const void *left, const void *right)
{
	const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

static void print(const struct outcome *outcome, uint64_t period_ns, double share_taken)
{
	const uint64_t taken = outcome->delivered + outcome->lost;
	const uint64_t due = outcome->duration_ns / period_ns;

	ktap_require(outcome->delivered);
	printf("cost %f\n", share_taken * (double)outcome->duration_ns / (double)taken);
	printf("delivered %lu\nlost %lu\n", outcome->delivered, outcome->lost);
	printf("missed %f\n", due > taken ? 100.0 * (double)(due - taken) / (double)due : 0);
	if (outcome->lateness_ns) {
		qsort(outcome->lateness_ns, outcome->delivered, sizeof(uint64_t), compare);
		printf("lateness %lu\n", outcome->lateness_ns[outcome->delivered * 99 / 100]);
	}
}

int main(int argc, char **argv)
{
	const struct sampler *sampler;
	struct uncadapt_error error;
	struct sampling sampling;
	uint64_t window_ns, start, elapsed;
	struct outcome outcome;
	double alone, disturbed;

	if (argc != 6)
		errx(2, "usage: tick-cost SAMPLER COUNTERS PERIOD DURATION RECORDING");
	require_library(!uncadapt_parse_period(argv[3], &sampling.period_ns, &error) &&
				!uncadapt_parse_period(argv[4], &window_ns, &error),
			&error);
	sampling.counters = atoi(argv[2]);
	sampling.longest_ns = window_ns + 2 * SETTLE_NS;
	sampling.path = argv[5];

	pin(0);
	/* Lets the kernel finish cleaning up after the previous sampler. */
	sleep_ns(SETTLE_NS);
	alone = spin(window_ns);
	sampler = sampler_start(argv[1], &sampling);
	start = now_ns();
	spin(SETTLE_NS);
	disturbed = spin(window_ns);
	elapsed = now_ns() - start;
	outcome = sampler_stop(sampler);
	outcome.duration_ns = outcome.duration_ns ?: elapsed;

	print(&outcome, sampling.period_ns, 1 - disturbed / alone);
	return 0;
}
