/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_STORE_H
#define UAD_STORE_H

#include <linux/rwsem.h>

#include "ruleset.h"

/*
 * The rule sets in force, by name. A set that is taken out stays valid for the
 * RCU readers who saw the generation before.
 */
extern struct rw_semaphore uad_store_lock;
extern struct list_head uad_store_sets;
extern unsigned long uad_store_generation;

void uad_store_invalidate(void);
int uad_store_replace(struct list_head *sets, struct netlink_ext_ack *extack);
int uad_store_remove(const char *name, struct list_head *removed);
void uad_store_retire(struct list_head *sets);

#endif
