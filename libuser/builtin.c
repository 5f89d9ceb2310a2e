// SPDX-License-Identifier: BSD-3-Clause
/*
 * The named events, and their formulas on each chip. parse.c has the language.
 * Encodings are those of perf's event files, and agree with LIKWID or Intel PCM;
 * Documentation/metrics.md says where those differ. A config is umask << 8 | event.
 */
#include "catalog.h"

#define DEFAULT .is_default = true

const struct metric builtin_metrics[] = {
	{ "power.package", "W", "Power of the package", DEFAULT },
	{ "power.dram", "W", "Power of the package's memory", DEFAULT },
	{ "power.core", "W", "Power of the cores" },
	{ "power.psys", "W", "Power of the whole platform", PER_MACHINE },
	{ "energy.package", "J", "Energy used by the package" },
	{ "energy.dram", "J", "Energy used by the package's memory" },
	{ "energy.core", "J", "Energy used by the cores" },
	{ "energy.psys", "J", "Energy used by the whole platform", PER_MACHINE },
	{ "mem.read", "B/s", "Memory reads, over all channels", DEFAULT },
	{ "mem.write", "B/s", "Memory writes, over all channels", DEFAULT },
	{ "mem.total", "B/s", "Memory reads and writes", DEFAULT },
	{ "hbm.read", "B/s", "HBM or MCDRAM reads; as a cache, also its look-ups", DEFAULT },
	{ "hbm.write", "B/s", "HBM or MCDRAM writes; as a cache, also its fills", DEFAULT },
	{ "hbm.total", "B/s", "HBM or MCDRAM reads and writes" },
	{ "link.tx", "B/s", "Data sent to other packages, over all QPI or UPI links" },
	{ "l3.access", "1/s", "Requests of the cores to the L3 cache", PER_NODE },
	{ "l3.miss", "1/s", "Requests of the cores that miss the L3 cache", PER_NODE },
	{ "throttle.package", "%", "Time a power limit slowed the package" },
	{ "throttle.dram", "%", "Time a power limit slowed the memory" },
	{ "freq.busy", "Hz", "Mean clock frequency while not idle", DEFAULT },
	{ "freq.uncore", "Hz", "Mean clock frequency of the ring or mesh", DEFAULT },
	{ "cstate.c1", "%", "Time the core spent in C1" },
	{ "cstate.c3", "%", "Time the core spent in C3" },
	{ "cstate.c6", "%", "Time the core spent in C6", DEFAULT },
	{ "cstate.c7", "%", "Time the core spent in C7" },
	{ "cstate.pc2", "%", "Time the package spent in PC2" },
	{ "cstate.pc3", "%", "Time the package spent in PC3" },
	{ "cstate.pc6", "%", "Time the package spent in PC6" },
	{ "cstate.pc7", "%", "Time the package spent in PC7" },
	{ "temp.core", "degC", "Temperature of the core" },
	{ "temp.package", "degC", "Temperature of the package", DEFAULT },
	{ "ipc", "1", "Instructions for each cycle while not idle", DEFAULT },
	{ "flops.dp", "1/s", "Double-precision operations; a fused multiply-add is two" },
	{ "flops.sp", "1/s", "Single-precision operations; a fused multiply-add is two" },
	{ "flops.total", "1/s", "Operations in single and double precision" },
	{ "intensity", "1/B", "flops.total for each byte of mem.total", PER_NODE },
	{ "aperf", "count", "Cycles at the actual frequency, while not idle" },
	{ "mperf", "count", "Cycles at the base frequency, while not idle" },
};

const size_t builtin_metric_count = ARRAY_SIZE(builtin_metrics);

/* clang-format off */
#define ZEN_2_OR_3	(ZEN_2_EPYC | ZEN_2_OTHER | ZEN_3_EPYC | ZEN_3_OTHER)
#define ZEN		(ZEN_2_OR_3 | ZEN_4 | ZEN_5)
#define CLIENT		(SANDY_BRIDGE_CLIENT | HASWELL_CLIENT | SKYLAKE_CLIENT | ICE_LAKE_CLIENT | \
			 ALDER_LAKE | LUNAR_LAKE)
