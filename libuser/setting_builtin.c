// SPDX-License-Identifier: BSD-3-Clause
/*
 * The settings of each chip. The first row of a name that is for this chip, and whose register
 * the module knows here, holds. Documentation/tuning.md has each row's sources.
 */
#include "setting.h"

#define BIT(n)		(1ULL << (n))
#define BITS(high, low) (UINT64_MAX >> (63 - (high) + (low)) << (low))

#define ZEN_PREFETCH (ZEN_4 | ZEN_5)
#define ZEN	     (ZEN_2_EPYC | ZEN_2_OTHER | ZEN_3_EPYC | ZEN_3_OTHER | ZEN_PREFETCH)
/* Bit 1 of their efficient cores' prefetch control is reserved. */
#define WITH_ATOMS (SIERRA_FOREST | ALDER_LAKE | LUNAR_LAKE)
#define BIG_CORES  (~(ZEN | KNIGHTS_LANDING | WITH_ATOMS))
#define TPMI	   (GRANITE_RAPIDS | SIERRA_FOREST)

#define IN_TPMI                                                                         \
	"this chip has moved it from its MSR to TPMI; root can set it in /sys/devices/" \
	"system/cpu/intel_uncore_frequency"
#define IN_HSMP "AMD has it in the SMU's mailbox, not in an MSR; root can set it through /dev/hsmp"

static const struct setting_word enables[] = { { "on", UINT64_MAX }, { "off", 0 }, {} };
static const struct setting_word disables[] = { { "on", 0 }, { "off", UINT64_MAX }, {} };

/* As in Linux's power/energy_perf_bias. */
static const struct setting_word biases[] = { { "performance", 0 }, { "balance-performance", 4 },
					      { "normal", 6 },	    { "balance-power", 8 },
					      { "power", 15 },	    {} };

/* clang-format off */
#define UNCORE_MIN	"uncore.min", "Lowest frequency of the caches and their interconnect"
#define UNCORE_MAX	"uncore.max", "Highest frequency of the caches and their interconnect"
#define PACKAGE_LIMIT	"power_limit.package", "Cap on the package's mean power (RAPL's PL1)"
#define PREFETCH_ALL	"prefetch.all", "Every prefetcher that is listed here"
#define PREFETCH_L1	"prefetch.l1", "The L1 data cache's stream prefetcher"
#define PREFETCH_STRIDE	"prefetch.l1_stride", "The L1 prefetcher that follows each load's stride"
#define PREFETCH_L2	"prefetch.l2", "The L2 cache's stream prefetcher"
#define PREFETCH_PAIR	"prefetch.l2_adjacent", "The L2 prefetcher that fetches a neighbouring line"
#define TURBO		"turbo", "Whether cores may run above their base frequency"

#define RATIO(bits)	ANY_CHIP, "UNCORE_RATIO_LIMIT", bits, SCALE_STEP, "Hz", 100e6, 100e6
#define PACKAGE(bits)	~ZEN, "PKG_POWER_LIMIT", bits, .lock = BIT(63)
#define DRAM(bits)	~ZEN, "DRAM_POWER_LIMIT", bits, .lock = BIT(31)
#define WATTS(range)	.scale = SCALE_RAPL_POWER, .unit = "W", .range_name = range
#define WINDOW		.scale = SCALE_RAPL_WINDOW, .unit = "s"
#define PREFETCHER(chips, bits) chips, "PREFETCH_CONTROL", bits, .words = disables

const struct setting builtin_settings[] = {
	{ UNCORE_MIN, TPMI, .unit = "Hz", .problem = IN_TPMI },
	{ UNCORE_MIN, ZEN, .unit = "Hz", .problem = IN_HSMP },
	{ UNCORE_MIN, RATIO(BITS(14, 8)), .at_most = { "uncore.max", BITS(6, 0) } },
	{ UNCORE_MAX, TPMI, .unit = "Hz", .problem = IN_TPMI },
	{ UNCORE_MAX, ZEN, .unit = "Hz", .problem = IN_HSMP },
	{ UNCORE_MAX, RATIO(BITS(6, 0)), .at_least = { "uncore.min", BITS(14, 8) } },

	/* A package's limit has a second bit, without which it ends at the base frequency. */
	{ PACKAGE_LIMIT, ZEN, .unit = "W", .problem = IN_HSMP },
	{ PACKAGE_LIMIT, PACKAGE(BITS(14, 0)), WATTS("PKG_POWER_INFO"), .enable = BITS(16, 15) },
	{ "power_limit.package.window", "The time over which that mean is taken",
	  PACKAGE(BITS(23, 17)), WINDOW },
	{ "power_limit.burst", "Cap on the package's power in short bursts (RAPL's PL2)",
	  PACKAGE(BITS(46, 32)), WATTS("PKG_POWER_INFO"), .enable = BITS(48, 47) },
	{ "power_limit.burst.window", "The length of such a burst",
	  PACKAGE(BITS(55, 49)), WINDOW },
	{ "power_limit.dram", "Cap on the mean power of the package's memory",
	  DRAM(BITS(14, 0)), WATTS("DRAM_POWER_INFO"), .enable = BIT(15) },
	{ "power_limit.dram.window", "The time over which that mean is taken",
	  DRAM(BITS(23, 17)), WINDOW },

	{ PREFETCH_ALL, PREFETCHER(BIG_CORES, BITS(3, 0)) },
	{ PREFETCH_ALL, PREFETCHER(WITH_ATOMS, BITS(3, 2) | BIT(0)) },
	{ PREFETCH_ALL, PREFETCHER(KNIGHTS_LANDING, BITS(1, 0)) },
	{ PREFETCH_ALL, PREFETCHER(ZEN_PREFETCH, BIT(5) | BITS(3, 0)) },
	{ PREFETCH_L1, PREFETCHER(BIG_CORES | WITH_ATOMS, BIT(2)) },
	{ PREFETCH_L1, PREFETCHER(KNIGHTS_LANDING | ZEN_PREFETCH, BIT(0)) },
	{ PREFETCH_STRIDE, PREFETCHER(BIG_CORES | WITH_ATOMS, BIT(3)) },
	{ PREFETCH_STRIDE, PREFETCHER(ZEN_PREFETCH, BIT(1)) },
	{ "prefetch.l1_region", "The L1 prefetcher that learns patterns within a region",
	  PREFETCHER(ZEN_PREFETCH, BIT(2)) },
	{ PREFETCH_L2, PREFETCHER(BIG_CORES | WITH_ATOMS, BIT(0)) },
	{ PREFETCH_L2, PREFETCHER(KNIGHTS_LANDING, BIT(1)) },
	{ PREFETCH_L2, PREFETCHER(ZEN_PREFETCH, BIT(3)) },
	{ PREFETCH_PAIR, PREFETCHER(BIG_CORES, BIT(1)) },
	{ PREFETCH_PAIR, PREFETCHER(ZEN_PREFETCH, BIT(5)) },

	{ "energy_bias", "Whether the chip should favour speed (0) or saving energy (15)",
	  ~ZEN, "ENERGY_PERF_BIAS", BITS(3, 0), SCALE_COUNT, .words = biases },
	{ TURBO, ~ZEN, "MISC_ENABLE", BIT(38), .words = disables },
	{ TURBO, ANY_CHIP, "HWCR", BIT(25), .words = disables },
	{ "c1e", "Whether a request for C1 becomes one for C1E, which also lowers the frequency",
	  ~ZEN, "POWER_CTL", BIT(1), .words = enables },
};
/* clang-format on */

const size_t builtin_setting_count = ARRAY_SIZE(builtin_settings);
