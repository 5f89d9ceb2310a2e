/* SPDX-License-Identifier: GPL-2.0-only */
/* One entry of the ledger, which ledger.c makes and undo.c takes back. */
#ifndef UAD_CHANGE_H
#define UAD_CHANGE_H

#include <linux/hashtable.h>

#include "author.h"
#include "box.h"

#define UAD_PLACE_BITS 10

struct uad_change {
	struct list_head order;
	struct hlist_node by_place;
	struct uad_author *author;
	const struct uad_register *reg;
	const struct uad_port *port; /* if it is a box's */
	u64 address;
	u64 rule_address; /* as it was asked for: a box's register may be an MSR too */
	u64 bits;
	u64 value;
	u64 original;
	u64 ending; /* the bits to give back */
	u32 device; /* as it was asked for */
	u32 place; /* the device that stands for all who share the register for certain */
	bool is_applied; /* not while its CPUs are away */
	bool is_lifted;
};

/*
 * The lock covers all of this and every change. A CPU in uad_ledger_cpus stays
 * online while it is held, since the hotplug callback waits for it.
 */
extern struct mutex uad_ledger_lock;
extern struct list_head uad_changes; /* in the order that the hardware saw them */
extern struct cpumask uad_ledger_cpus;
extern bool uad_ledger_is_asleep;

extern struct kmem_cache *uad_change_cache;

struct hlist_head *uad_change_bucket(u64 address, u32 place); /* newest first */
struct uad_change *uad_change_newest(u64 address, u32 place);
u32 uad_change_cpu(const struct uad_change *change, u32 preferred, u32 going);
void uad_change_free(struct uad_change *change);
void uad_changes_settle(u32 going);

/* On that CPU. */
bool uad_change_read(const struct uad_change *change, u64 *value);
bool uad_change_write(const struct uad_change *change, u64 old, u64 value);
bool uad_change_meets_stranger(const struct uad_change *change);

static inline bool uad_changes_share_place(const struct uad_change *a, const struct uad_change *b)
{
	return a->address == b->address && a->place == b->place;
}

#endif
