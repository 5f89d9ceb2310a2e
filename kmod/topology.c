// SPDX-License-Identifier: GPL-2.0-only
/* Which CPUs each device stands for. */
#include <linux/nospec.h>
#include <linux/slab.h>
#include <linux/topology.h>
#include <asm/processor.h>

#include "topology.h"

struct cpumask uad_cpus;
DEFINE_PER_CPU(u32, uad_cpu_node) = UAD_NO_CPU;

/* By node; logical die and package ids are below the number of possible CPUs. */
static u32 *first_cpu;
static void *node_masks;

/* The CPU that stood for each one's core when it was first seen. */
static DEFINE_PER_CPU(u32, cpu_core) = UAD_NO_CPU;

static struct cpumask *node_mask(u32 node)
{
	return node_masks + node * cpumask_size();
}

/* Those that have ever been online, so that what a grant covers does not change with hotplug. */
const struct cpumask *uad_node_cpus(u32 node)
{
	return node < nr_cpu_ids ? node_mask(node) : cpu_possible_mask;
}

/* The same for the threads of one core, and for good. */
u32 uad_cpu_core(unsigned int cpu)
{
	return per_cpu(cpu_core, cpu);
}

static void find_core(unsigned int cpu)
{
	unsigned int sibling;

	for_each_cpu(sibling, topology_sibling_cpumask(cpu))
		if (uad_cpu_core(cpu) == UAD_NO_CPU)
			per_cpu(cpu_core, cpu) = uad_cpu_core(sibling);
	if (uad_cpu_core(cpu) == UAD_NO_CPU)
		per_cpu(cpu_core, cpu) = cpu;
}

static void find_first_cpu(u32 node)
{
	unsigned int cpu;

	for_each_cpu(cpu, &uad_cpus) {
		if (per_cpu(uad_cpu_node, cpu) == node) {
			WRITE_ONCE(first_cpu[node], cpu);
			return;
		}
	}
	WRITE_ONCE(first_cpu[node], UAD_NO_CPU);
}

bool uad_topology_add(unsigned int cpu)
{
	/* Each Intel die has its own uncore and RAPL; AMD's dies share the package's. */
	const u32 node = boot_cpu_data.x86_vendor == X86_VENDOR_INTEL ?
				 topology_logical_die_id(cpu) :
				 topology_logical_package_id(cpu);
	bool alone;

	find_core(cpu);
	cpumask_set_cpu(cpu, &uad_cpus);
	if (node >= nr_cpu_ids)
		return false;
	per_cpu(uad_cpu_node, cpu) = node;
	cpumask_set_cpu(cpu, node_mask(node));
	alone = first_cpu[node] == UAD_NO_CPU;
	WRITE_ONCE(first_cpu[node], min(first_cpu[node], cpu));
	return alone;
}

bool uad_topology_remove(unsigned int cpu)
{
	const u32 node = per_cpu(uad_cpu_node, cpu);

	cpumask_clear_cpu(cpu, &uad_cpus);
	if (node == UAD_NO_CPU)
		return false;
	find_first_cpu(node);
	return first_cpu[node] == UAD_NO_CPU;
}

/* Device ids, which are also the minor numbers, are below this. */
u32 uad_device_count(void)
{
	return UAD_DEVICE_CPU(nr_cpu_ids);
}

/* A CPU that can reach @device, or UAD_NO_CPU. */
u32 uad_device_cpu(u32 device)
{
	u32 number = UAD_DEVICE_NUMBER_OF(device);

	if (device == UAD_DEVICE_ALL || device >= uad_device_count())
		return UAD_NO_CPU;
	number = array_index_nospec(number, nr_cpu_ids);
	if (UAD_DEVICE_IS_CPU(device))
		return cpumask_test_cpu(number, &uad_cpus) ? number : UAD_NO_CPU;
	return READ_ONCE(first_cpu[number]);
}

void uad_device_name(u32 device, char name[UAD_NAME_SIZE])
{
	if (device == UAD_DEVICE_ALL)
		strscpy(name, "all", UAD_NAME_SIZE);
	else
		snprintf(name, UAD_NAME_SIZE, "%s%u", UAD_DEVICE_IS_CPU(device) ? "cpu" : "node",
			 UAD_DEVICE_NUMBER_OF(device));
}

int __init uad_topology_init(void)
{
	first_cpu = kmalloc_array(nr_cpu_ids, sizeof(*first_cpu), GFP_KERNEL);
	node_masks = kvcalloc(nr_cpu_ids, cpumask_size(), GFP_KERNEL);
	if (!first_cpu || !node_masks) {
		uad_topology_exit();
		return -ENOMEM;
	}
	memset32(first_cpu, UAD_NO_CPU, nr_cpu_ids);
	return 0;
}

void uad_topology_exit(void)
{
	kvfree(node_masks);
	kfree(first_cpu);
}
