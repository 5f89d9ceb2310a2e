/* SPDX-License-Identifier: BSD-3-Clause */
/* What top shows: the last readings of each node and CPU. */
#ifndef TOP_VIEW_H
#define TOP_VIEW_H

#include <stdint.h>

#define HISTORY	  32
#define MAX_NOTES 4

enum gauge {
	GAUGE_POWER,
	GAUGE_DRAM_POWER,
	GAUGE_READ,
	GAUGE_WRITE,
	GAUGE_MEMORY,
	GAUGE_HBM,
	GAUGE_TEMPERATURE,
	GAUGE_UNCORE,
	/* A CPU's, from here on. */
	GAUGE_FREQUENCY,
	GAUGE_C0,
	GAUGE_C1,
	GAUGE_C3,
	GAUGE_C6,
	GAUGE_C7,
	GAUGE_COUNT
};

struct device {
	uint32_t number;
	/* In base units, newest first. NaN if it could not be read. */
	float readings[GAUGE_COUNT][HISTORY];
};

struct devices {
	struct device *items; /* by rising number */
	uint32_t count;
};

struct view {
	const char *host;
	const char *chip;
	uint64_t period_ns;
	bool has[GAUGE_COUNT];
	struct devices nodes;
	struct devices cpus;
	int age; /* how many readings there are, up to HISTORY */
	const char *notes[MAX_NOTES]; /* the rest are NULL */
};

/* Makes room for a new reading of each gauge, which starts as NaN. */
void view_advance(struct view *view);

#endif
