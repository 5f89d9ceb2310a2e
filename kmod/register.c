// SPDX-License-Identifier: GPL-2.0-only
/* Reading registers on request, one at a time or in a batch. */
#include <linux/nospec.h>
#include <linux/slab.h>
#include <linux/smp.h>

#include "box.h"
#include "compat.h"
#include "hold.h"
#include "pace.h"
#include "register.h"
#include "round.h"
#include "topology.h"

#define RESCHED_EVERY 256

/* An access that has passed the check. */
struct job {
	struct uad_access *access;
	struct uad_verdict verdict;
};

static int admit(struct job *job, struct uad_caller *caller, struct uad_access *access)
{
	struct uad_request request = { .device = access->device,
				       .address = access->address,
				       .bits = access->mask };
	const int err = uad_policy_check(caller, &request);

	if (err)
		return err;
	job->access = access;
	job->verdict.is_unknown = !*request.reg->name;
	job->verdict.shown_bits = request.readable & (access->mask ?: U64_MAX);
	job->verdict.port =
		UAD_BOX_TYPE_OF(access->address) ?
			uad_box_find_port(uad_device_node(access->device), access->address) :
			NULL;
	if (IS_ERR(job->verdict.port))
		return PTR_ERR(job->verdict.port);
	job->verdict.hold = request.floor_ns ? uad_hold_for_register(&request) : NULL;
	return request.floor_ns && !job->verdict.hold ? -ENOMEM : 0;
}

static bool read_msr(const void *access, u64 *value)
{
	return !rdmsrq_safe(((const struct uad_access *)access)->address, value);
}

static void read_here(void *info)
{
	const struct job *job = info;
	struct uad_reading reading;

	if (job->verdict.hold)
		reading = uad_hold_read(job->verdict.hold, read_msr, job->access);
	else if (unlikely(job->verdict.port))
		reading.is_valid = uad_port_read(job->verdict.port, &reading.value);
	else
		reading.is_valid = read_msr(job->access, &reading.value);
	job->access->value = reading.is_valid ? reading.value & job->verdict.shown_bits : 0;
	job->access->error = reading.is_valid ? 0 : -EIO;
}

static void read_job(void *jobs, u32 job)
{
	read_here((struct job *)jobs + job);
}

/* The caller's own if it will do. Only a preference: if the task moves, it costs an IPI. */
static u32 nearest_cpu(u32 device)
{
	const unsigned int here = raw_smp_processor_id();

	return uad_device_has_cpu(device, here) ? here : uad_device_cpu(device);
}

static int admit_again(struct job *job, struct uad_caller *caller, struct uad_verdicts *recent)
{
	/* Pairs with advance(): who sees a generation sees the topology that goes with it. */
	const unsigned long generation = smp_load_acquire(&uad_store_generation);
	const u64 address = job->access->address;
	int err;

	if (likely(uad_verdicts_find(recent, address, generation, &job->verdict)))
		return job->verdict.is_unknown ? uad_policy_check_lockdown() : 0;
	err = admit(job, caller, job->access);
	if (!err)
		uad_verdicts_add(recent, address, generation, &job->verdict);
	return err;
}

/* @recent is for this caller and device alone. */
int uad_register_read(struct uad_caller *caller, struct uad_verdicts *recent, u32 device,
		      u64 address, u64 *value)
{
	struct uad_access access = { .device = device, .address = address };
	struct job job = { &access };
	int err = admit_again(&job, caller, recent);
	bool local;

	if (err)
		return err;

	local = uad_device_has_cpu(device, get_cpu());
	if (local)
		read_here(&job);
	put_cpu();

	/* Pacing must not hold hotplug up, so the CPU may go. Its node may have another. */
	while (!local) {
		const u32 cpu = uad_device_cpu(device);

		err = cpu == UAD_NO_CPU ? -ENXIO : uad_pace_wait(cpumask_of(cpu));
		if (err)
			return err;
		if (!uad_pace_call(cpu, read_here, &job))
			break;
	}
	*value = access.value;
	return access.error;
}

static int queue_reads(struct uad_round *round, struct uad_caller *caller,
		       struct uad_access *accesses, u32 count)
{
	const u32 devices = uad_device_count();
	struct job *jobs = round->jobs;
	int err = 0;

	for (u32 i = 0; i < count && !err; i++) {
		struct uad_access *access = &accesses[i];
		const u32 cpu = nearest_cpu(access->device);

		if (i % RESCHED_EVERY == RESCHED_EVERY - 1)
			cond_resched();
		if (access->operation != UAD_OP_READ)
			continue;
		access->value = 0;
		if (cpu == UAD_NO_CPU) {
			access->error = -ENXIO;
			continue;
		}
		access->device = array_index_nospec(access->device, devices);
		access->error = admit(&jobs[i], caller, access);
		if (!access->error)
			err = uad_round_add(round, i, cpu, 1);
	}
	return err;
}

/* Gives each of the reads among @accesses its value or its error. */
int uad_register_read_many(struct uad_caller *caller, struct uad_access *accesses, u32 count)
{
	struct job *jobs = kvmalloc_array(count, sizeof(*jobs), GFP_KERNEL_ACCOUNT);
	struct uad_round round;
	int err = jobs ? uad_round_init(&round, read_job, jobs, count) : -ENOMEM;

	if (err)
		goto out;
	/* Again if a CPU went offline meanwhile. */
	do {
		err = queue_reads(&round, caller, accesses, count) ?: uad_round_run(&round);
	} while (err == -ENXIO);
	uad_round_free(&round);
out:
	kvfree(jobs);
	return err;
}
