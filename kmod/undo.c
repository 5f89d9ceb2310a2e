// SPDX-License-Identifier: GPL-2.0-only
/*
 * Taking writes back. Whatever lies over a change is lifted first, newest first,
 * and put back afterwards. That is right whether or not CPUs share the register,
 * so nothing depends on knowing.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/sched.h>

#include "change.h"
#include "ledger.h"
#include "pace.h"
#include "topology.h"

/* A box that someone else has taken over since is theirs. */
static bool is_still_ours(const struct uad_change *change, u64 now)
{
	if (!change->port)
		return true;
	if (uad_role_is_select(change->port->role))
		return !((now ^ change->value) & change->bits);
	return !uad_change_meets_stranger(change);
}

static void undo_here(void *info)
{
	struct uad_change *change = info;
	u64 now;

	if (!uad_change_read(change, &now) ||
	    (is_still_ours(change, now) && !uad_change_write(change, now, change->original)))
		pr_notice_ratelimited("cannot restore 0x%llx on CPU %d\n", change->address,
				      smp_processor_id());
	change->is_applied = false;
}

static void redo_here(void *info)
{
	struct uad_change *change = info;

	change->is_applied = !(change->port && uad_change_meets_stranger(change)) &&
			     uad_change_read(change, &change->original) &&
			     uad_change_write(change, change->original, change->value);
}

static u32 cpu_for(const struct uad_change *change, u32 going)
{
	return uad_change_cpu(change, raw_smp_processor_id(), going);
}

static bool can_stay(const struct uad_change *change, u32 going)
{
	return !uad_ledger_is_asleep && cpu_for(change, going) != UAD_NO_CPU;
}

static bool must_move(const struct uad_change *change, u32 going)
{
	return change->ending || change->is_applied != can_stay(change, going);
}

static bool may_share_register(const struct uad_change *a, const struct uad_change *b)
{
	if (a->reg->flags & UAD_REGISTER_WIDE)
		return a->address == b->address &&
		       uad_device_node(a->place) == uad_device_node(b->place);
	return uad_changes_share_place(a, b);
}

/* Also sees to the other changes of that register that must move. */
static void lift_from(struct uad_change *first, u32 going)
{
	struct uad_change *change = first;
	u64 bits = first->bits;

	first->is_lifted = true;
	/* A later change may have saved what an earlier one held before it was written again. */
	if (first->reg->flags & UAD_REGISTER_WIDE)
		change = list_first_entry(&uad_changes, struct uad_change, order);
	else if (first == uad_change_newest(first->address, first->place))
		return;
	list_for_each_entry_from(change, &uad_changes, order) {
		if (may_share_register(first, change) &&
		    (change->bits & bits || must_move(change, going))) {
			change->is_lifted = true;
			bits |= change->bits;
		}
	}
}

/* Gives back the bits that are ending, and applies just the changes that have a CPU but @going. */
void uad_changes_settle(u32 going)
{
	struct uad_change *change, *next;

	lockdep_assert_held(&uad_ledger_lock);
	list_for_each_entry(change, &uad_changes, order) {
		if (!change->is_lifted && must_move(change, going))
			lift_from(change, going);
		cond_resched();
	}
	list_for_each_entry_reverse(change, &uad_changes, order) {
		if (change->is_lifted && change->is_applied)
			uad_pace_call(cpu_for(change, UAD_NO_CPU), undo_here, change);
		cond_resched();
	}
	list_for_each_entry_safe(change, next, &uad_changes, order) {
		const bool was_lifted = change->is_lifted;

		change->bits &= ~change->ending;
		change->ending = 0;
		change->is_lifted = false;
		if (!change->bits)
			uad_change_free(change);
		else if (was_lifted && can_stay(change, going))
			uad_pace_call(cpu_for(change, going), redo_here, change);
		cond_resched();
	}
}

/* Returns how many it ended. */
static int end_where(bool (*ends)(const struct uad_change *change, void *key), void *key)
{
	struct uad_change *change;
	int count = 0;

	mutex_lock(&uad_ledger_lock);
	list_for_each_entry(change, &uad_changes, order) {
		if (ends(change, key)) {
			change->ending = U64_MAX;
			count++;
		}
		cond_resched();
	}
	if (count)
		uad_changes_settle(UAD_NO_CPU);
	mutex_unlock(&uad_ledger_lock);
	return count;
}

static bool is_by(const struct uad_change *change, void *author)
{
	return uad_authors_match(change->author, author);
}

void uad_ledger_end_lease(const void *lease, fl_owner_t table)
{
	end_where(is_by, &(struct uad_author){ .lease = lease, .table = table });
}

static bool is_lasting(const struct uad_change *change, void *unused)
{
	return !change->author->lease;
}

/* Ends lasting writes, and returns how many. */
int uad_ledger_reset(kuid_t user, bool everyone)
{
	return end_where(everyone ? is_lasting : is_by, &(struct uad_author){ .user = user });
}

/* The module's own writes end with the streams that they serve. */
static bool is_refused(const struct uad_change *change, void *judged)
{
	const struct uad_author *author = change->author;
	struct uad_caller *caller = judged;
	struct uad_request request = { .device = change->device,
				       .address = change->rule_address,
				       .bits = change->bits };
	struct uad_leave leave;

	if (!author->cred)
		return false;
	/* One view of the rules at a time, however many authors there are. */
	if (caller->cred != author->cred || caller->privileged != author->privileged) {
		uad_caller_free(caller);
		*caller = (struct uad_caller){ author->cred, .privileged = author->privileged };
	}
	/* A rule with values covers the bits that a box keeps to itself too. */
	if (change->port)
		request.bits |= ~uad_box_writable(change->port->box->kind, change->port->role);
	return uad_policy_check_write(caller, &request, change->value, &leave) ||
	       change->bits & ~leave.writable;
}

/* Ends what the policy no longer allows. */
void uad_ledger_recheck(void)
{
	struct uad_caller caller = {};

	end_where(is_refused, &caller);
	uad_caller_free(&caller);
}

static bool is_in_box(const struct uad_change *change, void *box)
{
	return change->port && (!box || change->port->box == box);
}

/* Before a driver takes them, or they go. @only is NULL for all. */
void uad_ledger_leave_boxes(struct uad_box *only)
{
	end_where(is_in_box, only);
}

/*
 * A change is undone before its last CPU goes, since it may end meanwhile, and
 * made again when one comes, since firmware may have reset the register.
 */
void uad_ledger_set_cpu(unsigned int cpu, bool is_online)
{
	mutex_lock(&uad_ledger_lock);
	if (is_online)
		cpumask_set_cpu(cpu, &uad_ledger_cpus);
	uad_changes_settle(is_online ? UAD_NO_CPU : cpu);
	if (!is_online)
		cpumask_clear_cpu(cpu, &uad_ledger_cpus);
	mutex_unlock(&uad_ledger_lock);
}

/* Likewise around a suspend, and before a reboot, which through kexec resets nothing. */
void uad_ledger_set_asleep(bool is_asleep)
{
	mutex_lock(&uad_ledger_lock);
	uad_ledger_is_asleep = is_asleep;
	uad_changes_settle(UAD_NO_CPU);
	mutex_unlock(&uad_ledger_lock);
}
