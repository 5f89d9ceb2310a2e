// SPDX-License-Identifier: BSD-3-Clause
/* What the asynchronous plugin costs after a run, and how far its stamps are from the host's clock. */
#include <err.h>

#include "../lib/tracer-stamps.h"
#include "counters.h"

static void measure_exit(uint64_t period_ns, uint64_t duration_ns)
{
	uint64_t start_ns;

	trace_every(period_ns);
	tracer_begin(SCOREP, "upe", counter_names(8));
	sleep_ns(duration_ns);
	start_ns = now_ns();
	tracer_end();
	ktap_require(tracer.count == 8 && tracer.metrics->count);
	printf("cost %f\n",
	       (double)(now_ns() - start_ns) * (double)period_ns / (double)duration_ns);
}

int main(int argc, char **argv)
{
	uint64_t period_ns, duration_ns;
	struct uncadapt_error error;

	if (argc != 4)
		errx(2, "usage: trace-cost exit|stamps PERIOD DURATION");
	require_library(!uncadapt_parse_period(argv[2], &period_ns, &error) &&
				!uncadapt_parse_period(argv[3], &duration_ns, &error),
			&error);
	if (!strcmp(argv[1], "exit"))
		measure_exit(period_ns, duration_ns);
	else
		printf("error %f\n", stamp_error_ns(period_ns, duration_ns));
	return 0;
}