#define WITH_QPI	(SANDY_BRIDGE_EP | IVY_BRIDGE_EP | HASWELL_EP | BROADWELL_EP)
#define BIRCH_STREAM	(GRANITE_RAPIDS | SIERRA_FOREST)
#define WITH_UPI	(SKYLAKE_SP | ICE_LAKE_SP | SAPPHIRE_RAPIDS | BIRCH_STREAM)
#define FP_ARITH_256	(BROADWELL_EP | BROADWELL_DE | SKYLAKE_CLIENT)
#define FP_ARITH_512	(SKYLAKE_SP | ICE_LAKE_SP | SAPPHIRE_RAPIDS | GRANITE_RAPIDS | \
			 ICE_LAKE_CLIENT)
#define KNOWN_CHIP	(~OTHER_CHIP)

/* Linux's drivers also list counters that never count, so only a model in no table uses them. */
#define ENERGY(domain, reg, unit, event) \
	{ "energy." domain, ANY_CHIP, "{msr:" reg "} * " unit }, \
	{ "energy." domain, OTHER_CHIP, "{power/energy-" event "/}" }, \
	{ "energy." domain, KNOWN_CHIP, .reason = "this machine has no energy counter for it" }, \
	{ "power." domain, ANY_CHIP, "energy." domain " / seconds" }

#define RESIDENCY(state, reg, event) \
	{ "cstate." state, ANY_CHIP, "100 * {msr:" reg "_RESIDENCY} / {msr:TSC}" }, \
	{ "cstate." state, OTHER_CHIP, "100 * {cstate_" event "-residency/} / {msr:TSC}" }, \
	{ "cstate." state, KNOWN_CHIP, .reason = "this chip has no counter for that C-state" }

