// SPDX-License-Identifier: GPL-2.0-only
/*
 * Writing registers. Each write is entered with the bits that it replaced, so
 * that undo.c can take it back. An author's later write to the same bits updates
 * that entry, and another author's lies over it.
 */
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>

#include "change.h"
#include "ledger.h"
#include "pace.h"
#include "round.h"
#include "topology.h"

/* Only many users' lasting writes to one register come near this. */
#define MAX_PLACE_CHANGES 256
#define RESCHED_EVERY	  256
#define BULK		  32

/* Makes one CPU's write of a register that others may share atomic, and fixes their order. */
static DEFINE_RAW_SPINLOCK(wide_lock);

struct batch {
	struct uad_write *writes;
	bool has_failed;
};

static void init_change(struct uad_change *change, struct uad_author *author,
			const struct uad_write *write)
{
	const struct uad_access *access = write->access;

	*change = (struct uad_change){
		.author = author,
		.reg = write->reg,
		.port = write->port,
		.address = write->port ? write->port->address : access->address,
		.rule_address = access->address,
		.bits = write->leave.writable,
		.value = access->value,
		.device = access->device,
		.place = uad_device_owner(access->device, write->reg->scope),
	};
}

/* Returns how many of the writes have got one. */
static u32 new_changes(struct uad_author *author, struct uad_write *writes, u32 count)
{
	const gfp_t flags = author->cred ? GFP_KERNEL_ACCOUNT : GFP_KERNEL;
	void *fresh[BULK];
	u32 made = 0;

	while (made < count) {
		const u32 more = min_t(u32, count - made, BULK);

		if (!kmem_cache_alloc_bulk(uad_change_cache, flags, more, fresh))
			break;
		for (u32 i = 0; i < more; i++, made++) {
			writes[made].change = fresh[i];
			init_change(fresh[i], author, &writes[made]);
		}
	}
	return made;
}

static u64 name_holder(const struct uad_author *author)
{
	return (u64)from_kuid_munged(current_user_ns(), author->user) << 32 |
	       (pid_has_task(author->pid, PIDTYPE_TGID) ? pid_vnr(author->pid) : 0);
}

static int check_place(const struct uad_change *change, const struct hlist_head *bucket,
		       struct uad_access *access)
{
	const struct uad_change *other;
	u32 count = 0;

	hlist_for_each_entry(other, bucket, by_place) {
		if (!uad_changes_share_place(change, other))
			continue;
		if (other->author->lease && other->bits & change->bits &&
		    !uad_authors_match(other->author, change->author)) {
			access->value = name_holder(other->author);
			return -EBUSY;
		}
		if (++count == MAX_PLACE_CHANGES)
			return -ENOSPC;
	}
	return 0;
}

/* A box has one author at a time, since its registers work together and are undone together. */
static int check_box(const struct uad_change *change, struct uad_access *access)
{
	const struct uad_box *box = change->port->box;

	for (const struct uad_port *port = box->ports; port < box->ports + UAD_ROLES; port++) {
		const struct uad_change *other = uad_change_newest(port->address, change->place);

		if (other && !uad_authors_match(other->author, change->author)) {
			access->value = name_holder(other->author);
			return -EBUSY;
		}
	}
	return uad_box_is_driven(box) ? -EADDRINUSE : 0;
}

/* Enters the write, not yet applied, even if it is refused. */
static int enter(struct uad_round *round, struct uad_write *write, u32 job, unsigned int here)
{
	struct uad_change *change = write->change;
	struct hlist_head *bucket = uad_change_bucket(change->address, change->place);
	const u32 cpu = uad_change_cpu(change, here, UAD_NO_CPU);
	int err = check_place(change, bucket, write->access);

	if (!err && change->port)
		err = check_box(change, write->access);
	kref_get(&change->author->kref);
	hlist_add_head(&change->by_place, bucket);
	list_add_tail(&change->order, &uad_changes);
	if (err)
		return err;
	return cpu == UAD_NO_CPU ? -ENXIO : uad_round_add(round, job, cpu, 1);
}

/* Other registers may move by themselves, or hold commands that read as 0. */
static bool must_read_back(const struct uad_change *change)
{
	if (change->port)
		return uad_role_is_select(change->port->role);
	return *change->reg->name && !(change->reg->flags & UAD_REGISTER_COUNTER);
}

