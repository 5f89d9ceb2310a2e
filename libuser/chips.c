// SPDX-License-Identifier: BSD-3-Clause
#include <string.h>

#include "chips.h"

#define INTEL(model) "GenuineIntel", 6, model, model

static const struct chip chips[] = {
	{ "Haswell-EP", INTEL(0x3f), HASWELL_EP },
	{ "Broadwell-EP", INTEL(0x4f), BROADWELL_EP },
	{ "Broadwell-DE", INTEL(0x56), BROADWELL_EP },
	{ "Knights Landing", INTEL(0x57), KNIGHTS_LANDING },
	{ "Knights Mill", INTEL(0x85), KNIGHTS_LANDING },
	{ "Skylake-SP or Cascade Lake", INTEL(0x55), SKYLAKE_SP },
	{ "Ice Lake-SP", INTEL(0x6a), ICE_LAKE_SP },
	{ "Ice Lake-D", INTEL(0x6c), ICE_LAKE_SP },
	{ "Sapphire Rapids", INTEL(0x8f), SAPPHIRE_RAPIDS },
	{ "Emerald Rapids", INTEL(0xcf), SAPPHIRE_RAPIDS },
};

/* A model in no row gets one with no name. */
const struct chip *chip_find(const struct uad_machine *machine)
{
	static const struct chip other = { .set = OTHER_CHIP };

	for (const struct chip *chip = chips; chip < chips + ARRAY_SIZE(chips); chip++)
		if (!strcmp(chip->vendor, machine->vendor) && chip->family == machine->family &&
		    chip->first_model <= machine->model && machine->model <= chip->last_model)
			return chip;
	return &other;
}
