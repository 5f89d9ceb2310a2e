/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_TOPOLOGY_H
#define UAD_TOPOLOGY_H

#include <linux/cpumask.h>
#include <linux/percpu.h>

#include "uapi/uncore_adapt.h"

#define UAD_DEVICE_ALL UAD_DEVICE_SELF

/*
 * The CPUs that our hotplug callbacks have seen come and not go. It, and every
 * answer below, is stable under cpus_read_lock(). Without the lock, an answer
 * was true a moment ago.
 */
extern struct cpumask uad_cpus;
DECLARE_PER_CPU(u32, uad_cpu_node);

/* These two return whether @cpu is the only one of its node. */
bool uad_topology_add(unsigned int cpu);
bool uad_topology_remove(unsigned int cpu);

const struct cpumask *uad_node_cpus(u32 node);
u32 uad_cpu_core(unsigned int cpu);

u32 uad_device_count(void);
u32 uad_device_cpu(u32 device);
void uad_device_name(u32 device, char name[UAD_NAME_SIZE]);

static inline bool uad_device_has_cpu(u32 device, unsigned int cpu)
{
	return device == UAD_DEVICE_CPU(cpu) ||
	       device == UAD_DEVICE_NODE(per_cpu(uad_cpu_node, cpu));
}

static inline u32 uad_device_node(u32 device)
{
	const u32 number = UAD_DEVICE_NUMBER_OF(device);

	return UAD_DEVICE_IS_CPU(device) ? per_cpu(uad_cpu_node, number) : number;
}

/* The same for every device that reaches one register of @scope. */
static inline u32 uad_device_owner(u32 device, enum uad_scope scope)
{
	if (scope == UAD_SCOPE_NODE)
		return UAD_DEVICE_NODE(uad_device_node(device));
	return scope == UAD_SCOPE_CORE ?
		       UAD_DEVICE_CPU(uad_cpu_core(UAD_DEVICE_NUMBER_OF(device))) :
		       device;
}

static inline bool uad_device_reaches(u32 device, enum uad_scope scope)
{
	return UAD_DEVICE_IS_CPU(device) || scope == UAD_SCOPE_NODE;
}

int uad_topology_init(void);
void uad_topology_exit(void);

#endif
