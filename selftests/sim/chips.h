/* SPDX-License-Identifier: GPL-2.0-only */
/* How a chip is described. Every list ends with an empty row or NULL. */
#ifndef SIM_CHIPS_H
#define SIM_CHIPS_H

#include <linux/types.h>

enum sim_scope {
	SIM_CPU,
	SIM_CORE,
	SIM_CCX,
	SIM_NODE,
	SIM_MACHINE,
	SIM_SCOPES
};

enum sim_quantity {
	Q_NONE,
	Q_POWER_PACKAGE,
	Q_POWER_DRAM,
	Q_POWER_CORE,
	Q_POWER_PSYS,
	Q_MEM_READ,
	Q_MEM_WRITE,
	Q_HBM_READ,
	Q_HBM_WRITE,
	Q_LINK_TX,
	Q_L3_ACCESS,
	Q_L3_MISS,
	Q_THROTTLE_PACKAGE,
	Q_THROTTLE_DRAM,
	Q_PC2,
	Q_PC3,
	Q_PC6,
	Q_PC7,
	Q_FREQ_UNCORE,
	Q_FREQ_PCU,
	Q_FREQ_DRAM,
	Q_TEMP_PACKAGE,
	Q_TEMP_CORE,
	Q_C1,
	Q_C3,
	Q_C6,
	Q_C7,
	Q_BUSY,
	Q_FREQ_BUSY,
	Q_IPC,
	Q_FLOPS_DP,
	Q_FLOPS_SP,
	/* These follow from the others. */
	Q_DERIVED,
	Q_L3_HIT = Q_DERIVED,
	Q_FREQ_BASE,
	Q_APERF,
	Q_MPERF,
	Q_CYCLES,
	Q_INSTRUCTIONS,
	Q_COUNT
};

/* One count is worth amount / per of its quantity. */
struct sim_unit {
	u32 amount;
	u32 per; /* 0 for the TSC's frequency */
};

enum sim_msr_kind {
	MSR_NONE,
	MSR_CONSTANT,
	MSR_COUNTER, /* 64 bits */
	MSR_RAPL, /* 32 bits, coarse, with junk above */
	MSR_THERMAL,
	MSR_RATIO, /* a frequency in 100 MHz, shifted left by value */
};

#define SIM_TJ_MAX 95

struct sim_msr {
	u32 address;
	enum sim_msr_kind kind;
	enum sim_scope scope;
	enum sim_quantity quantity;
	struct sim_unit unit;
	u64 value;
	u64 lock; /* while this bit is set, writes are ignored */
};

/*
 * Traffic is shared out by weight over the rows of one view, in all boxes of one type. Another view
 * is another way to count the same traffic, so only view 0 enters a total.
 */
struct sim_event {
	u64 config;
	enum sim_quantity quantity;
	struct sim_unit unit;
	u8 view;
	u8 extra_weight;
	u32 filter; /* counts only if the box's filter has one of these bits */
};

struct sim_function {
	u16 id;
	u8 devfn;
};

/* Where a box's registers are. 0 means that it has none of the kind. */
struct sim_layout {
	u16 control, filter, select, counter, fixed_select, fixed_counter;
	u8 stride; /* between boxes, for MSRs */
	u8 filters; /* in a row */
	u8 fixed_enable_bit;
	u8 select_size; /* in PCI space, if not 4 */
};

/* A PMU that Linux would set up at boot, or from tables that we do not play. */
struct sim_stand_in {
	const char *prefix;
	const char *const *formats, *const *events; /* each "name:contents" */
	bool named_across_nodes; /* each node's boxes are PMUs of their own */
	u8 half; /* of the CPUs, on a hybrid part: 1 or 2 */
	u64 cycles, fixed[3]; /* a core PMU's configs */
};

struct sim_box_type {
	const char *name;
	u8 boxes, counters, width;
	u8 absent; /* a bit for each box */
	enum sim_scope scope;
	u64 umask; /* select bits that add events up; the others must match */
	const struct sim_event *events;
	const struct sim_layout *layout;
	const struct sim_function *functions; /* for a PCI box */
	const struct sim_stand_in *stand_in;
};

/* A PCI function that only tells Linux about the chip. */
struct sim_landmark {
	struct sim_function function;
	u16 node_id, node_map, box_mask; /* offsets */
	u32 boxes;
};

struct sim_chip {
	const char *name;
	bool amd;
	const struct sim_msr *const *msrs;
	const struct sim_box_type *const *boxes;
	const struct sim_landmark *landmarks;
};

const struct sim_chip *sim_chip_find(const char *name);
extern const u32 sim_optional_msrs[];

#endif
