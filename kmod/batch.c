// SPDX-License-Identifier: GPL-2.0-only
/* The ioctl that reads and writes many registers. */
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "batch.h"
#include "register.h"
#include "topology.h"
#include "write.h"

/* Returns a bit for each operation that it has. */
static int address_batch(u32 device, struct uad_access *accesses, u32 count)
{
	int operations = 0;

	for (u32 i = 0; i < count; i++) {
		struct uad_access *access = &accesses[i];

		if (access->operation > UAD_OP_LEASE)
			return -EINVAL;
		/* A device file that was handed out must not reach the others. */
		if ((device == UAD_DEVICE_ALL) == (access->device == UAD_DEVICE_SELF))
			return -EINVAL;
		if (device != UAD_DEVICE_ALL)
			access->device = device;
		operations |= BIT(access->operation);
	}
	if (operations & BIT(UAD_OP_WRITE) && operations & BIT(UAD_OP_LEASE))
		return -EINVAL;
	return operations;
}

static int write_all(struct uad_gateway *gateway, struct uad_access *accesses, u32 count,
		     bool is_lease)
{
	if (!gateway->caller.may_write) {
		for (u32 i = 0; i < count; i++)
			accesses[i].error = -EBADF;
		return 0;
	}
	if (is_lease)
		WRITE_ONCE(gateway->may_have_leases, true);
	return uad_register_write_many(&gateway->caller, is_lease ? gateway : NULL, accesses,
				       count);
}

static int perform(struct uad_gateway *gateway, struct uad_access *accesses, u32 count)
{
	const int operations = address_batch(gateway->device, accesses, count);
	int err = min(operations, 0);

	if (!err && operations & ~BIT(UAD_OP_READ))
		err = write_all(gateway, accesses, count, operations & BIT(UAD_OP_LEASE));
	if (!err && operations & BIT(UAD_OP_READ))
		err = uad_register_read_many(&gateway->caller, accesses, count);
	return err;
}

int uad_batch_run(struct uad_gateway *gateway, struct uad_batch __user *argp)
{
	struct uad_access *accesses;
	struct uad_batch batch;
	u32 failed = 0;
	size_t size;
	int err;

	if (copy_from_user(&batch, argp, sizeof(batch)))
		return -EFAULT;
	if (!batch.count)
		return -EINVAL;
	if (batch.count > UAD_MAX_BATCH)
		return -E2BIG;

	size = batch.count * sizeof(*accesses);
	/* vmemdup_user() would charge these megabytes to nobody. */
	accesses = kvmalloc(size, GFP_KERNEL_ACCOUNT);
	if (!accesses)
		return -ENOMEM;

	err = copy_from_user(accesses, u64_to_user_ptr(batch.accesses), size) ?
		      -EFAULT :
		      perform(gateway, accesses, batch.count);
	if (err)
		goto out;

	for (u32 i = 0; i < batch.count; i++) {
		failed += accesses[i].error != 0;
		if (gateway->device != UAD_DEVICE_ALL)
			accesses[i].device = UAD_DEVICE_SELF;
	}
	if (copy_to_user(u64_to_user_ptr(batch.accesses), accesses, size) ||
	    put_user(failed, &argp->failed))
		err = -EFAULT;
out:
	kvfree(accesses);
	return err;
}
