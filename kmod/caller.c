// SPDX-License-Identifier: GPL-2.0-only
/* Which of the rules in force are for a caller. */
#include <linux/bsearch.h>
#include <linux/capability.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/user_namespace.h>

#include "caller.h"

static DEFINE_SPINLOCK(views_lock);

/* In open(). */
void uad_caller_init(struct uad_caller *caller, const struct file *file)
{
	caller->cred = file->f_cred;
	caller->may_write = file->f_mode & FMODE_WRITE;
	/* As perfmon_capable(), but an ordinary user's open() is not a denial to audit. */
	caller->privileged = ns_capable_noaudit(&init_user_ns, CAP_PERFMON) ||
			     ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN);
}

void uad_caller_free(struct uad_caller *caller)
{
	kvfree(rcu_dereference_protected(caller->view, true));
}

/* A user's containers may have thousands of ids, which must not each get an allowance. */
kuid_t uad_responsible_user(const struct cred *cred)
{
	const struct user_namespace *ns = cred->user_ns;
	kuid_t user = cred->euid;

	for (; ns != &init_user_ns; ns = ns->parent)
		if (!uid_eq(ns->owner, GLOBAL_ROOT_UID))
			user = ns->owner;
	return user;
}

static int compare_groups(const void *left, const void *right)
{
	const kgid_t a = *(const kgid_t *)left, b = *(const kgid_t *)right;

	return gid_gt(a, b) - gid_lt(a, b);
}

/* A container's root can give itself 65,536 groups. Linux keeps them sorted. */
static bool is_member(const struct cred *cred, kgid_t group)
{
	return gid_eq(cred->egid, group) ||
	       bsearch(&group, cred->group_info->gid, cred->group_info->ngroups, sizeof(group),
		       compare_groups);
}

static bool is_for(const struct uad_grant *grant, const struct uad_caller *caller)
{
	for (u32 i = 0; i < grant->grantee_count; i++) {
		const struct uad_grantee *grantee = &grant->grantees[i];

		if (grantee->is_group ? is_member(caller->cred, grantee->group) :
					uid_eq(caller->cred->euid, grantee->user))
			return true;
	}
	return grant->for_privileged && caller->privileged;
}

/* Returns how many rules there are, and lists them unless @entries is NULL. */
static u32 collect(const struct uad_caller *caller, struct uad_view_entry *entries)
{
	const struct uad_rule_set *set;
	u32 count = 0;

	list_for_each_entry(set, &uad_store_sets, list) {
		for (u32 i = 0; i < set->grant_count; i++) {
			const struct uad_grant *grant = &set->grants[i];

			if (!is_for(grant, caller))
				continue;
			for (u32 j = 0; entries && j < grant->rule_count; j++) {
				const struct uad_rule *rule = &grant->rules[j];

				entries[count + j].address = rule->is_event ? 0 : rule->reg.address;
				entries[count + j].rule = rule;
			}
			count += grant->rule_count;
		}
		cond_resched();
	}
	return count;
}

static int compare_entries(const void *left, const void *right)
{
	const struct uad_view_entry *a = left, *b = right;

	return a->address < b->address ? -1 : a->address > b->address;
}

/* Leaves the view out of date if the policy changes meanwhile. */
int uad_caller_update(struct uad_caller *caller)
{
	unsigned long generation;
	struct uad_view *view;
	u32 count;

	down_read(&uad_store_lock);
	generation = uad_store_generation;
	count = collect(caller, NULL);
	up_read(&uad_store_lock);

	/* Not under the lock: the caller's memory cgroup can make this wait for seconds. */
	view = kvmalloc(struct_size(view, entries, count), GFP_KERNEL_ACCOUNT);
	if (!view)
		return -ENOMEM;
	view->generation = generation;

	down_read(&uad_store_lock);
	view->count = generation == uad_store_generation ? collect(caller, view->entries) : 0;
	up_read(&uad_store_lock);
	sort(view->entries, view->count, sizeof(*view->entries), compare_entries, NULL);

	spin_lock(&views_lock);
	view = rcu_replace_pointer(caller->view, view, lockdep_is_held(&views_lock));
	spin_unlock(&views_lock);
	if (view)
		kvfree_rcu(view, rcu);
	return 0;
}
