// SPDX-License-Identifier: GPL-2.0-only
/* The chips. Addresses and encodings are those of Linux's drivers and perf's event files. */
#include <linux/pci.h>
#include <linux/string.h>

#include "rows.h"

/* clang-format off */

/* Registers */

#define CONSTANT(address, constant)	{ address, MSR_CONSTANT, SIM_NODE, .value = constant }
#define SETTING(address, scope, start)	{ address, MSR_CONSTANT, scope, .value = start }
#define LIMIT(address, start, lock_bit) \
	{ address, MSR_CONSTANT, SIM_NODE, .value = start, .lock = 1ULL << (lock_bit) }
#define ENERGY(address, scope, q, bits)	{ address, MSR_RAPL, scope, q, { 1, 1 << (bits) } }
#define THROTTLE(address, q)		{ address, MSR_RAPL, SIM_NODE, q, { 100, 1024 } }
#define RESIDENCY(address, scope, q)	{ address, MSR_COUNTER, scope, q, { 100, 0 } }
#define CYCLES(address, q, step)	{ address, MSR_COUNTER, SIM_CPU, q, { step, 1 } }

#define C1	RESIDENCY(0x660, SIM_CORE, Q_C1)
#define C3	RESIDENCY(0x3fc, SIM_CORE, Q_C3)
#define C6	RESIDENCY(0x3fd, SIM_CORE, Q_C6)
#define C7	RESIDENCY(0x3fe, SIM_CORE, Q_C7)
#define PC3	RESIDENCY(0x3f8, SIM_NODE, Q_PC3)
#define PC7	RESIDENCY(0x3fa, SIM_NODE, Q_PC7)

#define ENERGY_BIAS(scope)	SETTING(0x1b0, scope, 6)
#define DRAM_LIMIT		LIMIT(0x618, 0x280f0, 31)
#define DRAM_INFO		CONSTANT(0x61c, 0x2f012000280110)

/* These fault on a chip that does not list them. The emulator reads any other unknown MSR as 0. */
const u32 sim_optional_msrs[] = {
	0xce, 0x198, 0x19c, 0x1a2, 0x1ad, 0x1b1, 0x3f8, 0x3f9, 0x3fa, 0x3fc, 0x3fd, 0x3fe, 0x3ff,
	0x606, 0x60d, 0x610, 0x611, 0x613, 0x614, 0x618, 0x619, 0x61b, 0x61c, 0x620, 0x621, 0x630,
	0x631, 0x632, 0x639, 0x641, 0x64d, 0x660, 0x664, 0x1b0, 0xc0000108, 0xc0010299, 0xc001029a,
	0xc001029b, 0
};

static const struct sim_msr aperf_mperf[] = {
	CYCLES(0xe7, Q_MPERF, 1),
	CYCLES(0xe8, Q_APERF, 1),
	{}
};

static const struct sim_msr intel[] = {
	{ 0xce, MSR_RATIO, SIM_NODE, Q_FREQ_BASE, .value = 8 },
	{ 0x198, MSR_RATIO, SIM_CORE, Q_FREQ_BUSY, .value = 8 },
	{ 0x19c, MSR_THERMAL, SIM_CORE, Q_TEMP_CORE },
	{ 0x1b1, MSR_THERMAL, SIM_NODE, Q_TEMP_PACKAGE },
	CONSTANT(0x1a2, SIM_TJ_MAX << 16),
	CONSTANT(0x1ad, 0x1e1e1f1f20202121),
	CONSTANT(0x606, 0xa0e03), /* 1/8 W, 2^-14 J, 2^-10 s */
	SETTING(0x199, SIM_CPU, 0x1a00),
	SETTING(0x1a0, SIM_CPU, 0x850089),
	SETTING(0x1a4, SIM_CORE, 0x2),
	SETTING(0x1fc, SIM_CPU, 0x2904005b),
	LIMIT(0x610, 0x7856000158480, 63),
	CONSTANT(0x614, 0x2f090001e00480),
	ENERGY(0x611, SIM_NODE, Q_POWER_PACKAGE, 14),
	THROTTLE(0x613, Q_THROTTLE_PACKAGE),
	RESIDENCY(0x60d, SIM_NODE, Q_PC2),
	RESIDENCY(0x3f9, SIM_NODE, Q_PC6),
	{}
};

