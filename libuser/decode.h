/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_DECODE_H
#define UNCADAPT_DECODE_H

#include "span.h"

/* Turns frames into values, and keeps each series' total. */
struct decoder {
	struct progress *series;
	uint64_t frame_number;
	uint32_t next_series; /* in the current frame */
};

/* A series' newest value, which may be NaN. Before the first, it has no interval. */
struct latest {
	double value;
	uint64_t interval_ns;
};

int decoder_init(struct decoder *decoder, struct layout *layout);
int decode_frame(struct decoder *decoder, const struct layout *layout, const struct frame *frame,
		 struct uncadapt_value *values, int capacity);
void decoder_cut_off(struct decoder *decoder, const struct layout *layout, uint32_t stream);
void decoder_forget_totals(struct decoder *decoder, const struct layout *layout);
struct latest decoder_latest(const struct decoder *decoder, uint32_t series);
span_getter decoder_total;
int decoder_end_lap(struct decoder *decoder, const struct layout *layout, uint32_t event,
		    struct uncadapt_value *value);

#endif
