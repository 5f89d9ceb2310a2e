/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_CALLER_H
#define UAD_CALLER_H

#include <linux/cred.h>
#include <linux/fs.h>
#include <linux/rcupdate.h>

#include "store.h"

struct uad_view_entry {
	u64 address; /* 0 for an event's rule */
	const struct uad_rule *rule;
};

/* The rules that are for one caller, by address, so that other users' cost it nothing. */
struct uad_view {
	struct rcu_head rcu;
	unsigned long generation;
	u32 count;
	struct uad_view_entry entries[];
};

/* Who opened a device. Later changes of identity, and who holds the file, do not count. */
struct uad_caller {
	const struct cred *cred; /* the file's */
	struct uad_view __rcu *view;
	bool privileged;
	bool may_write; /* the file is open for it */
};

void uad_caller_init(struct uad_caller *caller, const struct file *file);
void uad_caller_free(struct uad_caller *caller);
int uad_caller_update(struct uad_caller *caller);
kuid_t uad_responsible_user(const struct cred *cred);

/* May sleep. Returns inside rcu_read_lock(), even with NULL for lack of memory. */
static inline const struct uad_view *uad_view_enter(struct uad_caller *caller) __acquires(RCU)
{
	rcu_read_lock();
	for (;;) {
		const struct uad_view *view = rcu_dereference(caller->view);
		int err;

		if (likely(view && view->generation == READ_ONCE(uad_store_generation)))
			return view;
		rcu_read_unlock();
		err = uad_caller_update(caller);
		rcu_read_lock();
		if (err)
			return NULL;
	}
}

/* The first entry at or after @address. */
static inline const struct uad_view_entry *uad_view_find(const struct uad_view *view, u64 address)
{
	const struct uad_view_entry *first = view->entries;

	for (u32 count = view->count; count; count /= 2)
		if (first[count / 2].address < address)
			first += count - count / 2;
	return first;
}

#endif
