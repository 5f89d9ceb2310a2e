// SPDX-License-Identifier: GPL-2.0-only
/* The rule sets that an administrator has loaded. */
#include <linux/rcupdate.h>

#include "store.h"

DECLARE_RWSEM(uad_store_lock);
LIST_HEAD(uad_store_sets);
unsigned long uad_store_generation = 1;

static void advance(void)
{
	lockdep_assert_held_write(&uad_store_lock);
	/* Pairs with admit_again(). */
	smp_store_release(&uad_store_generation, uad_store_generation + 1);
}

/* The same rules may now give other answers. */
void uad_store_invalidate(void)
{
	down_write(&uad_store_lock);
	advance();
	up_write(&uad_store_lock);
}

static bool has_room_for(const struct list_head *sets)
{
	const struct uad_rule_set *set;
	u32 set_count = 0, rules = 0;

	list_for_each_entry(set, &uad_store_sets, list) {
		if (!uad_rule_sets_find(sets, set->name)) {
			set_count++;
			rules += set->rule_count;
		}
	}
	list_for_each_entry(set, sets, list) {
		set_count++;
		rules += set->rule_count;
	}
	return set_count <= UAD_MAX_SETS && rules <= UAD_MAX_RULES;
}

static void insert(struct uad_rule_set *set, struct list_head *replaced)
{
	struct uad_rule_set *same = uad_rule_sets_find(&uad_store_sets, set->name), *later;

	if (same)
		list_move(&same->list, replaced);
	list_for_each_entry(later, &uad_store_sets, list)
		if (strcmp(later->name, set->name) > 0) {
			list_move_tail(&set->list, &later->list);
			return;
		}
	list_move_tail(&set->list, &uad_store_sets);
}

/* Puts all of @sets in force at once, and leaves those that they replace in their list. */
int uad_store_replace(struct list_head *sets, struct netlink_ext_ack *extack)
{
	struct uad_rule_set *set, *next;
	LIST_HEAD(replaced);
	int err = 0;

	down_write(&uad_store_lock);
	if (has_room_for(sets)) {
		list_for_each_entry_safe(set, next, sets, list)
			insert(set, &replaced);
		list_splice(&replaced, sets);
		advance();
	} else {
		NL_SET_ERR_MSG(extack, "too many rule sets or rules would be in force; drop some");
		err = -ENOSPC;
	}
	up_write(&uad_store_lock);
	return err;
}

int uad_store_remove(const char *name, struct list_head *removed)
{
	struct uad_rule_set *set;

	down_write(&uad_store_lock);
	set = uad_rule_sets_find(&uad_store_sets, name);
	if (set) {
		list_move(&set->list, removed);
		advance();
	}
	up_write(&uad_store_lock);
	return set ? 0 : -ENOENT;
}

/* Frees sets that were in force. */
void uad_store_retire(struct list_head *sets)
{
	if (list_empty(sets))
		return;
	synchronize_rcu();
	uad_rule_sets_free(sets);
}
