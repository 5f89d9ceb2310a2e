// SPDX-License-Identifier: GPL-2.0-only
/* The chips' core PMUs. Encodings are those of perf's event files. */
#include "rows.h"

/* clang-format off */
#define FLOP(config, q, flops, weight) { config, q, { flops, 1 }, .extra_weight = weight }
#define INTEL_EVENTS(...) EVENTS({ 0x3c, Q_CYCLES, ONE }, { 0xc0, Q_INSTRUCTIONS, ONE }, \
				 CLOCK(0x300, Q_MPERF), ##__VA_ARGS__)
/* With LONGEST_LAT_CACHE, whose mask for references is both of these. */
#define L3_EVENTS(...) \
	INTEL_EVENTS({ 0x0e2e, Q_L3_HIT, ONE, 1 }, { 0x412e, Q_L3_MISS, ONE, 1 }, ##__VA_ARGS__)
/* And with FP_ARITH_INST_RETIRED for up to 256 bits. */
#define AVX2_EVENTS(...) L3_EVENTS( \
	FLOP(0x01c7, Q_FLOPS_DP, 1, 0), FLOP(0x02c7, Q_FLOPS_SP, 1, 0), \
	FLOP(0x04c7, Q_FLOPS_DP, 2, 1), FLOP(0x08c7, Q_FLOPS_SP, 4, 1), \
	FLOP(0x10c7, Q_FLOPS_DP, 4, 2), FLOP(0x20c7, Q_FLOPS_SP, 8, 2), ##__VA_ARGS__)
#define AVX512_EVENTS AVX2_EVENTS(FLOP(0x40c7, Q_FLOPS_DP, 8, 3), FLOP(0x80c7, Q_FLOPS_SP, 16, 3))

#define INTEL_CORE(which_half) (&(const struct sim_stand_in){ \
	.formats = FILES("event:config:0-7", "umask:config:8-15", "edge:config:18", "pc:config:19", \
			 "any:config:21", "inv:config:23", "cmask:config:24-31"), \
	.events = FILES("cpu-cycles:event=0x3c", "instructions:event=0xc0", \
			"ref-cycles:event=0x00,umask=0x03"), \
	.cycles = 0x3c, .fixed = { 0xc0, 0x3c, 0x300 }, .half = which_half })

/* Haswell has no event for floating-point operations. */
const struct sim_box_type haswell_core = {
	"cpu", 1, 4, .scope = SIM_CPU, .umask = UMASK, .stand_in = INTEL_CORE(0),
	.events = L3_EVENTS(),
};

/* KNL counts scalar and packed micro-operations, whatever their precision. */
const struct sim_box_type knl_core = {
	"cpu", 1, 2, .scope = SIM_CPU, .umask = UMASK, .stand_in = INTEL_CORE(0),
	.events = INTEL_EVENTS(FLOP(0x20c2, Q_FLOPS_DP, 1, 0), FLOP(0x40c2, Q_FLOPS_DP, 8, 3)),
};

const struct sim_box_type broadwell_core = {
	"cpu", 1, 4, .scope = SIM_CPU, .umask = UMASK, .stand_in = INTEL_CORE(0),
	.events = AVX2_EVENTS(),
};

const struct sim_box_type skylake_core = {
	"cpu", 1, 4, .scope = SIM_CPU, .umask = UMASK, .stand_in = INTEL_CORE(0),
	.events = AVX512_EVENTS,
};

const struct sim_box_type spr_core = {
	"cpu", 1, 8, .scope = SIM_CPU, .umask = UMASK, .stand_in = INTEL_CORE(0),
	.events = AVX512_EVENTS,
};

const struct sim_box_type hybrid_core = {
	"cpu_core", 1, 8, .scope = SIM_CPU, .umask = UMASK, .stand_in = INTEL_CORE(1),
	.events = AVX2_EVENTS(),
};

const struct sim_box_type hybrid_atom = {
	"cpu_atom", 1, 6, .scope = SIM_CPU, .umask = UMASK, .stand_in = INTEL_CORE(2),
	.events = L3_EVENTS(),
};

static const struct sim_stand_in zen_stand_in = {
	.formats = FILES("event:config:0-7,32-35", "umask:config:8-15", "edge:config:18",
			 "inv:config:23", "cmask:config:24-31"),
	.events = FILES("cpu-cycles:event=0x76", "instructions:event=0xc0"),
	.cycles = 0x76,
};

/* Zen counts operations by kind (add, multiply, divide, fused), whatever their precision. */
const struct sim_box_type zen_core = {
	"cpu", 1, 6, .scope = SIM_CPU, .umask = UMASK, .stand_in = &zen_stand_in,
	.events = EVENTS({ 0x76, Q_CYCLES, ONE }, { 0xc0, Q_INSTRUCTIONS, ONE },
			 FLOP(0x103, Q_FLOPS_DP, 1, 2), FLOP(0x203, Q_FLOPS_DP, 1, 1),
			 FLOP(0x403, Q_FLOPS_DP, 1, 0), FLOP(0x803, Q_FLOPS_DP, 1, 3),
			 FLOP(0x103, Q_FLOPS_SP, 1, 0), FLOP(0x803, Q_FLOPS_SP, 1, 3)),
};

/* Zen 5's upper three mask bits choose one precision, scalar or packed. */
const struct sim_box_type zen5_core = {
	"cpu", 1, 6, .scope = SIM_CPU, .umask = 0x0f00, .stand_in = &zen_stand_in,
	.events = EVENTS({ 0x76, Q_CYCLES, ONE }, { 0xc0, Q_INSTRUCTIONS, ONE },
			 FLOP(0x8103, Q_FLOPS_DP, 1, 0), FLOP(0xa803, Q_FLOPS_DP, 1, 3),
			 FLOP(0x4203, Q_FLOPS_SP, 1, 0), FLOP(0x6403, Q_FLOPS_SP, 1, 3)),
};
/* clang-format on */
