/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_SPAN_H
#define UNCADAPT_SPAN_H

#include "layout.h"

/* A series' operands at one moment. */
struct reading {
	uint64_t time_ns;
	uint32_t gaps; /* two readings can be subtracted only if this is equal */
	uint64_t operands[MAX_OPERANDS];
};

enum reading_state {
	READING_ABSENT, /* not all of the series' streams have a record */
	READING_INVALID,
	READING_VALID,
};

/* A series over some time: each counter's growth, and each gauge's last reading. */
struct span {
	uint64_t end_ns;
	uint64_t length_ns;
	bool is_measured;
	bool is_partial;
	bool has_value; /* in @mean, so that it needs no formula */
	double mean; /* of a level */
	uint64_t operands[MAX_OPERANDS];
};

typedef void span_getter(const void *context, uint32_t series, struct span *span);

enum reading_state reading_take(struct reading *reading, const struct layout *layout,
				const struct series *series,
				const struct uad_record *const *records);
void reading_subtract(const struct event *event, const struct reading *before,
		      const struct reading *after, uint64_t *operands);
void value_set(struct uncadapt_value *value, double number, uint64_t integer);
int span_series_value(const struct layout *layout, uint32_t series, span_getter *get,
		      const void *context, struct uncadapt_value *value);
int span_event_value(const struct layout *layout, uint32_t event, span_getter *get,
		     const void *context, struct uncadapt_value *value);

#endif
