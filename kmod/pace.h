/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_PACE_H
#define UAD_PACE_H

#include <linux/smp.h>
#include <linux/time64.h>

/* A share of a CPU is kept over this long, so that one slow tick or request is not held back. */
#define UAD_BURST_NS (20 * NSEC_PER_MSEC)

extern unsigned int uad_max_load_percent;

/* Sleeps, so hold no lock that others need. Fails only if the caller is being killed. */
int uad_pace_wait(const struct cpumask *cpus);

/* As smp_call_function_single() and on_each_cpu_mask(), and charged to each other CPU. */
int uad_pace_call(unsigned int cpu, smp_call_func_t function, void *info);
void uad_pace_call_many(const struct cpumask *cpus, smp_call_func_t function, void *info);

#endif
