/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_STEPPER_H
#define UNCADAPT_STEPPER_H

#include "util.h"

/* RAPL's counters move 1024 times a second on Intel's chips, and about as often on AMD's. */
#define ENERGY_STEP_NS (1e9 / 1024)

/* Works out how long an energy counter took to move, from samples that do not fall on its steps. */
struct stepper {
	uint64_t since_ns; /* the sample that ended the last span */
	double lag_ns; /* how long before that the counter had last moved */
	double owed_ns; /* corrections to @lag_ns that spans have yet to include */
	double counts_per_step; /* 0 until a step has been seen */
	uint64_t patience_ns;
	bool has_moved; /* since the last span */
};

void stepper_start(struct stepper *stepper, uint64_t now_ns);
double stepper_span(struct stepper *stepper, uint64_t counts, bool moved, uint64_t previous_ns,
		    uint64_t now_ns);

#endif
