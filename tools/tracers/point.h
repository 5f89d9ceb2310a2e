/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef TRACERS_POINT_H
#define TRACERS_POINT_H

#include <stdint.h>

union number {
	uint64_t integer;
	double real;
};

/* A sample, laid out as both hosts expect it. */
struct point {
	uint64_t time;
	union number value;
};

#endif
