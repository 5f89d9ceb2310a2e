/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_CHIPS_H
#define UNCADAPT_CHIPS_H

#include <uncore_adapt.h>

#include "util.h"

/* Chips that differ in some formula. A model in no row matches only ANY_CHIP. */
enum chip_set {
	OTHER_CHIP = 1 << 0,
	HASWELL_EP = 1 << 1,
	BROADWELL_EP = 1 << 2,
	KNIGHTS_LANDING = 1 << 3,
	SKYLAKE_SP = 1 << 4,
	ICE_LAKE_SP = 1 << 5,
	SAPPHIRE_RAPIDS = 1 << 6,
	ANY_CHIP = -1,
};

struct chip {
	const char *name;
	const char *vendor;
	uint32_t family;
	uint32_t first_model;
	uint32_t last_model;
	enum chip_set set;
};

const struct chip *chip_find(const struct uad_machine *machine);

#endif
