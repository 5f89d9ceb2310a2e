// SPDX-License-Identifier: GPL-2.0-only
/* Compiled once for each feature by Kbuild, and never linked. See compat.h. */
#include <linux/device.h>
#include <linux/hrtimer.h>
#include <linux/mm.h>
#include <linux/perf_event.h>
#include <linux/topology.h>
#include <asm/msr.h>

static void __maybe_unused probe(void *object)
{
#if defined(PROBE_CONST_DEVNODE)
	((struct class *)object)->devnode = (char *(*)(const struct device *, umode_t *))object;
#elif defined(PROBE_CORES_PER_PACKAGE)
	*(unsigned int *)object = topology_num_cores_per_package();
#elif defined(PROBE_HRTIMER_SETUP)
	hrtimer_setup(object, NULL, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
#elif defined(PROBE_PERF_TIME_CTX)
	((struct perf_event_context *)object)->time.stamp = 0;
#elif defined(PROBE_RDMSRQ_SAFE)
	rdmsrq_safe(0, (u64 *)object);
#elif defined(PROBE_VM_FLAGS_CLEAR)
	vm_flags_clear(object, VM_MAYWRITE);
#endif
}
