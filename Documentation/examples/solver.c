// SPDX-License-Identifier: BSD-3-Clause
/* A program with a counter, a timer and two regions. Run it under 'uncadapt stat'. */
#include <stdio.h>
#include <uncadapt.h>

#define POINTS 10000

static double grid[POINTS] = { 1 };

int main(void)
{
	const uint32_t sweeps = uncadapt_counter_declare("sweeps", NULL, UNCADAPT_SUM, NULL);
	const uint32_t output = uncadapt_counter_declare("output", NULL, UNCADAPT_TIMER, NULL);
	uint64_t start;

	uncadapt_region_begin("solve");
	for (int sweep = 0; sweep < 20; sweep++) {
		uncadapt_region_begin("sweep");
		for (int i = 1; i < POINTS - 1; i++)
			grid[i] = (grid[i - 1] + grid[i + 1]) / 2;
		uncadapt_region_end();
		uncadapt_counter_add(sweeps, 1);
	}
	uncadapt_region_end();

	start = uncadapt_timer_start();
	printf("%f\n", grid[1]);
	uncadapt_timer_stop(output, start);
	return 0;
}