static const struct sim_msr xeon[] = {
	DRAM_LIMIT,
	DRAM_INFO,
	THROTTLE(0x61b, Q_THROTTLE_DRAM),
	CONSTANT(0x620, 0xc1e),
	{ 0x621, MSR_RATIO, SIM_NODE, Q_FREQ_UNCORE },
	CONSTANT(0x639, 0), /* there, but never counts */
	{}
};

static const struct sim_msr energy_bias[] = { ENERGY_BIAS(SIM_CPU), {} };
static const struct sim_msr zen_prefetchers[] = { SETTING(0xc0000108, SIM_CORE, 0x4), {} };

static const struct sim_msr zen[] = {
	SETTING(0xc0010015, SIM_CPU, 0x9000011),
	CONSTANT(0xc0010299, 0xa1003), /* 2^-16 J */
	ENERGY(0xc001029a, SIM_CORE, Q_POWER_CORE, 16),
	ENERGY(0xc001029b, SIM_NODE, Q_POWER_PACKAGE, 16),
	{}
};

/* Intel's boxes up to Skylake, which Linux's own driver programs */

/* In the filter of a CBo or CHA, the invalid state and all the others. */
#define STATE_MISS	0x0020000
#define STATE_HIT	0x7fc0000

#define LAYOUT(...)	(&(const struct sim_layout){ __VA_ARGS__ })
#define CBO_LAYOUT(step) LAYOUT(.control = 0xe00, .select = 0xe01, .filter = 0xe05, \
				    .filters = 2, .counter = 0xe08, .stride = step)

static const struct sim_layout pci_layout = {
	.control = 0xf4, .select = 0xd8, .counter = 0xa0,
	.fixed_select = 0xf0, .fixed_counter = 0xd0, .fixed_enable_bit = 22,
};

static const struct sim_layout ubox_layout = {
	.select = 0x705, .counter = 0x709,
	.fixed_select = 0x703, .fixed_counter = 0x704, .fixed_enable_bit = 22,
};

static const struct sim_event ubox_events[] = { { FIXED, Q_FREQ_UNCORE, ONE }, {} };

static const struct sim_event imc_events[] = {
	{ 0x0304, Q_MEM_READ, LINE },
	{ 0x0c04, Q_MEM_WRITE, LINE },
	CLOCK(0x00, Q_FREQ_DRAM),
	CLOCK(FIXED, Q_FREQ_DRAM),
	{}
};

static const struct sim_box_type pcu = {
	"pcu", 1, 4, 48, .scope = SIM_NODE, .events = EVENTS({ 0x00, Q_FREQ_PCU, ONE }),
	.layout = LAYOUT(.control = 0x710, .select = 0x711, .filter = 0x715, .filters = 1,
			 .counter = 0x717),
};

static const struct sim_box_type ubox = {
	"ubox", 1, 2, 48, .scope = SIM_NODE, .layout = &ubox_layout, .events = ubox_events,
};

static const struct sim_box_type haswell_ubox = {
	"ubox", 1, 2, 44, .scope = SIM_NODE, .layout = &ubox_layout, .events = ubox_events,
};

/* Linux expects one for each core. */
static const struct sim_box_type haswell_cbox = {
	"cbox", 2, 4, 48, .scope = SIM_NODE, .layout = CBO_LAYOUT(0x10),
	.events = EVENTS(CLOCK(0x00, Q_FREQ_UNCORE),
			 /* LLC_LOOKUP.ANY */
			 { 0x1134, Q_L3_HIT, ONE, .filter = STATE_HIT },
			 { 0x1134, Q_L3_MISS, ONE, .filter = STATE_MISS },
			 /* TOR_INSERTS.ALL and .MISS_ALL */
			 { 0x0835, Q_L3_ACCESS, ONE, 1 }, { 0x0a35, Q_L3_MISS, ONE, 1 }),
};

static const struct sim_box_type haswell_sbox = {
	"sbox", 4, 4, 44, .scope = SIM_NODE, .events = EVENTS(CLOCK(0x00, Q_FREQ_UNCORE)),
	.layout = LAYOUT(.control = 0x720, .select = 0x721, .counter = 0x726, .stride = 0xa),
};

