// SPDX-License-Identifier: GPL-2.0-only
/* Which CPUs share what. Taken once, since the chip does not change when a CPU goes offline. */
#include <linux/percpu.h>
#include <linux/topology.h>

#include "sim.h"

struct place {
	unsigned int node, owners[SIM_SCOPES];
};

static DEFINE_PER_CPU(struct place, places);
unsigned int sim_nodes;

void sim_topology_init(void)
{
	unsigned int cpu;

	for_each_present_cpu(cpu) {
		const struct cpumask *node =
			sim_chip->amd ? topology_core_cpumask(cpu) : topology_die_cpumask(cpu);
		const unsigned int first = cpumask_first(node), half = cpumask_weight(node) / 2;
		struct place *place = per_cpu_ptr(&places, cpu);

		place->node = first == cpu ? sim_nodes++ : sim_node(first);
		place->owners[SIM_CPU] = cpu;
		place->owners[SIM_CORE] = cpumask_first(topology_sibling_cpumask(cpu));
		/* Our AMD machines have two in each package. */
		place->owners[SIM_CCX] = cpu < first + half ? first : first + half;
		place->owners[SIM_NODE] = first;
	}
}

unsigned int sim_owner(unsigned int cpu, enum sim_scope scope)
{
	return per_cpu(places, cpu).owners[scope];
}

unsigned int sim_node(unsigned int cpu)
{
	return per_cpu(places, cpu).node;
}

/* Whether any of the CPUs shares what this owner keeps. */
bool sim_selects(const struct cpumask *cpus, unsigned int owner, enum sim_scope scope)
{
	unsigned int cpu;

	for_each_cpu(cpu, cpus)
		if (sim_owner(cpu, scope) == owner)
			return true;
	return false;
}

/* Whether the CPUs include all that share it. */
bool sim_covers(const struct cpumask *cpus, unsigned int owner, enum sim_scope scope)
{
	unsigned int cpu;

	for_each_present_cpu(cpu)
		if (sim_owner(cpu, scope) == owner && !cpumask_test_cpu(cpu, cpus))
			return false;
	return true;
}

/* Valid until the next call. Commands run one at a time, and accesses do not come here. */
const struct cpumask *sim_owners(const struct cpumask *cpus, enum sim_scope scope)
{
	static struct cpumask owners;
	unsigned int cpu;

	cpumask_clear(&owners);
	for_each_cpu(cpu, cpus)
		cpumask_set_cpu(sim_owner(cpu, scope), &owners);
	return &owners;
}
