// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which registers each CPU model has. The rows agree with turbostat and with
 * perf's rapl and cstate drivers; where those differ, a row has what both list.
 */
#include <linux/bits.h>
#include <linux/bsearch.h>
#include <linux/cache.h>
#include <linux/sort.h>
#include <asm/cpufeature.h>
#include <asm/processor.h>

#include "box_chips.h"
#include "chips.h"

enum feature {
	/* Announced by CPUID. */
	TSC = BIT(0),
	APERF_MPERF = BIT(1),
	CORE_THERMAL = BIT(2),
	PACKAGE_THERMAL = BIT(3),
	AMD_RAPL = BIT(4),
	AMD_BOOST = BIT(5),
	AMD_PREFETCHERS = BIT(6),
	/* Known only by the model number. */
	RATIOS = BIT(7),
	UNCORE_RATIOS = BIT(8),
	RAPL_PACKAGE = BIT(9),
	RAPL_CORES = BIT(10),
	RAPL_DRAM = BIT(11),
	RAPL_DRAM_LIMITS = BIT(12),
	RAPL_PLATFORM = BIT(13),
	PACKAGE_THROTTLE = BIT(14),
	DRAM_THROTTLE = BIT(15),
	C1 = BIT(16),
	C3 = BIT(17),
	C6 = BIT(18),
	C6_KNL = BIT(19),
	C7 = BIT(20),
	PC2 = BIT(21),
	PC3 = BIT(22),
	PC6 = BIT(23),
	PC7 = BIT(24),
	PC8 = BIT(25),
	PC9 = BIT(26),
	PC10 = BIT(27),
	ENERGY_BIAS = BIT(28),
	CORE_PREFETCHERS = BIT(29),
	TILE_PREFETCHERS = BIT(30), /* some cores share an L2 */

	INTEL_BASE = RATIOS | RAPL_PACKAGE | PC2 | PC6,
	MEMORY = RAPL_DRAM | PACKAGE_THROTTLE | DRAM_THROTTLE,
	TILED_SERVER = INTEL_BASE | MEMORY | RAPL_DRAM_LIMITS | TILE_PREFETCHERS,
	SERVER = INTEL_BASE | MEMORY | RAPL_DRAM_LIMITS | ENERGY_BIAS | CORE_PREFETCHERS,
	SNB_IDLE = C3 | C6 | C7 | PC3 | PC7,
	DEEP_IDLE = PC8 | PC9 | PC10,
	CLIENT = INTEL_BASE | RAPL_CORES | ENERGY_BIAS | C6 | C7 | PC3,
	SNB_CLIENT = CLIENT | CORE_PREFETCHERS | SNB_IDLE,
	NEW_CLIENT = CLIENT | CORE_PREFETCHERS | MEMORY | RAPL_PLATFORM,
	HYBRID = CLIENT | TILE_PREFETCHERS | MEMORY | RAPL_PLATFORM | C1 | PC10,
};

struct chip {
	u32 features;
	u8 models[8]; /* of Intel's family 6 */
};

static const struct chip chips[] __initconst = {
	/* Sandy and Ivy Bridge-EP */
	{ SERVER | RAPL_CORES | SNB_IDLE, { 0x2d, 0x3e } },
	/* Haswell-EP */
	{ SERVER | UNCORE_RATIOS | SNB_IDLE, { 0x3f } },
	/* Broadwell-EP and -DE */
	{ SERVER | UNCORE_RATIOS | C3 | C6 | PC3, { 0x4f, 0x56 } },
	/* Knights Landing and Mill */
	{ TILED_SERVER | C6_KNL | PC3, { 0x57, 0x85 } },
	/* Skylake, Cascade and Cooper Lake-SP */
	{ SERVER | UNCORE_RATIOS | C6, { 0x55 } },
	/* Ice Lake-SP and -D */
	{ SERVER | UNCORE_RATIOS | C1 | C6, { 0x6a, 0x6c } },
	/* Sapphire and Emerald Rapids */
	{ SERVER | UNCORE_RATIOS | RAPL_PLATFORM | C1 | C6, { 0x8f, 0xcf } },
	/* Granite Rapids, Sierra Forest: the uncore's ratios are in TPMI */
	{ SERVER | C1 | C6, { 0xad, 0xae } },
	{ TILED_SERVER | ENERGY_BIAS | C1 | C6, { 0xaf } },
	/* Sandy Bridge to Broadwell clients */
	{ SNB_CLIENT, { 0x2a, 0x3a, 0x3c, 0x3d, 0x46, 0x47 } },
	{ SNB_CLIENT | DEEP_IDLE, { 0x45 } },
	/* Skylake to Comet Lake clients */
	{ NEW_CLIENT | C3 | PC7, { 0x4e, 0x5e } },
	{ NEW_CLIENT | C3 | PC7 | DEEP_IDLE, { 0x8e, 0x9e, 0xa5, 0xa6 } },
	/* Ice, Tiger and Rocket Lake clients */
	{ NEW_CLIENT | PC7 | DEEP_IDLE, { 0x7d, 0x7e, 0x8c, 0x8d, 0xa7 } },
	/* Alder, Raptor and Meteor Lake */
	{ HYBRID | PC8, { 0x97, 0x9a, 0xbe, 0xb7, 0xba, 0xbf, 0xaa, 0xac } },
	/* Arrow Lake */
	{ HYBRID, { 0xb5, 0xc5, 0xc6 } },
	/* Lunar Lake */
	{ HYBRID & ~PC3, { 0xbd } },
};

