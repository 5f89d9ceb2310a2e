/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_MERGE_H
#define UNCADAPT_MERGE_H

#include "stream.h"

/* Reads many rings as one sequence of frames. */
struct merge {
	struct streams streams;
	uint64_t horizon; /* no record with a lower key is still to come */
	bool all_stopped;
};

bool merge_next(struct merge *merge, struct frame *frame, struct uncadapt_info *info);

#endif
