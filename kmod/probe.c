// SPDX-License-Identifier: GPL-2.0-only
/* Compiled once for each feature by Kbuild, and never linked. See compat.h. */
#include <linux/device.h>
#include <linux/hrtimer.h>
#include <linux/mm.h>
#include <asm/msr.h>

char *devnode(const struct device *dev, umode_t *mode);
void probe(void *object);

void probe(void *object)
{
#if defined(PROBE_CONST_DEVNODE)
	((struct class *)object)->devnode = devnode;
#elif defined(PROBE_HRTIMER_SETUP)
	hrtimer_setup(object, NULL, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
#elif defined(PROBE_RDMSRQ_SAFE)
	rdmsrq_safe(0, (u64 *)object);
#elif defined(PROBE_VM_FLAGS_CLEAR)
	vm_flags_clear(object, VM_MAYWRITE);
#endif
}