static const struct sim_box_type haswell_imc = {
	"imc", 8, 4, 48, .absent = 0xcc, .scope = SIM_NODE, .umask = UMASK,
	.layout = &pci_layout, .events = imc_events,
	.functions = FUNCTIONS(AT(0x2fb0, 20, 0), AT(0x2fb1, 20, 1), AT(0x2fb4, 21, 0),
			       AT(0x2fb5, 21, 1), AT(0x2fd0, 23, 0), AT(0x2fd1, 23, 1),
			       AT(0x2fd4, 24, 0), AT(0x2fd5, 24, 1)),
};

static const struct sim_box_type haswell_ha = {
	"ha", 2, 4, 48, .scope = SIM_NODE, .umask = UMASK, .layout = &pci_layout,
	.events = EVENTS(CLOCK(0x00, Q_FREQ_UNCORE),
			 { 0x0301, Q_MEM_READ, LINE, 1 }, { 0x0c01, Q_MEM_WRITE, LINE, 1 }),
	.functions = FUNCTIONS(AT(0x2f30, 18, 1), AT(0x2f38, 18, 5)),
};

static const struct sim_event qpi_events[] = {
	{ 0x0200, Q_LINK_TX, { 8, 1 } }, /* TxL_FLITS_G0.DATA */
	{}
};

static const struct sim_box_type haswell_qpi = {
	"qpi", 2, 4, 48, .scope = SIM_NODE, .umask = UMASK, .layout = &pci_layout,
	.events = qpi_events,
	.functions = FUNCTIONS(AT(0x2f32, 8, 2), AT(0x2f33, 9, 2)),
};

static const struct sim_box_type haswell_r3qpi = {
	"r3qpi", 2, 3, 44, .scope = SIM_NODE, .layout = &pci_layout,
	.events = EVENTS(CLOCK(0x01, Q_FREQ_UNCORE)),
	.functions = FUNCTIONS(AT(0x2f36, 11, 1), AT(0x2f37, 11, 2)),
};

static const struct sim_box_type broadwell_imc = {
	"imc", 4, 4, 48, .scope = SIM_NODE, .umask = UMASK,
	.layout = &pci_layout, .events = imc_events,
	.functions = FUNCTIONS(AT(0x6fb0, 20, 0), AT(0x6fb1, 20, 1), AT(0x6fb4, 21, 0),
			       AT(0x6fb5, 21, 1)),
};

/* Haswell's neighbours have other PCI IDs, and here only the boxes that metrics read. */
#define EP_IMC(id) (&(const struct sim_box_type){ \
	"imc", 4, 4, 48, .scope = SIM_NODE, .umask = UMASK, .layout = &pci_layout, \
	.events = imc_events, \
	.functions = FUNCTIONS(AT(id | 0xb0, 16, 0), AT(id | 0xb1, 16, 1), AT(id | 0xb4, 16, 4), \
			       AT(id | 0xb5, 16, 5)) })
#define EP_QPI(id) (&(const struct sim_box_type){ \
	"qpi", 2, 4, 48, .scope = SIM_NODE, .umask = UMASK, .layout = &pci_layout, \
	.events = qpi_events, .functions = FUNCTIONS(AT(id, 8, 2), AT(id + 1, 9, 2)) })
#define EP_UBOX(id) LANDMARKS({ AT(id, 11, 0), .node_id = 0x40, .node_map = 0x54 })

static const struct sim_box_type sandybridge_ubox = {
	"ubox", 1, 2, 44, .scope = SIM_NODE, .events = ubox_events,
	.layout = LAYOUT(.select = 0xc10, .counter = 0xc16, .fixed_select = 0xc08,
			 .fixed_counter = 0xc09, .fixed_enable_bit = 22),
};

#define KNL_LAYOUT(base) LAYOUT(.counter = base, .select = (base) + 0x20, \
	.control = (base) + 0x30, .fixed_counter = (base) + 0x3c, .fixed_select = (base) + 0x44)

