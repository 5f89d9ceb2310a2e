// SPDX-License-Identifier: GPL-2.0-only
/*
 * Taking writes back. Whatever lies over a change is lifted first, newest first,
 * and put back afterwards. That is right whether or not CPUs share the register,
 * so nothing depends on knowing.
 */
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

	if (uad_change_read(change, &now) && is_still_ours(change, now))
		uad_change_write(change, now, change->original);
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

/* Spares a walk through the ledger for each core. */
static bool is_surely_on_top(const struct uad_change *change)
{
	const struct uad_change *newest;

	hlist_for_each_entry(newest, uad_change_bucket(change->address, change->place), by_place)
		if (uad_changes_share_place(change, newest))
			break;
	return newest == change && !(change->reg->flags & UAD_REGISTER_WIDE);
}

/* Also sees to the later changes of that register that must move. */
static void lift_from(struct uad_change *first, u32 going)
{
	struct uad_change *change = first;
	u64 bits = first->bits;

	first->is_lifted = true;
	if (is_surely_on_top(first))
		return;
	list_for_each_entry_continue(change, &uad_changes, order) {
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
static int end_where(bool (*ends)(struct uad_change *change, const void *key), const void *key)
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

static bool is_by(struct uad_change *change, const void *author)
{
	return uad_authors_match(change->author, author);
}

void uad_ledger_end_lease(const void *lease, fl_owner_t table)
{
	end_where(is_by, &(const struct uad_author){ .lease = lease, .table = table });
}

static bool is_lasting(struct uad_change *change, const void *unused)
{
	return !change->author->lease;
}

/* Ends lasting writes, and returns how many. */
int uad_ledger_reset(kuid_t user, bool everyone)
{
	return end_where(everyone ? is_lasting : is_by, &(const struct uad_author){ .user = user });
}

/* The module's own writes end with the streams that they serve. */
static bool is_refused(struct uad_change *change, const void *unused)
{
	struct uad_request request = { .device = change->device,
				       .address = change->rule_address,
				       .bits = change->bits };
	struct uad_leave leave;

	return change->author->caller.cred &&
	       (uad_policy_check_write(&change->author->caller, &request, change->value, &leave) ||
		leave.writable != change->bits);
}

/* Ends what the policy no longer allows. */
void uad_ledger_recheck(void)
{
	end_where(is_refused, NULL);
}

static bool is_in_box(struct uad_change *change, const void *box)
{
	return change->port && (!box || change->port->box == box);
}

/* Before a driver takes them, or they go. @only is NULL for all. */
void uad_ledger_leave_boxes(const struct uad_box *only)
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
