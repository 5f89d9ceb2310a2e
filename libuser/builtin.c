// SPDX-License-Identifier: BSD-3-Clause
/* The named events, and their formulas on each chip. compile.c has the language. */
#include "catalog.h"

const struct metric builtin_metrics[] = {
	{ "power.package", "W", "Power of the package", PER_SOURCE, true },
	{ "power.dram", "W", "Power of the package's memory", PER_SOURCE, true },
	{ "power.core", "W", "Power of the cores" },
	{ "power.psys", "W", "Power of the whole platform", PER_MACHINE },
	{ "energy.package", "J", "Energy used by the package" },
	{ "energy.dram", "J", "Energy used by the package's memory" },
	{ "energy.core", "J", "Energy used by the cores" },
	{ "energy.psys", "J", "Energy used by the whole platform", PER_MACHINE },
	{ "mem.read", "B/s", "Memory reads, over all channels", PER_SOURCE, true },
	{ "mem.write", "B/s", "Memory writes, over all channels", PER_SOURCE, true },
	{ "mem.total", "B/s", "Memory reads and writes" },
	{ "freq.busy", "Hz", "Mean clock frequency while not idle", PER_SOURCE, true },
	{ "cstate.c1", "%", "Time the core spent in C1" },
	{ "cstate.c3", "%", "Time the core spent in C3" },
	{ "cstate.c6", "%", "Time the core spent in C6", PER_SOURCE, true },
	{ "cstate.c7", "%", "Time the core spent in C7" },
	{ "cstate.pc2", "%", "Time the package spent in PC2" },
	{ "cstate.pc3", "%", "Time the package spent in PC3" },
	{ "cstate.pc6", "%", "Time the package spent in PC6" },
	{ "cstate.pc7", "%", "Time the package spent in PC7" },
	{ "temp.core", "degC", "Temperature of the core" },
	{ "temp.package", "degC", "Temperature of the package", PER_SOURCE, true },
	{ "aperf", "count", "Cycles at the actual frequency, while not idle" },
	{ "mperf", "count", "Cycles at the base frequency, while not idle" },
};

const size_t builtin_metric_count = ARRAY_SIZE(builtin_metrics);

const struct definition builtin_definitions[] = {
	{ "rapl_unit", ANY_CHIP, "2 ^ -once{msr:RAPL_POWER_UNIT:12:8}" },
	{ "dram_unit",
	  HASWELL_EP | BROADWELL_EP | BROADWELL_DE | KNIGHTS_LANDING | SKYLAKE_SP | ICE_LAKE_SP,
	  "2 ^ -16" },
	{ "dram_unit", ANY_CHIP, "rapl_unit" },
	{ "psys_unit", SAPPHIRE_RAPIDS, "1" },
	{ "psys_unit", ANY_CHIP, "rapl_unit" },

	{ "energy.package", ANY_CHIP, "{msr:PKG_ENERGY_STATUS} * rapl_unit" },
	{ "energy.dram", ANY_CHIP, "{msr:DRAM_ENERGY_STATUS} * dram_unit" },
	{ "energy.core", ANY_CHIP, "{msr:PP0_ENERGY_STATUS} * rapl_unit" },
	{ "energy.core", ANY_CHIP, "{msr:CORE_ENERGY_STATUS} * rapl_unit" },
	{ "energy.psys", ANY_CHIP, "{msr:PLATFORM_ENERGY_STATUS} * psys_unit" },
	{ "power.package", ANY_CHIP, "energy.package / seconds" },
	{ "power.dram", ANY_CHIP, "energy.dram / seconds" },
	{ "power.core", ANY_CHIP, "energy.core / seconds" },
	{ "power.psys", ANY_CHIP, "energy.psys / seconds" },

	{ "mem.read", HASWELL_EP | BROADWELL_EP | BROADWELL_DE | SKYLAKE_SP,
	  "64 * {uncore_imc/config=0x0304/} / seconds" },
	{ "mem.write", HASWELL_EP | BROADWELL_EP | BROADWELL_DE | SKYLAKE_SP,
	  "64 * {uncore_imc/config=0x0c04/} / seconds" },
	{ "mem.total", ANY_CHIP, "mem.read + mem.write" },

	{ "aperf", ANY_CHIP, "{msr:APERF}" },
	{ "mperf", ANY_CHIP, "{msr:MPERF}" },
	{ "freq.busy", ANY_CHIP, "tsc_hz * aperf / mperf" },

	{ "cstate.c1", ANY_CHIP, "100 * {msr:CORE_C1_RESIDENCY} / {msr:TSC}" },
	{ "cstate.c3", ANY_CHIP, "100 * {msr:CORE_C3_RESIDENCY} / {msr:TSC}" },
	{ "cstate.c6", ANY_CHIP, "100 * {msr:CORE_C6_RESIDENCY} / {msr:TSC}" },
	{ "cstate.c7", ANY_CHIP, "100 * {msr:CORE_C7_RESIDENCY} / {msr:TSC}" },
	{ "cstate.pc2", ANY_CHIP, "100 * {msr:PKG_C2_RESIDENCY} / {msr:TSC}" },
	{ "cstate.pc3", ANY_CHIP, "100 * {msr:PKG_C3_RESIDENCY} / {msr:TSC}" },
	{ "cstate.pc6", ANY_CHIP, "100 * {msr:PKG_C6_RESIDENCY} / {msr:TSC}" },
	{ "cstate.pc7", ANY_CHIP, "100 * {msr:PKG_C7_RESIDENCY} / {msr:TSC}" },

	/* The sensors count down from TjMax. Dividing by the valid bit makes a stale one invalid. */
	{ "tjmax", ANY_CHIP, "once{msr:TEMPERATURE_TARGET:23:16}" },
	{ "temp.core", ANY_CHIP, "tjmax - {msr:THERM_STATUS:22:16} / {msr:THERM_STATUS:31:31}" },
	{ "temp.package", ANY_CHIP, "tjmax - {msr:PACKAGE_THERM_STATUS:22:16}" },
};

const size_t builtin_definition_count = ARRAY_SIZE(builtin_definitions);