static const struct sim_box_type knl_cha = {
	"cha", 38, 4, 48, .scope = SIM_NODE, .layout = CBO_LAYOUT(0xc),
	.events = EVENTS(CLOCK(0x00, Q_FREQ_UNCORE)),
};

static const struct sim_box_type knl_imc = {
	"imc", 6, 4, 48, .scope = SIM_NODE, .umask = UMASK, .layout = KNL_LAYOUT(0xb00),
	.events = EVENTS({ 0x0103, Q_MEM_READ, LINE }, { 0x0203, Q_MEM_WRITE, LINE },
			 CLOCK(0x00, Q_FREQ_DRAM), CLOCK(FIXED, Q_FREQ_DRAM)),
	.functions = FUNCTIONS(AT(0x7843, 8, 2), AT(0x7843, 8, 3), AT(0x7843, 8, 4),
			       AT(0x7843, 9, 2), AT(0x7843, 9, 3), AT(0x7843, 9, 4)),
};

static const struct sim_box_type knl_edc = {
	"edc_eclk", 8, 4, 48, .scope = SIM_NODE, .umask = UMASK, .layout = KNL_LAYOUT(0xa00),
	.events = EVENTS({ 0x0101, Q_HBM_READ, LINE }, { 0x0102, Q_HBM_WRITE, LINE }),
	.functions = FUNCTIONS(AT(0x7835, 24, 2), AT(0x7835, 25, 2), AT(0x7835, 26, 2),
			       AT(0x7835, 27, 2), AT(0x7835, 28, 2), AT(0x7835, 29, 2),
			       AT(0x7835, 30, 2), AT(0x7835, 31, 2)),
};

static const struct sim_layout knl_uclk_layout = {
	.counter = 0x400, .select = 0x420, .control = 0x430,
	.fixed_counter = 0x44c, .fixed_select = 0x454,
};

static const struct sim_event knl_uclk_events[] = {
	CLOCK(0x00, Q_FREQ_UNCORE), CLOCK(FIXED, Q_FREQ_UNCORE), {}
};

static const struct sim_box_type knl_imc_uclk = {
	"imc_uclk", 2, 4, 48, .scope = SIM_NODE, .layout = &knl_uclk_layout,
	.events = knl_uclk_events, .functions = FUNCTIONS(AT(0x7841, 10, 0), AT(0x7841, 11, 0)),
};

static const struct sim_box_type knl_edc_uclk = {
	"edc_uclk", 8, 4, 48, .scope = SIM_NODE, .layout = &knl_uclk_layout,
	.events = knl_uclk_events,
	.functions = FUNCTIONS(AT(0x7833, 15, 0), AT(0x7833, 16, 0), AT(0x7833, 17, 0),
			       AT(0x7833, 18, 0), AT(0x7833, 19, 0), AT(0x7833, 20, 0),
			       AT(0x7833, 21, 0), AT(0x7833, 22, 0)),
};

static const struct sim_box_type skylake_cha = {
	"cha", 4, 4, 48, .scope = SIM_NODE, .layout = CBO_LAYOUT(0x10),
	.events = EVENTS(CLOCK(0x00, Q_FREQ_UNCORE),
			 /* LLC_LOOKUP.ANY */
			 { 0x1134, Q_L3_HIT, ONE, .filter = STATE_HIT },
			 { 0x1134, Q_L3_MISS, ONE, .filter = STATE_MISS },
			 /* TOR_INSERTS.IA, .IA_HIT and .IA_MISS */
			 { 0x3135, Q_L3_ACCESS, ONE, 1 }, { 0x1135, Q_L3_HIT, ONE, 1 },
			 { 0x2135, Q_L3_MISS, ONE, 1 }),
};

static const struct sim_box_type skylake_imc = {
	"imc", 6, 4, 48, .scope = SIM_NODE, .umask = UMASK,
	.layout = &pci_layout, .events = imc_events,
	.functions = FUNCTIONS(AT(0x2042, 10, 2), AT(0x2046, 10, 6), AT(0x204a, 11, 2),
			       AT(0x2042, 12, 2), AT(0x2046, 12, 6), AT(0x204a, 13, 2)),
};