#define GAUGE	0
#define COUNTER UAD_REGISTER_COUNTER
#define ENERGY	(UAD_REGISTER_COUNTER | UAD_REGISTER_ENERGY)
#define WIDE	UAD_REGISTER_WIDE
#define THREAD	UAD_SCOPE_THREAD
#define CORE	UAD_SCOPE_CORE
#define NODE	UAD_SCOPE_NODE

struct known_register {
	u32 feature;
	struct uad_register info;
};

/* By rising address. Registers that mean the same on two chips have one name. */
static const struct known_register known[] __initconst = {
	{ TSC, { 0x10, COUNTER | UAD_REGISTER_CLOCK, THREAD, 64, "TSC" } },
	{ RATIOS, { 0xce, GAUGE, NODE, 64, "PLATFORM_INFO" } },
	{ APERF_MPERF, { 0xe7, COUNTER, THREAD, 64, "MPERF" } },
	{ APERF_MPERF, { 0xe8, COUNTER, THREAD, 64, "APERF" } },
	{ RATIOS, { 0x198, GAUGE, CORE, 64, "PERF_STATUS" } },
	{ RATIOS, { 0x199, GAUGE, THREAD, 64, "PERF_CTL" } },
	{ CORE_THERMAL, { 0x19c, GAUGE, CORE, 64, "THERM_STATUS" } },
	{ RATIOS, { 0x1a0, WIDE, THREAD, 64, "MISC_ENABLE" } },
	{ CORE_THERMAL, { 0x1a2, GAUGE, NODE, 64, "TEMPERATURE_TARGET" } },
	{ CORE_PREFETCHERS, { 0x1a4, GAUGE, CORE, 64, "PREFETCH_CONTROL" } },
	{ TILE_PREFETCHERS, { 0x1a4, WIDE, THREAD, 64, "PREFETCH_CONTROL" } },
	{ RATIOS, { 0x1ad, GAUGE, NODE, 64, "TURBO_RATIO_LIMIT" } },
	{ ENERGY_BIAS, { 0x1b0, WIDE, THREAD, 64, "ENERGY_PERF_BIAS" } },
	{ PACKAGE_THERMAL, { 0x1b1, GAUGE, NODE, 64, "PACKAGE_THERM_STATUS" } },
	{ RATIOS, { 0x1fc, WIDE, THREAD, 64, "POWER_CTL" } },
	{ PC3, { 0x3f8, COUNTER, NODE, 64, "PKG_C3_RESIDENCY" } },
	{ PC6, { 0x3f9, COUNTER, NODE, 64, "PKG_C6_RESIDENCY" } },
	{ PC7, { 0x3fa, COUNTER, NODE, 64, "PKG_C7_RESIDENCY" } },
	{ C3, { 0x3fc, COUNTER, CORE, 64, "CORE_C3_RESIDENCY" } },
	{ C6, { 0x3fd, COUNTER, CORE, 64, "CORE_C6_RESIDENCY" } },
	{ C7, { 0x3fe, COUNTER, CORE, 64, "CORE_C7_RESIDENCY" } },
	{ C6_KNL, { 0x3ff, COUNTER, CORE, 64, "CORE_C6_RESIDENCY" } },
	{ RAPL_PACKAGE, { 0x606, GAUGE, NODE, 64, "RAPL_POWER_UNIT" } },
	{ PC2, { 0x60d, COUNTER, NODE, 64, "PKG_C2_RESIDENCY" } },
	{ RAPL_PACKAGE, { 0x610, GAUGE, NODE, 64, "PKG_POWER_LIMIT" } },
	{ RAPL_PACKAGE, { 0x611, ENERGY, NODE, 32, "PKG_ENERGY_STATUS" } },
	{ PACKAGE_THROTTLE, { 0x613, COUNTER, NODE, 32, "PKG_PERF_STATUS" } },
	{ RAPL_PACKAGE, { 0x614, GAUGE, NODE, 64, "PKG_POWER_INFO" } },
	{ RAPL_DRAM_LIMITS, { 0x618, GAUGE, NODE, 64, "DRAM_POWER_LIMIT" } },
	{ RAPL_DRAM, { 0x619, ENERGY, NODE, 32, "DRAM_ENERGY_STATUS" } },
	{ DRAM_THROTTLE, { 0x61b, COUNTER, NODE, 32, "DRAM_PERF_STATUS" } },
	{ RAPL_DRAM_LIMITS, { 0x61c, GAUGE, NODE, 64, "DRAM_POWER_INFO" } },
	{ UNCORE_RATIOS, { 0x620, GAUGE, NODE, 64, "UNCORE_RATIO_LIMIT" } },
	{ UNCORE_RATIOS, { 0x621, GAUGE, NODE, 64, "UNCORE_PERF_STATUS" } },
	{ PC8, { 0x630, COUNTER, NODE, 64, "PKG_C8_RESIDENCY" } },
	{ PC9, { 0x631, COUNTER, NODE, 64, "PKG_C9_RESIDENCY" } },
	{ PC10, { 0x632, COUNTER, NODE, 64, "PKG_C10_RESIDENCY" } },
	{ RAPL_CORES, { 0x639, ENERGY, NODE, 32, "PP0_ENERGY_STATUS" } },
	{ RAPL_PLATFORM, { 0x64d, ENERGY, NODE, 32, "PLATFORM_ENERGY_STATUS" } },
	{ C1, { 0x660, COUNTER, CORE, 64, "CORE_C1_RESIDENCY" } },
	{ AMD_PREFETCHERS, { 0xc0000108, GAUGE, CORE, 64, "PREFETCH_CONTROL" } },
	{ AMD_BOOST, { 0xc0010015, WIDE, THREAD, 64, "HWCR" } },
	{ AMD_RAPL, { 0xc0010299, GAUGE, NODE, 64, "RAPL_POWER_UNIT" } },
	{ AMD_RAPL, { 0xc001029a, ENERGY, CORE, 32, "CORE_ENERGY_STATUS" } },
	{ AMD_RAPL, { 0xc001029b, ENERGY, NODE, 32, "PKG_ENERGY_STATUS" } },
};