#define TRAFFIC(kind, chips, bytes, pmu, read, write) \
	{ kind ".read", chips, #bytes " * {" pmu "/config=" #read "/} / seconds" }, \
	{ kind ".write", chips, #bytes " * {" pmu "/config=" #write "/} / seconds" }

/* What the kernel's driver announces, with its own scale. */
#define NAMED_TRAFFIC(read, write) \
	{ "mem.read", OTHER_CHIP, "(" read ") / seconds" }, \
	{ "mem.write", OTHER_CHIP, "(" write ") / seconds" }

#define NO_TRAFFIC(kind, chips, why) \
	{ kind ".read", chips, .reason = why }, { kind ".write", chips, .reason = why }

#define NO_PRECISION(chips, why) \
	{ "flops.dp", chips, .reason = why }, { "flops.sp", chips, .reason = why }

#define NO_FLOPS(chips, why) NO_PRECISION(chips, why), { "flops.total", chips, .reason = why }

/* FP_ARITH_INST_RETIRED has a mask for each precision and width, and counts an FMA twice. */
#define FP_ARITH(pmu, mask) " flex{" pmu "/config=" #mask "c7/}"
#define DP_TO_256(pmu) FP_ARITH(pmu, 0x01) " + 2 *" FP_ARITH(pmu, 0x04) " + 4 *" FP_ARITH(pmu, 0x10)
#define SP_TO_256(pmu) FP_ARITH(pmu, 0x02) " + 4 *" FP_ARITH(pmu, 0x08) " + 8 *" FP_ARITH(pmu, 0x20)

/* Event 0x07 + 0x40 * channel, whose bit 8 is bit 32 of the config. */
#define ZEN_CHANNEL(config) "rotate{amd_df/config=" #config "/}"

#define NO_ZEN_SENSOR "AMD's sensors are not in registers; Linux's k10temp driver shows them"

const struct definition builtin_definitions[] = {
	/* Energy, and the time that its limits cost */
	{ "rapl_unit", ANY_CHIP, "2 ^ -once{msr:RAPL_POWER_UNIT:12:8}" },
	{ "dram_unit", HASWELL_EP | BROADWELL_EP | BROADWELL_DE | KNIGHTS_LANDING | SKYLAKE_SP |
		       ICE_LAKE_SP, "2 ^ -16" },
	{ "dram_unit", ANY_CHIP, "rapl_unit" },
	{ "psys_unit", SAPPHIRE_RAPIDS, "1" },
	{ "psys_unit", ANY_CHIP, "rapl_unit" },
	{ "energy.core", ANY_CHIP, "{msr:CORE_ENERGY_STATUS} * rapl_unit" },
	{ "energy.psys", BIRCH_STREAM, .reason = "sources disagree on this chip's unit for it" },
	ENERGY("package", "PKG_ENERGY_STATUS", "rapl_unit", "pkg"),
	ENERGY("dram", "DRAM_ENERGY_STATUS", "dram_unit", "ram"),
	ENERGY("core", "PP0_ENERGY_STATUS", "rapl_unit", "cores"),
	ENERGY("psys", "PLATFORM_ENERGY_STATUS", "psys_unit", "psys"),

	{ "rapl_time_unit", ANY_CHIP, "2 ^ -once{msr:RAPL_POWER_UNIT:19:16}" },
	{ "throttle.package", ANY_CHIP, "100 * {msr:PKG_PERF_STATUS} * rapl_time_unit / seconds" },
	/* The last factor is 1. It refuses a part that does not meter its memory. */
	{ "throttle.dram", ANY_CHIP,
	  "100 * {msr:DRAM_PERF_STATUS} * rapl_time_unit / seconds * once{msr:DRAM_ENERGY_STATUS:31:0} ^ 0" },
	{ "throttle.package", KNOWN_CHIP, .reason = "this chip does not count that time" },
	{ "throttle.dram", KNOWN_CHIP, .reason = "this chip does not count that time" },

	/* Memory: column accesses of each channel */
	TRAFFIC("mem", WITH_QPI | BROADWELL_DE | SKYLAKE_SP, 64, "uncore_imc", 0x0304, 0x0c04),
	TRAFFIC("mem", KNIGHTS_LANDING, 64, "uncore_imc", 0x0103, 0x0203),
	TRAFFIC("mem", ICE_LAKE_SP, 64, "uncore_imc", 0x0f04, 0x3004),
	TRAFFIC("mem", SAPPHIRE_RAPIDS, 64, "uncore_imc", 0xcf05, 0xf005),
	/* An event for each of two sub-channels. */
	{ "mem.read", BIRCH_STREAM,
	  "64 * ({uncore_imc/config=0xcf05/} + {uncore_imc/config=0xcf06/}) / seconds" },
	{ "mem.write", BIRCH_STREAM,
	  "64 * ({uncore_imc/config=0xf005/} + {uncore_imc/config=0xf006/}) / seconds" },
	TRAFFIC("mem", ZEN_4 | ZEN_5, 64, "amd_umc", 0x10a, 0x20a),
	NO_TRAFFIC("mem", ZEN_4 | ZEN_5,
		   "the kernel has no PMU amd_umc; it needs Linux 6.7, and modprobe amd-uncore"),
	NO_TRAFFIC("mem", ZEN_2_EPYC | ZEN_3_EPYC,
		   "Zen 2 and 3 count reads and writes together; use mem.total"),
	NO_TRAFFIC("mem", ZEN_2_OTHER | ZEN_3_OTHER,
		   "Zen 2 and 3 have documented memory events only on EPYC and Threadripper"),
	/* Clients have free-running counters, for which Linux has made up these codes. */
	TRAFFIC("mem", ICE_LAKE_CLIENT | ALDER_LAKE | LUNAR_LAKE, 64, "uncore_imc_free_running",
		0x20ff, 0x30ff),
	TRAFFIC("mem", CLIENT & ~(ALDER_LAKE | LUNAR_LAKE), 64, "uncore_imc", 0x01, 0x02),
	NAMED_TRAFFIC("{uncore_imc/cas_count_read/}", "{uncore_imc/cas_count_write/}"),
	NAMED_TRAFFIC("{uncore_imc/cas_count_read_sch0/} + {uncore_imc/cas_count_read_sch1/}",
		      "{uncore_imc/cas_count_write_sch0/} + {uncore_imc/cas_count_write_sch1/}"),
	NAMED_TRAFFIC("{uncore_imc_free_running/data_read/}",
		      "{uncore_imc_free_running/data_write/}"),
	TRAFFIC("mem", OTHER_CHIP, 64, "amd_umc", 0x10a, 0x20a),
	{ "mem.total", ZEN_2_EPYC | ZEN_3_EPYC, "64 * ("
	  ZEN_CHANNEL(0x3807) " + " ZEN_CHANNEL(0x3847) " + "
	  ZEN_CHANNEL(0x3887) " + " ZEN_CHANNEL(0x38c7) " + "
	  ZEN_CHANNEL(0x100003807) " + " ZEN_CHANNEL(0x100003847) " + "
	  ZEN_CHANNEL(0x100003887) " + " ZEN_CHANNEL(0x1000038c7) ") / seconds" },
	{ "mem.total", ANY_CHIP, "mem.read + mem.write" },

	TRAFFIC("hbm", KNIGHTS_LANDING, 64, "uncore_edc_eclk", 0x0101, 0x0102),
	TRAFFIC("hbm", SAPPHIRE_RAPIDS, 32, "uncore_hbm", 0xcf05, 0xf005),
	/* Older kernels know these boxes only by their number in the discovery table. */
	TRAFFIC("hbm", SAPPHIRE_RAPIDS, 32, "uncore_type_14", 0xcf05, 0xf005),
	NO_TRAFFIC("hbm", SAPPHIRE_RAPIDS, "only Xeon Max has HBM, and the kernel shows none here"),
	NO_TRAFFIC("hbm", KNOWN_CHIP & ~KNIGHTS_LANDING,
		   "this chip has no counters for HBM or MCDRAM"),
	{ "hbm.total", ANY_CHIP, "hbm.read + hbm.write" },

	/* Links: a cache line is 8 data flits of QPI, or 9 of UPI. */
	{ "link.tx", WITH_QPI, "8 * {uncore_qpi/config=0x0200/} / seconds" },
	{ "link.tx", WITH_UPI, "64 / 9 * {uncore_upi/config=0x0f02/} / seconds" },
	{ "link.tx", ZEN,
	  .reason = "AMD has no QPI or UPI, and sources disagree on its links' events" },
	{ "link.tx", CLIENT | BROADWELL_DE | KNIGHTS_LANDING,
	  .reason = "this chip has no link to another package" },

	/*
	 * Intel's L3 boxes have one filter for all counters, and their unfiltered
	 * events include write-backs and I/O. The cores' events are architectural.
	 */
	{ "l3.access", KNIGHTS_LANDING, .reason = "Xeon Phi has no L3 cache" },
	{ "l3.miss", KNIGHTS_LANDING, .reason = "Xeon Phi has no L3 cache" },
	{ "l3.access", ZEN, "{amd_l3/config=0xff04/} / seconds" },
	{ "l3.miss", ZEN, "{amd_l3/config=0x0104/} / seconds" },
	{ "l3.access", KNOWN_CHIP & ~ZEN, "flex{cpu/config=0x4f2e/} / seconds" },
	{ "l3.miss", KNOWN_CHIP & ~ZEN, "flex{cpu/config=0x412e/} / seconds" },

	/* Clocks. Xeon Phi's APERF and MPERF count once in 1024 cycles. */
	{ "aperf", KNIGHTS_LANDING, "1024 * {msr:APERF}" },
	{ "mperf", KNIGHTS_LANDING, "1024 * {msr:MPERF}" },
	{ "aperf", ANY_CHIP, "{msr:APERF}" },
	{ "mperf", ANY_CHIP, "{msr:MPERF}" },
	{ "freq.busy", ANY_CHIP, "tsc_hz * aperf / mperf" },
	/* All the boxes of a ring or mesh count the same clock, so each row names one. */
	{ "freq.uncore", WITH_QPI | BROADWELL_DE | KNIGHTS_LANDING | SKYLAKE_SP | ICE_LAKE_SP,
	  "{uncore_ubox/config=0xff/} / seconds" },
	/* The module cannot program a UBox, so without Linux's driver it takes a general counter. */
	{ "freq.uncore", HASWELL_EP | BROADWELL_EP, "{uncore_cbox_0/config=0x00/} / seconds" },
	{ "freq.uncore", KNIGHTS_LANDING | SKYLAKE_SP, "{uncore_cha_0/config=0x00/} / seconds" },
	{ "freq.uncore", SAPPHIRE_RAPIDS | BIRCH_STREAM, "{uncore_cha_0/config=0x01/} / seconds" },
	{ "freq.uncore", SANDY_BRIDGE_CLIENT | HASWELL_CLIENT | SKYLAKE_CLIENT,
	  "{uncore_cbox_0/config=0xff/} / seconds" },
	{ "freq.uncore", CLIENT, "{uncore_clock/config=0xff/} / seconds" },
	{ "freq.uncore", ZEN, .reason = "AMD documents no counter of its fabric's clock" },

	RESIDENCY("c1", "CORE_C1", "core/c1"),
	RESIDENCY("c3", "CORE_C3", "core/c3"),
	RESIDENCY("c6", "CORE_C6", "core/c6"),
	RESIDENCY("c7", "CORE_C7", "core/c7"),
	RESIDENCY("pc2", "PKG_C2", "pkg/c2"),
	RESIDENCY("pc3", "PKG_C3", "pkg/c3"),
	RESIDENCY("pc6", "PKG_C6", "pkg/c6"),
	RESIDENCY("pc7", "PKG_C7", "pkg/c7"),

	/* Sensors count down from TjMax. Dividing by the valid bit makes a stale one invalid. */
	{ "temp.core", ZEN, .reason = NO_ZEN_SENSOR },
	{ "temp.package", ZEN, .reason = NO_ZEN_SENSOR },
	{ "tjmax", ANY_CHIP, "once{msr:TEMPERATURE_TARGET:23:16}" },
	{ "temp.core", ANY_CHIP, "tjmax - {msr:THERM_STATUS:22:16} / {msr:THERM_STATUS:31:31}" },
	{ "temp.package", ANY_CHIP, "tjmax - {msr:PACKAGE_THERM_STATUS:22:16}" },

	/*
	 * 0xc0 is instructions on every Intel and AMD core. APERF stands for cycles,
	 * as in turbostat, since the NMI watchdog holds their fixed counter.
	 */
	{ "ipc", ANY_CHIP, "{cpu/config=0xc0/} / aperf" },
	{ "ipc", ANY_CHIP, "{cpu/config=0xc0/} / {cpu/cpu-cycles/}" },

	NO_FLOPS(SANDY_BRIDGE_EP | IVY_BRIDGE_EP | SANDY_BRIDGE_CLIENT,
		 "Sandy and Ivy Bridge count an operation again whenever it waits for data"),
	NO_FLOPS(HASWELL_EP | HASWELL_CLIENT, "Haswell has no event for floating-point operations"),
	NO_FLOPS(KNIGHTS_LANDING,
		 "Xeon Phi counts vector instructions, whatever their width, precision or kind"),
	{ "flops.dp", FP_ARITH_256, "(" DP_TO_256("cpu") ") / seconds" },
	{ "flops.sp", FP_ARITH_256, "(" SP_TO_256("cpu") ") / seconds" },
	/* Masks of one weight share a counter, so that this fits into four. */
	{ "flops.total", FP_ARITH_256, "(" FP_ARITH("cpu", 0x03) " + 2 *" FP_ARITH("cpu", 0x04)
	  " + 4 *" FP_ARITH("cpu", 0x18) " + 8 *" FP_ARITH("cpu", 0x20) ") / seconds" },
	{ "flops.dp", FP_ARITH_512,
	  "(" DP_TO_256("cpu") " + 8 *" FP_ARITH("cpu", 0x40) ") / seconds" },
	{ "flops.sp", FP_ARITH_512,
	  "(" SP_TO_256("cpu") " + 16 *" FP_ARITH("cpu", 0x80) ") / seconds" },
	{ "flops.dp", ALDER_LAKE, "(" DP_TO_256("cpu_core") ") / seconds" },
	{ "flops.sp", ALDER_LAKE, "(" SP_TO_256("cpu_core") ") / seconds" },
	{ "flops.dp", SIERRA_FOREST, "{cpu/config=0x01c8/} / seconds" },
	{ "flops.sp", SIERRA_FOREST, "{cpu/config=0x02c8/} / seconds" },
	NO_PRECISION(ZEN_2_OR_3 | ZEN_4,
		     "Zen 2 to 4 count both precisions together; use flops.total"),
	/* Scalar, then packed. */
	{ "flops.dp", ZEN_5, "(flex{cpu/config=0x8f03/} + flex{cpu/config=0xaf03/}) / seconds" },
	{ "flops.sp", ZEN_5, "(flex{cpu/config=0x4f03/} + flex{cpu/config=0x6f03/}) / seconds" },
	{ "flops.total", ZEN_2_OR_3 | ZEN_4, "{cpu/config=0x0f03/} / seconds" },
	{ "flops.total", ANY_CHIP, "flops.dp + flops.sp" },

	{ "intensity", ALDER_LAKE, .reason = "only the performance cores' operations are counted" },
	{ "intensity", ANY_CHIP, "flops.total / mem.total" },
};
/* clang-format on */

const size_t builtin_definition_count = ARRAY_SIZE(builtin_definitions);