static const struct sim_event upi_events[] = {
	{ 0x0f02, Q_LINK_TX, UPI_FLIT }, /* TxL_FLITS.ALL_DATA */
	{}
};

static const struct sim_box_type skylake_upi = {
	"upi", 3, 4, 48, .scope = SIM_NODE, .events = upi_events,
	.layout = LAYOUT(.control = 0x378, .select = 0x350, .counter = 0x318,
			     .select_size = 8),
	.functions = FUNCTIONS(AT(0x2058, 14, 0), AT(0x2058, 15, 0), AT(0x2058, 16, 0)),
};

/* Sapphire Rapids, whose boxes Linux finds in a discovery table */

#define SPR_BOX(umask_bits, ...) (&(const struct sim_stand_in){ .prefix = "uncore_", \
	.formats = FILES("event:config:0-7", "umask:config:" umask_bits, "edge:config:18", \
			 "inv:config:23", "thresh:config:24-31"), __VA_ARGS__ })

static const struct sim_box_type spr_imc = {
	"imc", 8, 4, .scope = SIM_NODE, .umask = UMASK,
	.stand_in = SPR_BOX("8-15", .fixed = { FIXED }, .events = FILES(
		"clockticks:event=0x01,umask=0x00",
		"cas_count_read:event=0x05,umask=0xcf", "cas_count_read.scale:6.103515625e-5",
		"cas_count_read.unit:MiB",
		"cas_count_write:event=0x05,umask=0xf0", "cas_count_write.scale:6.103515625e-5",
		"cas_count_write.unit:MiB")),
	.events = EVENTS({ 0xcf05, Q_MEM_READ, LINE }, { 0xf005, Q_MEM_WRITE, LINE },
			 CLOCK(0x01, Q_FREQ_DRAM), CLOCK(FIXED, Q_FREQ_DRAM)),
};

static const struct sim_box_type spr_cha = {
	"cha", 4, 4, .scope = SIM_NODE, .stand_in = SPR_BOX("8-15,32-63"),
	.events = EVENTS(CLOCK(0x01, Q_FREQ_UNCORE),
			 /* TOR_INSERTS.IA, .IA_HIT and .IA_MISS */
			 { 0xc001ff00000135, Q_L3_ACCESS, ONE, 1 },
			 { 0xc001fd00000135, Q_L3_HIT, ONE }, { 0xc001fe00000135, Q_L3_MISS, ONE },
			 /* LLC_LOOKUP.ALL and .MISS_ALL */
			 { 0x1fff0000ff34, Q_L3_ACCESS, ONE, 2 }, { 0x1fe000000134, Q_L3_MISS, ONE, 2 }),
};

static const struct sim_box_type spr_upi = {
	"upi", 3, 4, .scope = SIM_NODE, .stand_in = SPR_BOX("8-15,32-55"), .events = upi_events,
};

static const struct sim_box_type spr_pcu = {
	"pcu", 1, 4, .scope = SIM_NODE, .stand_in = SPR_BOX("8-15"),
	.events = EVENTS({ 0x01, Q_FREQ_PCU, ONE }),
};

static const struct sim_box_type spr_hbm = {
	"hbm", 32, 4, .scope = SIM_NODE, .umask = UMASK, .stand_in = SPR_BOX("8-15"),
	.events = EVENTS({ 0xcf05, Q_HBM_READ, { 32, 1 } }, { 0xf005, Q_HBM_WRITE, { 32, 1 } }),
};

/* An event for each of two sub-channels. */
static const struct sim_box_type granite_imc = {
	"imc", 12, 4, .scope = SIM_NODE, .umask = UMASK, .stand_in = SPR_BOX("8-15"),
	.events = EVENTS({ 0xcf05, Q_MEM_READ, LINE }, { 0xcf06, Q_MEM_READ, LINE, 0, 1 },
			 { 0xf005, Q_MEM_WRITE, LINE }, { 0xf006, Q_MEM_WRITE, LINE, 0, 1 }),
};

/* Ice Lake's channels are in memory space, which we do not play. */
static const struct sim_box_type icelake_imc = {
	"imc", 8, 4, .scope = SIM_NODE, .umask = UMASK, .stand_in = SPR_BOX("8-15"),
	.events = EVENTS({ 0x0f04, Q_MEM_READ, LINE }, { 0x3004, Q_MEM_WRITE, LINE }),
};

