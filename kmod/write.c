// SPDX-License-Identifier: GPL-2.0-only
/* Writing registers on request. */
#include <linux/nospec.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "chips.h"
#include "ledger.h"
#include "log.h"
#include "topology.h"
#include "write.h"

/* A box's register gets a box's care by either of its addresses. */
static int find_port(struct uad_write *write)
{
	const struct uad_access *access = write->access;
	u64 address = access->address;

	if (!UAD_BOX_TYPE_OF(address))
		address = *write->reg->name ? 0 : uad_box_address_of_msr(address);
	if (!address)
		return 0;
	write->port = uad_box_find_port(uad_device_node(access->device), address);
	if (IS_ERR(write->port))
		return PTR_ERR(write->port);
	write->reg = uad_chip_find_register(address);
	write->leave.writable &= uad_box_writable(write->port->box->kind, write->port->role);
	return write->leave.writable ? 0 : -EACCES;
}

/* Whether a write succeeds tells if it matched the bits that it may not change. */
static bool may_compare(struct uad_caller *caller, const struct uad_access *access, u64 bits)
{
	struct uad_request request = { .device = access->device,
				       .address = access->address,
				       .bits = bits };

	return !uad_policy_check(caller, &request) && !request.floor_ns;
}

static bool is_same_write(const struct uad_access *a, const struct uad_access *b)
{
	return a->address == b->address && a->mask == b->mask && a->value == b->value;
}

/* One value for many CPUs needs one verdict, if no rule and no box tells them apart. */
static bool has_same_verdict(const struct uad_access *access, const struct uad_write *before)
{
	return !before->access->error && !before->port && !before->leave.depends_on_device &&
	       before->leave.writable == (access->mask ?: U64_MAX) &&
	       is_same_write(access, before->access) && UAD_DEVICE_IS_CPU(access->device);
}

/* @before is the batch's previous write, or NULL. */
static int admit(struct uad_write *write, const struct uad_write *before, struct uad_caller *caller)
{
	struct uad_access *access = write->access;
	struct uad_request request = { .address = access->address,
				       .bits = access->mask ?: U64_MAX };
	u64 compared;
	int err;

	if (access->value & ~request.bits)
		return -EINVAL;
	if (uad_device_cpu(access->device) == UAD_NO_CPU)
		return -ENXIO;
	access->device = array_index_nospec(access->device, uad_device_count());
	if (before && has_same_verdict(access, before)) {
		*write = (struct uad_write){ access, before->reg, .leave = before->leave };
		return 0;
	}
	request.device = access->device;
	err = uad_policy_check_write(caller, &request, access->value, &write->leave);
	if (err)
		return err;

	compared = request.bits & ~write->leave.writable;
	if (compared && !may_compare(caller, access, compared))
		return uad_leave_refusal(&write->leave, compared);
	write->reg = request.reg;
	write->port = NULL;
	return find_port(write);
}

/* One line for a value that goes to many devices. */
static void log_writes(const struct uad_caller *caller, const char *verb,
		       const struct uad_write *writes, u32 count)
{
	for (u32 first = 0, next = 1; first < count; next++) {
		if (next < count && is_same_write(writes[first].access, writes[next].access))
			continue;
		uad_log_write(caller, verb, writes[first].access, next - first - 1);
		first = next;
	}
}

static int check_and_write(struct uad_caller *caller, struct uad_author *author,
			   struct uad_write *writes, u32 count)
{
	/* Pairs with advance(). */
	const unsigned long generation = smp_load_acquire(&uad_store_generation);
	const char *verb = author->lease ? "leased" : "wrote";
	int err = 0;

	for (u32 i = 0; i < count; i++) {
		writes[i].access->error = admit(&writes[i], i ? &writes[i - 1] : NULL, caller);
		if (writes[i].access->error)
			err = -ECANCELED;
		cond_resched();
	}
	if (err)
		return err;
	err = uad_ledger_write(author, writes, count, generation);
	/* Some of a batch that failed may have been in force for a moment. */
	if (!err || err == -ECANCELED)
		log_writes(caller, err ? "failed to write" : verb, writes, count);
	return err;
}

/*
 * Makes the writes among @accesses, all or none, and gives each its error. They
 * last, unless @lease stands for the open file whose close ends them.
 */
int uad_register_write_many(struct uad_caller *caller, const void *lease,
			    struct uad_access *accesses, u32 count)
{
	struct uad_write *writes =
		kvmalloc_array(min(count, UAD_MAX_WRITES), sizeof(*writes), GFP_KERNEL_ACCOUNT);
	struct uad_author *author = writes ? uad_author_new(caller, lease) : NULL;
	u32 write_count = 0;
	int err = author ? 0 : -ENOMEM;

	for (u32 i = 0; i < count && !err; i++) {
		if (accesses[i].operation == UAD_OP_READ)
			continue;
		if (write_count == UAD_MAX_WRITES)
			err = -E2BIG;
		else
			writes[write_count++].access = &accesses[i];
	}
	if (err)
		goto out;

	do {
		err = check_and_write(caller, author, writes, write_count);
	} while (err == -ESTALE && !fatal_signal_pending(current));

	if (err == -ECANCELED) {
		for (u32 i = 0; i < write_count; i++)
			writes[i].access->error = writes[i].access->error ?: -ECANCELED;
		err = 0;
	}
out:
	if (author)
		uad_author_put(author);
	kvfree(writes);
	return err;
}
