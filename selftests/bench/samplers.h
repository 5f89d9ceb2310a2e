/* SPDX-License-Identifier: BSD-3-Clause */
/* Ways to sample counters on CPU 0: ours and the peers'. A process runs one, once. */
#ifndef BENCH_SAMPLERS_H
#define BENCH_SAMPLERS_H

#include <stdint.h>

struct sampling {
	int counters;
	uint64_t period_ns;
	uint64_t longest_ns; /* a ring with no reader must hold this much */
	const char *path; /* for a recording */
};

struct outcome {
	uint64_t delivered;
	uint64_t lost;
	uint64_t duration_ns; /* 0: from the start to the stop */
	uint64_t *lateness_ns; /* of each delivered sample, or NULL if the sampler cannot tell */
};

const struct sampler *sampler_start(const char *name, const struct sampling *wanted);
struct outcome sampler_stop(const struct sampler *sampler);

#endif