struct uad_register uad_registers[ARRAY_SIZE(known) + UAD_BOX_TYPES * UAD_ROLES] __ro_after_init;
unsigned int uad_register_count __ro_after_init;

static int compare_address(const void *address, const void *reg)
{
	const u64 a = *(const u64 *)address, b = ((const struct uad_register *)reg)->address;

	return a < b ? -1 : a > b;
}

const struct uad_register *uad_chip_find_register(u64 address)
{
	address = uad_in_every_box(address);
	return __inline_bsearch(&address, uad_registers, uad_register_count, sizeof(*uad_registers),
				compare_address);
}

static u32 __init announced_features(void)
{
	const bool intel = boot_cpu_data.x86_vendor == X86_VENDOR_INTEL;

	return TSC | (boot_cpu_has(X86_FEATURE_APERFMPERF) ? APERF_MPERF : 0) |
	       (intel && boot_cpu_has(X86_FEATURE_DTHERM) ? CORE_THERMAL : 0) |
	       (intel && boot_cpu_has(X86_FEATURE_PTS) ? PACKAGE_THERMAL : 0) |
	       (!intel && boot_cpu_has(X86_FEATURE_RAPL) ? AMD_RAPL : 0);
}

static u32 __init zen_features(const struct cpuinfo_x86 *cpu)
{
	/* Family 19h has both Zen 3 and Zen 4. */
	const bool is_zen3 =
		cpu->x86_model < 0x10 || (cpu->x86_model >= 0x20 && cpu->x86_model < 0x60);

	return AMD_BOOST |
	       (cpu->x86 > 0x19 || (cpu->x86 == 0x19 && !is_zen3) ? AMD_PREFETCHERS : 0);
}

static u32 __init model_features(void)
{
	const struct cpuinfo_x86 *cpu = &boot_cpu_data;

	if (cpu->x86_vendor == X86_VENDOR_AMD && cpu->x86 >= 0x17 && cpu->x86 <= 0x1a)
		return zen_features(cpu);
	if (cpu->x86_vendor != X86_VENDOR_INTEL || cpu->x86 != 6 || !cpu->x86_model)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(chips); i++)
		if (memchr(chips[i].models, cpu->x86_model, sizeof(chips[i].models)))
			return chips[i].features;
	return 0;
}

void __init uad_chip_init(void)
{
	const u32 features = announced_features() | model_features();

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (known[i].feature & features)
			uad_registers[uad_register_count++] = known[i].info;
	uad_box_chip_init();
	uad_register_count += uad_box_list_registers(uad_registers + uad_register_count);
	/* A register begins with its address. */
	sort(uad_registers, uad_register_count, sizeof(*uad_registers), compare_address, NULL);
}
