// SPDX-License-Identifier: GPL-2.0-only
/* What the chip is doing, in physical units. */
#include <linux/math64.h>
#include <linux/percpu.h>
#include <linux/string.h>
#include <asm/tsc.h>

#include "sim.h"

#define MILLION(n) ((n) * 1000000ULL * SIM_ONE)
#define WHOLE(n)   ((n) * SIM_ONE)

static const struct {
	const char *name;
	enum sim_scope scope;
	u64 initial;
	bool spread; /* shared out over the boxes, where a clock reaches each in full */
} quantities[Q_COUNT] = {
	[Q_POWER_PACKAGE] = { "power.package", SIM_NODE, WHOLE(100) },
	[Q_POWER_DRAM] = { "power.dram", SIM_NODE, WHOLE(20) },
	[Q_POWER_CORE] = { "power.core", SIM_NODE, WHOLE(60) },
	[Q_POWER_PSYS] = { "power.psys", SIM_MACHINE, WHOLE(400) },
	[Q_MEM_READ] = { "mem.read", SIM_NODE, MILLION(10000), true },
	[Q_MEM_WRITE] = { "mem.write", SIM_NODE, MILLION(5000), true },
	[Q_HBM_READ] = { "hbm.read", SIM_NODE, MILLION(80000), true },
	[Q_HBM_WRITE] = { "hbm.write", SIM_NODE, MILLION(40000), true },
	[Q_LINK_TX] = { "link.tx", SIM_NODE, MILLION(2000), true },
	[Q_L3_ACCESS] = { "l3.access", SIM_NODE, MILLION(200), true },
	[Q_L3_MISS] = { "l3.miss", SIM_NODE, MILLION(50), true },
	[Q_THROTTLE_PACKAGE] = { "throttle.package", SIM_NODE, WHOLE(2) },
	[Q_THROTTLE_DRAM] = { "throttle.dram", SIM_NODE, WHOLE(1) },
	[Q_PC2] = { "cstate.pc2", SIM_NODE, WHOLE(4) },
	[Q_PC3] = { "cstate.pc3", SIM_NODE, WHOLE(3) },
	[Q_PC6] = { "cstate.pc6", SIM_NODE, WHOLE(10) },
	[Q_PC7] = { "cstate.pc7", SIM_NODE, WHOLE(1) },
	[Q_FREQ_UNCORE] = { "freq.uncore", SIM_NODE, MILLION(2400) },
	[Q_FREQ_PCU] = { "freq.pcu", SIM_NODE, MILLION(800) },
	[Q_FREQ_DRAM] = { "freq.dram", SIM_NODE, MILLION(1200) },
	[Q_TEMP_PACKAGE] = { "temp.package", SIM_NODE, WHOLE(60) },
	[Q_TEMP_CORE] = { "temp.core", SIM_CORE, WHOLE(55) },
	[Q_C1] = { "cstate.c1", SIM_CORE, WHOLE(8) },
	[Q_C3] = { "cstate.c3", SIM_CORE, WHOLE(5) },
	[Q_C6] = { "cstate.c6", SIM_CORE, WHOLE(30) },
	[Q_C7] = { "cstate.c7", SIM_CORE, WHOLE(2) },
	[Q_BUSY] = { "busy", SIM_CPU, WHOLE(50) },
	[Q_FREQ_BUSY] = { "freq.busy", SIM_CPU, MILLION(3000) },
	[Q_IPC] = { "ipc", SIM_CPU, WHOLE(3) / 2 },
	[Q_FLOPS_DP] = { "flops.dp", SIM_CPU, MILLION(4000), true },
	[Q_FLOPS_SP] = { "flops.sp", SIM_CPU, MILLION(1000), true },
	[Q_L3_HIT] = { "l3.hit", .spread = true },
	[Q_FREQ_BASE] = { "freq.base" },
	[Q_APERF] = { "aperf" },
	[Q_MPERF] = { "mperf" },
	[Q_CYCLES] = { "cycles" },
	[Q_INSTRUCTIONS] = { "instructions" },
};

static DEFINE_PER_CPU(u64[Q_DERIVED], values);

/* AMD meters each core, and Intel all of them together. */
static bool is_one_cores_power(enum sim_quantity quantity)
{
	return quantity == Q_POWER_CORE && sim_chip->amd;
}

static enum sim_scope scope_of(enum sim_quantity quantity)
{
	return is_one_cores_power(quantity) ? SIM_CORE : quantities[quantity].scope;
}

static u64 unit_divisor(struct sim_unit unit)
{
	return unit.per ?: tsc_khz * 1000ULL;
}

int sim_quantity_find(const char *name)
{
	for (int i = Q_NONE + 1; i < Q_COUNT; i++)
		if (!strcmp(quantities[i].name, name))
			return i;
	return -ENOENT;
}

bool sim_quantity_is_spread(enum sim_quantity quantity)
{
	return quantities[quantity].spread;
}

static u64 product(unsigned int cpu, enum sim_quantity a, enum sim_quantity b, u64 divisor)
{
	return mul_u64_u64_div_u64(sim_quantity_get(cpu, a), sim_quantity_get(cpu, b),
				   WHOLE(divisor));
}

u64 sim_quantity_get(unsigned int cpu, enum sim_quantity quantity)
{
	u64 accesses;

	switch (quantity) {
	case Q_L3_HIT:
		accesses = sim_quantity_get(cpu, Q_L3_ACCESS);
		return accesses - min(accesses, sim_quantity_get(cpu, Q_L3_MISS));
	case Q_FREQ_BASE:
		return WHOLE(tsc_khz * 1000ULL);
	case Q_APERF:
	case Q_CYCLES:
		return product(cpu, Q_FREQ_BUSY, Q_BUSY, 100);
	case Q_MPERF:
		return product(cpu, Q_FREQ_BASE, Q_BUSY, 100);
	case Q_INSTRUCTIONS:
		return product(cpu, Q_CYCLES, Q_IPC, 1);
	default:
		return per_cpu(values, sim_owner(cpu, scope_of(quantity)))[quantity];
	}
}

u64 sim_quantity_rate(unsigned int cpu, enum sim_quantity quantity, struct sim_unit unit)
{
	const u64 value = sim_quantity_get(cpu, quantity), divisor = unit_divisor(unit);

	/* The division would trap if its result did not fit. */
	if (value / unit.amount >= U64_MAX / divisor)
		return U64_MAX;
	return mul_u64_u64_div_u64(value, divisor, unit.amount);
}

int sim_quantity_set(const struct cpumask *cpus, enum sim_quantity quantity, u64 value)
{
	unsigned int cpu;

	if (quantity >= Q_DERIVED)
		return -EPERM;
	/* These are factors of other quantities, which must not overflow. */
	if ((quantity == Q_BUSY || quantity == Q_IPC) && value > WHOLE(100))
		return -ERANGE;
	if (quantity == Q_FREQ_BUSY && value > MILLION(100000))
		return -ERANGE;
	for_each_cpu(cpu, cpus)
		per_cpu(values, sim_owner(cpu, scope_of(quantity)))[quantity] = value;
	return 0;
}

/* All counters of one quantity have units with the same divisor. */
void sim_quantity_add(struct sim_fraction *total, u64 count, struct sim_unit unit)
{
	total->numerator += count * unit.amount;
	total->denominator = unit_divisor(unit);
}

void sim_quantity_reset(void)
{
	for (int i = Q_NONE + 1; i < Q_DERIVED; i++)
		sim_quantity_set(cpu_present_mask, i,
				 is_one_cores_power(i) ? WHOLE(5) : quantities[i].initial);
}