static const struct sim_box_type icelake_ubox = {
	"ubox", 1, 2, .scope = SIM_NODE, .stand_in = SPR_BOX("8-15", .fixed = { FIXED }),
	.events = ubox_events,
};

/* AMD's boxes, whose driver is built in and looks at CPUID during boot */

#define AMD_BOX(...) (&(const struct sim_stand_in){ .formats = FILES(__VA_ARGS__) })
#define DF_CONFIG(event, umask) \
	(((event) & 0xffULL) | ((event) & ~0xffULL) << 24 | ((umask) & 0xff) << 8 | ((umask) >> 8) << 24)

/* Linux adds the masks for all slices and threads when the caller gives none. */
#define L3_MASKS 0xffffff0000000000

static const struct sim_box_type zen2_l3 = {
	"amd_l3", 1, 6, .scope = SIM_CCX, .umask = UMASK | L3_MASKS,
	.stand_in = AMD_BOX("event:config:0-7", "umask:config:8-15", "slicemask:config:48-51",
			    "threadmask:config:56-63"),
	.events = EVENTS({ 0xfe04, Q_L3_HIT, ONE }, { 0x0104, Q_L3_MISS, ONE },
			 { 0x8001, Q_L3_ACCESS, ONE, 1 }, { 0x0106, Q_L3_MISS, ONE, 1 }),
};

static const struct sim_box_type zen4_l3 = {
	"amd_l3", 1, 6, .scope = SIM_CCX, .umask = UMASK | L3_MASKS,
	.stand_in = AMD_BOX("event:config:0-7", "umask:config:8-15", "coreid:config:42-44",
			    "enallslices:config:46", "enallcores:config:47", "sliceid:config:48-50",
			    "threadmask:config:56-57"),
	.events = EVENTS({ 0xfe04, Q_L3_HIT, ONE }, { 0x0104, Q_L3_MISS, ONE }),
};

/* One event counts a channel's reads and writes together. */
#define ZEN2_CHANNEL(n, q) { DF_CONFIG(0x07 + 0x40 * (n), 0x38), q, LINE, .extra_weight = n }

static const struct sim_box_type zen2_df = {
	"amd_df", 1, 4, .scope = SIM_NODE,
	.stand_in = AMD_BOX("event:config:0-7,32-35,59-60", "umask:config:8-15"),
	.events = EVENTS(ZEN2_CHANNEL(0, Q_MEM_READ), ZEN2_CHANNEL(0, Q_MEM_WRITE),
			 ZEN2_CHANNEL(1, Q_MEM_READ), ZEN2_CHANNEL(1, Q_MEM_WRITE),
			 ZEN2_CHANNEL(2, Q_MEM_READ), ZEN2_CHANNEL(2, Q_MEM_WRITE),
			 ZEN2_CHANNEL(3, Q_MEM_READ), ZEN2_CHANNEL(3, Q_MEM_WRITE),
			 ZEN2_CHANNEL(4, Q_MEM_READ), ZEN2_CHANNEL(4, Q_MEM_WRITE),
			 ZEN2_CHANNEL(5, Q_MEM_READ), ZEN2_CHANNEL(5, Q_MEM_WRITE),
			 ZEN2_CHANNEL(6, Q_MEM_READ), ZEN2_CHANNEL(6, Q_MEM_WRITE),
			 ZEN2_CHANNEL(7, Q_MEM_READ), ZEN2_CHANNEL(7, Q_MEM_WRITE)),
};

#define ZEN4_READS(n)	{ DF_CONFIG(0x1f + 0x40 * (n), 0x7fe), Q_MEM_READ, LINE, 1, n }
#define ZEN4_WRITES(n)	{ DF_CONFIG(0x1f + 0x40 * (n), 0x7ff), Q_MEM_WRITE, LINE, 1, n }

