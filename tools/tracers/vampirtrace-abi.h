/* SPDX-License-Identifier: BSD-3-Clause */
/* Version 2 of VampirTrace's interface for plugin counters. */
#ifndef TRACERS_VAMPIRTRACE_ABI_H
#define TRACERS_VAMPIRTRACE_ABI_H

#include "point.h"

#define VT_ABI_VERSION 2

#define VT_PER_THREAD 0
#define VT_PER_HOST   2

#define VT_SYNC	       0
#define VT_POST_MORTEM 2

#define VT_ACCUMULATED 0x001
#define VT_ABSOLUTE    0x002
#define VT_POINT       0x008
#define VT_LAST	       0x010
#define VT_UNSIGNED    0x080
#define VT_DOUBLE      0x200

/* An array of these ends with one that has no name. The host frees it and its names. */
struct vt_metric {
	char *name;
	const char *unit;
	uint32_t properties;
};

struct vt_plugin {
	uint32_t version;
	int32_t (*init)(void);
	struct vt_metric *(*get_event_info)(char *token);
	int32_t (*add_counter)(char *name);
	int32_t (*enable_counter)(int32_t id);
	int32_t (*disable_counter)(int32_t id);
	int32_t (*is_thread_registered)(void);
	int32_t run_per;
	int32_t sync;
	uint64_t (*get_current_value)(int32_t id);
	void (*set_clock_function)(uint64_t (*clock)(void));
	uint64_t (*get_all_values)(int32_t id, struct point **points);
	void *set_callback_function;
	void (*finalize)(void);
	uint64_t reserved[100];
};

static_assert(sizeof(struct vt_plugin) == 904, "the host copies this many bytes");

struct vt_plugin get_info(void);

#endif
