/* SPDX-License-Identifier: BSD-3-Clause */
/* The series and devices of all recordings, numbered as their first values turn up. */
#ifndef REPORT_LANES_H
#define REPORT_LANES_H

#include "formats.h"

/* A package, CPU or process on one host. The first member of the format's own state for it. */
struct place {
	const struct recording *recording;
	const char *device;
	uint32_t number;
	uint32_t lane_count;
};

/* Likewise for a series. */
struct lane {
	struct place *place;
	const struct uncadapt_series *series;
	const struct uncadapt_event *event;
	uint32_t number;
	bool is_software;
	bool has_begun;
	int64_t end_ns; /* of its last step */
};

struct lanes {
	const struct timeline *timeline;
	size_t lane_size, place_size; /* of the format's structures, which start zeroed */
	struct lane **items;
	struct place **places;
	uint32_t count, place_count;
	struct lane_index *indexes; /* by recording */
	void *place_tree;
};

/* A value's interval, less what the lane's earlier values have covered. */
struct step {
	int64_t from_ns, to_ns;
	int64_t previous_ns; /* where the step before it ended */
	bool is_first;
	bool is_valid;
};

void lanes_init(struct lanes *lanes, const struct timeline *timeline, size_t lane_size,
		size_t place_size);
void lanes_free(struct lanes *lanes);
struct lane *lane_of(struct lanes *lanes, const struct recording *recording, uint32_t series);
/* Where the newest step ends. */
int64_t lanes_end_ns(const struct lanes *lanes);
struct step lane_step(struct lane *lane, const struct uncadapt_value *value);

#endif
