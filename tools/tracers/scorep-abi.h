/* SPDX-License-Identifier: BSD-3-Clause */
/* Version 1 of Score-P's interface for metric plugins, which Score-P 2.0 to 9.0 have. */
#ifndef TRACERS_SCOREP_ABI_H
#define TRACERS_SCOREP_ABI_H

#include "point.h"

#define SCOREP_ABI_VERSION 1

#define SCOREP_PER_THREAD 0
#define SCOREP_PER_HOST	  2

#define SCOREP_SYNC  1
#define SCOREP_ASYNC 3

#define SCOREP_ACCUMULATED_START 0
#define SCOREP_ABSOLUTE_POINT	 4
#define SCOREP_ABSOLUTE_LAST	 5

#define SCOREP_UINT64  1
#define SCOREP_DOUBLE  2
#define SCOREP_DECIMAL 1

#define SCOREP_BEGIN 0
#define SCOREP_END   2

/* An array of these ends with one that has no name. The host frees it and its names. */
struct scorep_metric {
	char *name;
	const char *description;
	uint32_t mode;
	uint32_t value_type;
	uint32_t base;
	int64_t exponent;
	const char *unit;
};

struct scorep_plugin {
	uint32_t version;
	uint32_t run_per;
	uint32_t sync;
	uint64_t delta_t; /* the least time between two reads */
	int32_t (*initialize)(void);
	void (*finalize)(void);
	struct scorep_metric *(*get_event_info)(char *token);
	int32_t (*add_counter)(char *name);
	uint64_t (*get_current_value)(int32_t id);
	bool (*get_optional_value)(int32_t id, uint64_t *value);
	void (*set_clock_function)(uint64_t (*clock)(void));
	uint64_t (*get_all_values)(int32_t id, struct point **points);
	void (*synchronize)(bool is_responsible, uint32_t moment);
	uint64_t reserved[92];
};

static_assert(sizeof(struct scorep_plugin) == 832, "the host copies this many bytes");

/* The Makefile exports this under the name that Score-P derives from the library's. */
struct scorep_plugin scorep_get_info(void);

#endif
