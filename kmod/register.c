// SPDX-License-Identifier: GPL-2.0-only
/* Reading registers on request, one at a time or in a batch. */
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/uaccess.h>

#include "compat.h"
#include "pace.h"
#include "register.h"
#include "round.h"
#include "topology.h"

static void read_here(void *info)
{
	struct uad_access *access = info;

	access->error = rdmsrq_safe(access->address, &access->value) ? -EIO : 0;
}

static void read_job(void *accesses, u32 job)
{
	read_here((struct uad_access *)accesses + job);
}

/* The caller's own if it will do. Only a preference: if the task moves, it costs an IPI. */
static u32 nearest_cpu(u32 device)
{
	const unsigned int here = raw_smp_processor_id();

	return uad_device_has_cpu(device, here) ? here : uad_device_cpu(device);
}

int uad_register_read(const struct uad_caller *caller, u32 device, u64 address, u64 *value)
{
	struct uad_request request = { .device = device, .address = address };
	struct uad_access access = { .address = address };
	int err = uad_policy_check(caller, &request);
	bool local;

	if (err)
		return err;

	local = uad_device_has_cpu(device, get_cpu());
	if (local)
		read_here(&access);
	put_cpu();

	/* Pacing must not hold hotplug up, so the CPU may go. Its node may have another. */
	while (!local) {
		const u32 cpu = uad_device_cpu(device);

		err = cpu == UAD_NO_CPU ? -ENXIO : uad_pace_wait(cpumask_of(cpu));
		if (err)
			return err;
		if (!uad_pace_call(cpu, read_here, &access))
			break;
	}
	*value = access.value;
	return access.error;
}

static int queue_reads(struct uad_round *round, const struct uad_caller *caller,
		       struct uad_access *accesses, u32 count)
{
	int err = 0;

	for (u32 i = 0; i < count && !err; i++) {
		struct uad_access *access = &accesses[i];
		struct uad_request request = { .device = access->device,
					       .address = access->address };
		const u32 cpu = nearest_cpu(access->device);

		access->value = 0;
		access->error = cpu == UAD_NO_CPU ? -ENXIO : uad_policy_check(caller, &request);
		if (!access->error)
			err = uad_round_add(round, i, cpu, 1);
	}
	return err;
}

/* Gives each access its value or its error. */
int uad_register_read_many(const struct uad_caller *caller, struct uad_access *accesses, u32 count)
{
	struct uad_round round;
	int err = uad_round_init(&round, read_job, accesses, count);

	if (err)
		return err;
	/* Again if a CPU went offline meanwhile. */
	do {
		err = queue_reads(&round, caller, accesses, count) ?: uad_round_run(&round);
	} while (err == -ENXIO);
	uad_round_free(&round);
	return err;
}

static int address_batch(u32 device, struct uad_access *accesses, u32 count)
{
	for (u32 i = 0; i < count; i++) {
		struct uad_access *access = &accesses[i];

		if (access->operation != UAD_OP_READ || access->mask)
			return -EINVAL;
		/* A device file that was handed out must not reach the others. */
		if ((device == UAD_DEVICE_ALL) == (access->device == UAD_DEVICE_SELF))
			return -EINVAL;
		if (device != UAD_DEVICE_ALL)
			access->device = device;
	}
	return 0;
}

int uad_register_batch(const struct uad_caller *caller, u32 device, struct uad_batch __user *argp)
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
	accesses = vmemdup_user(u64_to_user_ptr(batch.accesses), size);
	if (IS_ERR(accesses))
		return PTR_ERR(accesses);

	err = address_batch(device, accesses, batch.count);
	if (!err)
		err = uad_register_read_many(caller, accesses, batch.count);
	if (err)
		goto out;

	for (u32 i = 0; i < batch.count; i++) {
		failed += accesses[i].error != 0;
		if (device != UAD_DEVICE_ALL)
			accesses[i].device = UAD_DEVICE_SELF;
	}
	if (copy_to_user(u64_to_user_ptr(batch.accesses), accesses, size) ||
	    put_user(failed, &argp->failed))
		err = -EFAULT;
out:
	kvfree(accesses);
	return err;
}