static int apply(const struct uad_write *write)
{
	struct uad_change *change = write->change;
	u64 changed, now;

	if (change->port && uad_change_meets_stranger(change))
		return -EADDRINUSE;
	if (!uad_change_read(change, &change->original))
		return -EIO;
	changed = (change->original ^ change->value) & (write->access->mask ?: U64_MAX);
	if (changed & ~change->bits)
		return uad_leave_refusal(&write->leave, changed & ~change->bits);
	if (!uad_change_write(change, change->original, change->value))
		return -EIO;
	change->is_applied = true;
	if (!changed || !must_read_back(change))
		return 0;
	if (!uad_change_read(change, &now))
		return -EIO;
	return (now ^ change->original) & changed ? 0 : -EROFS;
}

static void write_job(void *jobs, u32 job)
{
	struct batch *batch = jobs;
	const struct uad_write *write = &batch->writes[job];
	int err;

	if (READ_ONCE(batch->has_failed))
		return;
	if (write->reg->flags & UAD_REGISTER_WIDE) {
		raw_spin_lock(&wide_lock);
		list_move_tail(&write->change->order, &uad_changes);
		err = apply(write);
		raw_spin_unlock(&wide_lock);
	} else {
		err = apply(write);
	}
	write->access->error = err;
	if (err)
		WRITE_ONCE(batch->has_failed, true);
}

/*
 * Moves the new value into its author's older changes, whose originals and order
 * are the ones that count. Returns whether one of them does not show, and must end instead.
 */
static bool merge(struct uad_change *change)
{
	struct uad_change *older = change;
	bool must_settle = false;
	u64 covered = 0;

	hlist_for_each_entry_continue(older, by_place) {
		const u64 both = older->bits & ~older->ending & change->bits;
		const u64 moved = older->is_applied ? both & ~covered : 0;

		if (!both || !uad_changes_share_place(change, older))
			continue;
		if (!uad_authors_match(older->author, change->author)) {
			covered |= both;
			continue;
		}
		older->ending |= both & ~moved;
		must_settle |= both != moved;
		older->value = (older->value & ~moved) | (change->value & moved);
		change->bits &= ~moved;
		if (moved) {
			kref_get(&change->author->kref);
			uad_author_put(older->author);
			older->author = change->author;
			older->device = change->device;
			older->rule_address = change->rule_address;
		}
	}
	if (!change->bits)
		uad_change_free(change);
	return must_settle;
}

static int write_locked(struct uad_round *round, struct batch *batch, u32 count)
{
	const unsigned int here = raw_smp_processor_id();
	bool must_settle = false;
	int err = 0;

	for (u32 i = 0; i < count; i++) {
		struct uad_write *write = &batch->writes[i];

		write->access->error = enter(round, write, i, here);
		batch->has_failed |= write->access->error != 0;
		if (i % RESCHED_EVERY == RESCHED_EVERY - 1)
			cond_resched();
	}
	if (!batch->has_failed)
		err = uad_round_run_unpaced(round);

	for (u32 i = 0; i < count; i++) {
		if (err || batch->has_failed) {
			batch->writes[i].change->ending = U64_MAX;
			must_settle = true;
		} else {
			must_settle |= merge(batch->writes[i].change);
		}
	}
	if (must_settle)
		uad_changes_settle(UAD_NO_CPU);
	return err ?: batch->has_failed ? -ECANCELED : 0;
}

/*
 * Makes all of the writes, with one IPI for each other CPU, or none.
 * ECANCELED: some have an error. ESTALE: the policy is no longer at @generation.
 */
int uad_ledger_write(struct uad_author *author, struct uad_write *writes, u32 count,
		     unsigned long generation)
{
	struct batch batch = { writes };
	struct uad_round round;
	u32 made;
	int err = uad_round_init(&round, write_job, &batch, count);

	if (err)
		return err;
	/* Not under the lock: the caller's memory cgroup can make this wait for seconds. */
	made = new_changes(author, writes, count);
	if (made < count)
		err = -ENOMEM;

	mutex_lock(&uad_ledger_lock);
	/* Whoever changes the policy after this test finds the writes in the ledger. */
	if (generation != UAD_ANY_GENERATION && generation != READ_ONCE(uad_store_generation))
		err = -ESTALE;
	if (uad_ledger_is_asleep)
		err = -EAGAIN;
	if (!err) {
		err = write_locked(&round, &batch, count);
		made = 0;
	}
	mutex_unlock(&uad_ledger_lock);

	/* Not under the lock, for which exits and hotplug wait. A stream has been paced already. */
	if (author->cred)
		uad_pace_wait(round.cpus);
	while (made--)
		kmem_cache_free(uad_change_cache, writes[made].change);
	uad_round_free(&round);
	return err;
}
