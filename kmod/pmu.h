/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_PMU_H
#define UAD_PMU_H

#include <linux/perf_event.h>

#include "hold.h"

/* One counter, shared by the channels that count the same thing. */
struct uad_event {
	struct perf_event *perf; /* NULL if the module programs the box itself */
	struct hlist_node node;
	struct uad_gate gate;
	unsigned int users;
	u32 cpu; /* the only one that may read it */
	u32 type;
	u32 flags;
	u64 config[3];
};

struct uad_pmu *uad_pmu_list(u32 *count, u32 spare);
bool uad_pmu_has_boxes(void);

struct uad_event *uad_event_get(const struct uad_channel *wanted, unsigned int cpu);
void uad_event_put(struct uad_event *event);

int uad_pmu_init(void);
void uad_pmu_exit(void);

#endif
