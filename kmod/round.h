/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_ROUND_H
#define UAD_ROUND_H

#include <linux/cpumask.h>

/* Jobs for many CPUs, run with one IPI for each. Jobs are numbered by the caller. */
struct uad_round {
	cpumask_var_t cpus;
	struct uad_round_queue *queues; /* by CPU */
	u32 *next; /* by job */
	void (*run)(void *jobs, u32 job);
	void *jobs;
};

int uad_round_init(struct uad_round *round, void (*run)(void *jobs, u32 job), void *jobs,
		   u32 count);
int uad_round_add(struct uad_round *round, u32 job, unsigned int cpu, u32 reads);
int uad_round_run_unpaced(struct uad_round *round);
int uad_round_run(struct uad_round *round);
void uad_round_free(struct uad_round *round);

#endif
