/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_COMPAT_H
#define UAD_COMPAT_H

/* The newest kernel's interfaces, on kernels where probe.c did not find them. */

#include <linux/hrtimer.h>
#include <linux/mm.h>
#include <linux/perf_event.h>
#include <asm/msr.h>

#include "probed.h"

#ifdef UAD_HAVE_CONST_DEVNODE
#define UAD_DEVNODE_CONST const
#else
#define UAD_DEVNODE_CONST
#endif

#ifndef UAD_HAVE_CORES_PER_PACKAGE
static inline unsigned int topology_num_cores_per_package(void)
{
	return boot_cpu_data.x86_max_cores;
}
#endif

#ifndef UAD_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

/* What an active context's own clock shows when local_clock() shows @now. */
static inline u64 uad_perf_context_time(const struct perf_event_context *context, u64 now)
{
#ifdef UAD_HAVE_PERF_TIME_CTX
	return context->time.time + now - context->time.stamp;
#else
	return context->time + now - context->timestamp;
#endif
}

#ifndef UAD_HAVE_RDMSRQ_SAFE
#define rdmsrq_safe rdmsrl_safe
#define wrmsrq_safe wrmsrl_safe
#endif

#ifndef UAD_HAVE_VM_FLAGS_CLEAR
static inline void vm_flags_clear(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags &= ~flags;
}

static inline void vm_flags_set(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags |= flags;
}
#endif

#endif
