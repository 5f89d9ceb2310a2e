/* SPDX-License-Identifier: BSD-3-Clause */
/* Every series in a bounded number of equal columns, which widen as the recording goes on. */
#ifndef REPORT_OUTLINE_H
#define REPORT_OUTLINE_H

#include "lanes.h"

#define MAX_OUTLINED_SERIES 32768

struct cell {
	/* Their quotient is the mean; for an amount, for each second. */
	double sum, weight;
	float min, max; /* of single intervals, likewise; only with a weight */
	bool has_gap;
};

struct strip {
	struct lane lane;
	struct cell *cells;
};

struct outline {
	struct lanes lanes; /* of struct strip */
	int64_t base_ns; /* where column 0 starts */
	int64_t width_ns; /* 0 before the first value */
	uint32_t count, capacity; /* of columns */
};

void outline_init(struct outline *outline, const struct timeline *timeline);
/* Returns false if that is one series too many. */
bool outline_add(struct outline *outline, const struct recording *recording,
		 const struct uncadapt_value *value);
void outline_free(struct outline *outline);

#endif