static const struct sim_box_type zen4_df = {
	"amd_df", 1, 16, .scope = SIM_NODE,
	.stand_in = AMD_BOX("event:config:0-7,32-37", "umask:config:8-15,24-27"),
	.events = EVENTS(ZEN4_READS(0), ZEN4_WRITES(0), ZEN4_READS(1), ZEN4_WRITES(1),
			 ZEN4_READS(2), ZEN4_WRITES(2), ZEN4_READS(3), ZEN4_WRITES(3),
			 ZEN4_READS(4), ZEN4_WRITES(4), ZEN4_READS(5), ZEN4_WRITES(5),
			 ZEN4_READS(6), ZEN4_WRITES(6), ZEN4_READS(7), ZEN4_WRITES(7),
			 ZEN4_READS(8), ZEN4_WRITES(8), ZEN4_READS(9), ZEN4_WRITES(9),
			 ZEN4_READS(10), ZEN4_WRITES(10), ZEN4_READS(11), ZEN4_WRITES(11)),
};

/* A rdwrmask of 0 counts both directions. */
static const struct sim_box_type zen4_umc = {
	"amd_umc", 12, 4, .scope = SIM_NODE,
	.stand_in = &(const struct sim_stand_in){
		.formats = FILES("event:config:0-7", "rdwrmask:config:8-9"),
		.named_across_nodes = true,
	},
	.events = EVENTS({ 0x10a, Q_MEM_READ, LINE }, { 0x20a, Q_MEM_WRITE, LINE },
			 { 0x00a, Q_MEM_READ, LINE, 1 }, { 0x00a, Q_MEM_WRITE, LINE, 1 },
			 CLOCK(0x00, Q_FREQ_DRAM)),
};

/* Chips */

/* Until Sapphire Rapids, DRAM ignores the unit register. */
#define FIXED_UNIT_DRAM ENERGY(0x619, SIM_NODE, Q_POWER_DRAM, 16)
#define COMMON_UNIT_DRAM ENERGY(0x619, SIM_NODE, Q_POWER_DRAM, 14)

static const struct sim_msr sandybridge[] = {
	COMMON_UNIT_DRAM, THROTTLE(0x61b, Q_THROTTLE_DRAM), DRAM_LIMIT, DRAM_INFO,
	ENERGY_BIAS(SIM_NODE), ENERGY(0x639, SIM_NODE, Q_POWER_CORE, 14), C3, C6, C7, PC3, PC7,
	{}
};

static const struct sim_msr sapphirerapids[] = {
	COMMON_UNIT_DRAM, ENERGY(0x64d, SIM_MACHINE, Q_POWER_PSYS, 0), C1, C6,
	{}
};

#define LATER_XEON(own) MSR_SETS(intel, xeon, energy_bias, aperf_mperf, own)

