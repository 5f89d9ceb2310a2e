/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A test sets quantities. Each drives tallies, which are functions of the clock, and registers and
 * stand-in PMUs are views of those. One lock covers it all, and stops the clock while it is held.
 */
#ifndef SIM_H
#define SIM_H

#include <linux/cpumask.h>
#include <linux/list.h>
#include <linux/seq_file.h>
#include <linux/types.h>

#include "chips.h"

/* Values and rates are kept in millionths. */
#define SIM_ONE 1000000ULL

/* main.c */
extern const struct sim_chip *sim_chip;
extern bool sim_scatter;

/* clock.c */
struct sim_tally {
	u64 count, remainder, since, rate;
	bool coarse; /* changes only 1024 times a second */
};

unsigned long sim_lock(void);
void sim_unlock(unsigned long flags);
void sim_spin(u64 ns);
u64 sim_tally_read(const struct sim_tally *tally);
void sim_tally_set_rate(struct sim_tally *tally, u64 rate);

/* topology.c: what CPUs share is kept under the first of them, its owner. */
extern unsigned int sim_nodes;

void sim_topology_init(void);
unsigned int sim_owner(unsigned int cpu, enum sim_scope scope);
unsigned int sim_node(unsigned int cpu);
bool sim_selects(const struct cpumask *cpus, unsigned int owner, enum sim_scope scope);
bool sim_covers(const struct cpumask *cpus, unsigned int owner, enum sim_scope scope);
const struct cpumask *sim_owners(const struct cpumask *cpus, enum sim_scope scope);

/* quantity.c */
struct sim_fraction {
	u64 numerator, denominator;
};

int sim_quantity_find(const char *name);
bool sim_quantity_is_spread(enum sim_quantity quantity);
u64 sim_quantity_get(unsigned int cpu, enum sim_quantity quantity);
u64 sim_quantity_rate(unsigned int cpu, enum sim_quantity quantity, struct sim_unit unit);
int sim_quantity_set(const struct cpumask *cpus, enum sim_quantity quantity, u64 value);
void sim_quantity_add(struct sim_fraction *total, u64 count, struct sim_unit unit);
void sim_quantity_reset(void);

/* box.c */
#define SIM_FIXED   4 /* the fixed counter's index */
#define SIM_SOURCES 36

enum sim_presence {
	SIM_PRESENT,
	SIM_ABSENT,
	SIM_DEAF,
	SIM_PHANTOM
};

struct sim_source {
	u64 config;
	const struct sim_event *event; /* NULL if a test added it */
	bool rate_is_set; /* by a test, so that it follows no quantity */
	struct sim_tally tally;
};

struct sim_counter {
	u64 select, value;
	u64 seen; /* the sources' sum when value was last brought up to date */
};

struct sim_box {
	struct list_head link;
	const struct sim_box_type *type;
	char name[24];
	unsigned int index, owner;

	/* stand-ins */
	struct pmu *pmu;
	int reader; /* the CPU that counts, or -1 */
	unsigned long busy_counters;

	/* The rest is cleared by a reset. */
	enum sim_presence presence;
	u64 control, filters[2];
	u64 reads, writes; /* by the guest's CPUs */
	unsigned int reads_until_carry;
	struct sim_counter counters[SIM_FIXED + 1];
	unsigned int source_count;
	struct sim_source sources[SIM_SOURCES];
};

extern struct list_head sim_boxes;

int sim_box_init(void);
void sim_box_reset(void);
void sim_box_retune(enum sim_quantity changed);
bool sim_box_has_register(struct sim_box *box, u32 address);
u64 sim_box_read(struct sim_box *box, u32 address);
void sim_box_write(struct sim_box *box, u32 address, u64 value);
int sim_box_peek(struct sim_box *box, u32 offset, u64 *value);
int sim_box_poke(struct sim_box *box, u32 offset, u64 value);
void sim_box_power_on(const struct cpumask *cpus);
void sim_box_dump(struct seq_file *file);
u64 sim_box_count(struct sim_box *box, u64 config);
int sim_box_set_rate(struct sim_box *box, u64 config, u64 rate);
int sim_box_set_raw(struct sim_box *box, u64 index, u64 value);
void sim_box_total(const struct cpumask *cpus, enum sim_quantity quantity,
		   struct sim_fraction *total);

/* msr.c */
enum sim_fault {
	SIM_OK,
	SIM_FAULT,
	SIM_ZERO,
	SIM_READ_ONLY
};

/* An access returns 0, -EIO for a fault, or this if the emulator is to answer. */
#define SIM_NATIVE 1

extern u64 sim_msr_delay;

int sim_msr_init(void);
void sim_msr_reset(void);
void sim_msr_retune(enum sim_quantity changed);
void sim_msr_power_on(const struct cpumask *cpus);
void sim_msr_dump(struct seq_file *file);
int sim_msr_get(const struct cpumask *cpus, u32 address, u64 *value);
int sim_msr_read(u32 address, u64 *value);
int sim_msr_write(u32 address, u64 value);
int sim_msr_define_counter(const struct cpumask *cpus, u32 address, u64 width, u64 rate, u64 junk);
int sim_msr_define_constant(const struct cpumask *cpus, u32 address, u64 value);
int sim_msr_set_raw(const struct cpumask *cpus, u32 address, u64 value);
int sim_msr_set_fault(const struct cpumask *cpus, u32 address, enum sim_fault fault);
int sim_msr_count(const struct cpumask *cpus, u32 address, u64 *count);
u64 sim_msr_accesses(const struct cpumask *cpus, u32 address, bool writes);
void sim_msr_total(const struct cpumask *cpus, enum sim_quantity quantity,
		   struct sim_fraction *total);

/* hook.c */
int sim_hook_init(void);

/* pci.c */
extern u64 sim_pci_delay;

int sim_pci_init(void);
void sim_pci_reset(void);
bool sim_pci_rescan(void);
u64 sim_pci_reads(const struct cpumask *cpus);

/* pmu.c */
int sim_pmu_init(void);

/* control.c */
void sim_control_init(void);
void sim_reset(void);

#endif
