/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_PMU_H
#define UAD_PMU_H

#include <linux/perf_event.h>

#include "uapi/uncore_adapt.h"

/* PMU drivers that only count. A name that ends in '_' is a prefix. */
struct uad_pmu_family {
	const char *name;
	enum uad_scope scope;
	bool is_box; /* may be in PCI space: its reads can tear, and it can be removed */
};

/* One perf event, shared by the channels that count the same thing. */
struct uad_event {
	struct perf_event *perf;
	struct list_head list;
	unsigned int users;
	u32 type;
	u32 flags;
	u64 config[3];
};

const struct uad_pmu_family *uad_pmu_family(const char *name);
struct uad_pmu *uad_pmu_list(u32 *count);

struct uad_event *uad_event_get(const struct uad_channel *wanted, unsigned int cpu);
void uad_event_put(struct uad_event *event);

int uad_pmu_init(void);
void uad_pmu_exit(void);

#endif