static const struct sim_chip chips[] = {
	{
		"sandybridge",
		.msrs = MSR_SETS(intel, aperf_mperf, sandybridge),
		.boxes = BOXES(&haswell_core, EP_IMC(0x3c00), EP_QPI(0x3c41), &sandybridge_ubox),
		.landmarks = EP_UBOX(0x3ce0),
	}, {
		"ivybridge",
		.msrs = MSR_SETS(intel, aperf_mperf, sandybridge),
		.boxes = BOXES(&haswell_core, EP_IMC(0x0e00), EP_QPI(0x0e32), &sandybridge_ubox),
		.landmarks = EP_UBOX(0x0e1e),
	}, {
		"haswell",
		.msrs = MSR_SETS(intel, xeon, aperf_mperf, MSRS(FIXED_UNIT_DRAM, C3, C6, C7, PC3, PC7,
								ENERGY_BIAS(SIM_NODE))),
		.boxes = BOXES(&haswell_core, &haswell_imc, &haswell_ha, &haswell_qpi,
			       &haswell_r3qpi, &haswell_cbox, &haswell_sbox, &haswell_ubox, &pcu),
		.landmarks = LANDMARKS({ AT(0x2f1e, 16, 5), .node_id = 0x40, .node_map = 0x54 }),
	}, {
		"broadwell",
		.msrs = LATER_XEON(MSRS(FIXED_UNIT_DRAM, C3, C6, PC3)),
		.boxes = BOXES(&broadwell_core, &broadwell_imc, EP_QPI(0x6f32), &haswell_cbox,
			       &ubox, &pcu),
		.landmarks = LANDMARKS({ AT(0x6f1e, 16, 5), .node_id = 0x40, .node_map = 0x54 }),
	}, {
		"knl",
		.msrs = MSR_SETS(intel, xeon, MSRS(FIXED_UNIT_DRAM, PC3,
						   RESIDENCY(0x3ff, SIM_CORE, Q_C6),
						   CYCLES(0xe7, Q_MPERF, 1024),
						   CYCLES(0xe8, Q_APERF, 1024))),
		.boxes = BOXES(&knl_core, &knl_imc, &knl_imc_uclk, &knl_edc, &knl_edc_uclk,
			       &knl_cha, &ubox, &pcu),
		.landmarks = LANDMARKS({ AT(0x7814, 5, 6) }, { AT(0x7817, 12, 1) }),
	}, {
		"skylake",
		.msrs = LATER_XEON(MSRS(FIXED_UNIT_DRAM, C6,
			/* Linux's driver lists these, and they never count. */
			CONSTANT(0x3f8, 0), CONSTANT(0x3fa, 0), CONSTANT(0x3fc, 0), CONSTANT(0x3fe, 0))),
		.boxes = BOXES(&skylake_core, &skylake_imc, &skylake_upi, &skylake_cha, &ubox, &pcu),
		.landmarks = LANDMARKS({ AT(0x2014, 8, 0), .node_id = 0xc0, .node_map = 0xd4 },
				       { AT(0x2083, 30, 3), .box_mask = 0x9c, .boxes = 0x1b }),
	}, {
		"icelake",
		.msrs = LATER_XEON(MSRS(FIXED_UNIT_DRAM, C1, C6)),
		.boxes = BOXES(&spr_core, &icelake_imc, &spr_upi, &icelake_ubox),
	}, {
		"sapphirerapids",
		.msrs = LATER_XEON(sapphirerapids),
		.boxes = BOXES(&spr_core, &spr_imc, &spr_cha, &spr_upi, &spr_pcu),
	}, {
		"xeon-max",
		.msrs = LATER_XEON(sapphirerapids),
		.boxes = BOXES(&spr_core, &spr_imc, &spr_hbm, &spr_cha, &spr_upi),
	}, {
		"graniterapids",
		.msrs = LATER_XEON(MSRS(COMMON_UNIT_DRAM, C1, C6)),
		.boxes = BOXES(&spr_core, &granite_imc, &spr_cha, &spr_upi),
	}, {
		"alderlake",
		.msrs = MSR_SETS(intel, energy_bias, aperf_mperf, MSRS(C1, C6, C7, PC3, PC7,
			ENERGY(0x639, SIM_NODE, Q_POWER_CORE, 14),
			ENERGY(0x64d, SIM_MACHINE, Q_POWER_PSYS, 14),
			CONSTANT(0x619, 0), CONSTANT(0x61b, 0), CONSTANT(0x630, 0), CONSTANT(0x632, 0))),
		.boxes = BOXES(&hybrid_core, &hybrid_atom),
	}, {
		"unknown",
		.msrs = LATER_XEON(MSRS(COMMON_UNIT_DRAM, C6)),
		.boxes = BOXES(&haswell_core),
	}, {
		"unlisted",
		.msrs = LATER_XEON(MSRS(COMMON_UNIT_DRAM, C6)),
		.boxes = BOXES(&haswell_core, &spr_imc),
	}, {
		"zen2", .amd = true,
		.msrs = MSR_SETS(zen, aperf_mperf),
		.boxes = BOXES(&zen_core, &zen2_l3, &zen2_df),
	}, {
		"zen4", .amd = true,
		.msrs = MSR_SETS(zen, zen_prefetchers, aperf_mperf),
		.boxes = BOXES(&zen_core, &zen4_l3, &zen4_df, &zen4_umc),
	}, {
		"zen5", .amd = true,
		.msrs = MSR_SETS(zen, zen_prefetchers, aperf_mperf),
		.boxes = BOXES(&zen5_core, &zen4_l3, &zen4_umc),
	},
};
/* clang-format on */

const struct sim_chip *sim_chip_find(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(chips); i++)
		if (!strcmp(chips[i].name, name))
			return &chips[i];
	return NULL;
}
