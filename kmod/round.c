// SPDX-License-Identifier: GPL-2.0-only
/* One round of IPIs for work on many CPUs. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "pace.h"
#include "round.h"
#include "uapi/uncore_adapt.h"

/* Meaningful only for the CPUs in the round's mask, so that nothing needs clearing. */
struct uad_round_queue {
	u32 first;
	u32 last;
	u32 reads; /* still to do */
};

int uad_round_init(struct uad_round *round, void (*run)(void *jobs, u32 job), void *jobs, u32 count)
{
	round->queues = kvmalloc(nr_cpu_ids * sizeof(*round->queues) + count * sizeof(*round->next),
				 GFP_KERNEL_ACCOUNT);
	if (!round->queues)
		return -ENOMEM;
	if (!zalloc_cpumask_var(&round->cpus, GFP_KERNEL)) {
		kvfree(round->queues);
		return -ENOMEM;
	}
	round->next = (u32 *)(round->queues + nr_cpu_ids);
	round->run = run;
	round->jobs = jobs;
	return 0;
}

/* A CPU's jobs run in the order they were added, with interrupts off: hence the limit. */
int uad_round_add(struct uad_round *round, u32 job, unsigned int cpu, u32 reads)
{
	struct uad_round_queue *queue = &round->queues[cpu];

	if (cpumask_test_cpu(cpu, round->cpus)) {
		round->next[queue->last] = job;
	} else {
		__cpumask_set_cpu(cpu, round->cpus);
		queue->first = job;
		queue->reads = 0;
	}
	queue->last = job;
	queue->reads += reads;
	return queue->reads > UAD_MAX_CPU_READS ? -E2BIG : 0;
}

static void run_queue(void *info)
{
	const struct uad_round *round = info;
	struct uad_round_queue *queue = &round->queues[smp_processor_id()];

	for (u32 job = queue->first;; job = round->next[job]) {
		round->run(round->jobs, job);
		if (job == queue->last)
			break;
	}
	queue->reads = 0;
}

/* ENXIO: a CPU was offline, and was skipped. */
int uad_round_run_unpaced(struct uad_round *round)
{
	unsigned int cpu;

	uad_pace_call_many(round->cpus, run_queue, round);
	for_each_cpu(cpu, round->cpus)
		if (round->queues[cpu].reads)
			return -ENXIO;
	return 0;
}

/* The same, but it may sleep first, and leaves the round empty. */
int uad_round_run(struct uad_round *round)
{
	const int err = uad_pace_wait(round->cpus) ?: uad_round_run_unpaced(round);

	cpumask_clear(round->cpus);
	return err;
}

void uad_round_free(struct uad_round *round)
{
	free_cpumask_var(round->cpus);
	kvfree(round->queues);
}
