/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_CHIPS_H
#define UNCADAPT_CHIPS_H

#include <uncore_adapt.h>

#include "uncadapt.h"
#include "util.h"

/* Chips that differ in some formula. A model in no row is OTHER_CHIP. */
enum chip_set {
	OTHER_CHIP = 1 << 0,
	SANDY_BRIDGE_EP = 1 << 1,
	IVY_BRIDGE_EP = 1 << 2,
	HASWELL_EP = 1 << 3,
	BROADWELL_EP = 1 << 4,
	BROADWELL_DE = 1 << 5,
	KNIGHTS_LANDING = 1 << 6,
	SKYLAKE_SP = 1 << 7,
	ICE_LAKE_SP = 1 << 8,
	SAPPHIRE_RAPIDS = 1 << 9,
	GRANITE_RAPIDS = 1 << 10,
	SIERRA_FOREST = 1 << 11,
	SANDY_BRIDGE_CLIENT = 1 << 12,
	HASWELL_CLIENT = 1 << 13,
	SKYLAKE_CLIENT = 1 << 14,
	ICE_LAKE_CLIENT = 1 << 15,
	ALDER_LAKE = 1 << 16,
	LUNAR_LAKE = 1 << 17,
	ZEN_2_EPYC = 1 << 18,
	ZEN_2_OTHER = 1 << 19,
	ZEN_3_EPYC = 1 << 20,
	ZEN_3_OTHER = 1 << 21,
	ZEN_4 = 1 << 22,
	ZEN_5 = 1 << 23,
	ANY_CHIP = -1,
};

struct chip {
	const char *name;
	const char *key; /* what a site file calls it */
	enum chip_set set;
	const char *vendor;
	uint32_t family;
	const uint8_t (*models)[2]; /* first and last of each range, up to a last of 0 */
};

const struct chip *chip_find(const struct uad_machine *machine);
unsigned int chip_core_budget(const struct chip *chip);
int chip_is(const struct uad_machine *machine, const char *key, struct uncadapt_error *error);

#endif
