// SPDX-License-Identifier: BSD-3-Clause
/* Which CPU models are which chip, as Linux's drivers and perf's event files have it. */
#include <cpuid.h>
#include <string.h>
#include <strings.h>

#include "chips.h"
#include "error.h"
#include "text.h"

/* clang-format off */
#define MODELS(...)	((const uint8_t[][2]) { __VA_ARGS__, {} })
#define ONE(model)	{ model, model }
#define INTEL(...)	.vendor = "GenuineIntel", .family = 6, .models = MODELS(__VA_ARGS__)
#define AMD(number, ...) .vendor = "AuthenticAMD", .family = number, .models = MODELS(__VA_ARGS__)

static const struct chip chips[] = {
	{ "Sandy Bridge-EP", "sandybridge-ep", SANDY_BRIDGE_EP, INTEL(ONE(0x2d)) },
	{ "Ivy Bridge-EP", "ivybridge-ep", IVY_BRIDGE_EP, INTEL(ONE(0x3e)) },
	{ "Haswell-EP", "haswell-ep", HASWELL_EP, INTEL(ONE(0x3f)) },
	{ "Broadwell-EP", "broadwell-ep", BROADWELL_EP, INTEL(ONE(0x4f)) },
	{ "Broadwell-DE", "broadwell-de", BROADWELL_DE, INTEL(ONE(0x56)) },
	{ "Knights Landing", "knightslanding", KNIGHTS_LANDING, INTEL(ONE(0x57)) },
	{ "Knights Mill", "knightsmill", KNIGHTS_LANDING, INTEL(ONE(0x85)) },
	{ "Skylake-SP or Cascade Lake", "skylake-sp", SKYLAKE_SP, INTEL(ONE(0x55)) },
	{ "Ice Lake-SP", "icelake-sp", ICE_LAKE_SP, INTEL(ONE(0x6a)) },
	{ "Ice Lake-D", "icelake-d", ICE_LAKE_SP, INTEL(ONE(0x6c)) },
	{ "Sapphire Rapids", "sapphirerapids", SAPPHIRE_RAPIDS, INTEL(ONE(0x8f)) },
	{ "Emerald Rapids", "emeraldrapids", SAPPHIRE_RAPIDS, INTEL(ONE(0xcf)) },
	{ "Granite Rapids", "graniterapids", GRANITE_RAPIDS, INTEL({ 0xad, 0xae }) },
	{ "Sierra Forest", "sierraforest", SIERRA_FOREST, INTEL(ONE(0xaf)) },

	{ "a Sandy or Ivy Bridge client", "intel-client", SANDY_BRIDGE_CLIENT,
	  INTEL(ONE(0x2a), ONE(0x3a)) },
	{ "a Haswell client", "intel-client", HASWELL_CLIENT, INTEL(ONE(0x3c), { 0x45, 0x46 }) },
	{ "a Broadwell to Comet Lake client", "intel-client", SKYLAKE_CLIENT,
	  INTEL(ONE(0x3d), ONE(0x47), ONE(0x4e), ONE(0x5e), ONE(0x8e), ONE(0x9e), { 0xa5, 0xa6 }) },
	{ "an Ice, Tiger or Rocket Lake client", "intel-client", ICE_LAKE_CLIENT,
	  INTEL({ 0x7d, 0x7e }, { 0x8c, 0x8d }, ONE(0xa7)) },
	{ "Alder, Raptor or Meteor Lake", "intel-client", ALDER_LAKE,
	  INTEL(ONE(0x97), ONE(0x9a), ONE(0xaa), ONE(0xac), ONE(0xb7), ONE(0xba), { 0xbe, 0xbf }) },
	{ "Arrow or Lunar Lake", "intel-client", LUNAR_LAKE,
	  INTEL(ONE(0xb5), ONE(0xbd), { 0xc5, 0xc6 }) },

	/* The first row that fits holds. Families 17h, 19h and 1Ah each have two generations. */
	{ "Zen 2 (Rome)", "zen2", ZEN_2_EPYC, AMD(0x17, { 0x30, 0x3f }) },
	{ "Zen 2", "zen2", ZEN_2_OTHER,
	  AMD(0x17, { 0x40, 0x4f }, { 0x60, 0x7f }, { 0x90, 0x91 }, { 0xa0, 0xaf }) },
	{ "Zen 3 (Milan)", "zen3", ZEN_3_EPYC, AMD(0x19, { 0x00, 0x0f }, { 0x30, 0x3f }) },
	{ "Zen 3", "zen3", ZEN_3_OTHER, AMD(0x19, { 0x20, 0x5f }) },
	{ "Zen 4", "zen4", ZEN_4, AMD(0x19, { 0x10, 0x1f }, { 0x60, 0xaf }) },
	{ "Zen 5", "zen5", ZEN_5,
	  AMD(0x1a, { 0x00, 0x2f }, { 0x40, 0x4f }, { 0x60, 0x7f }, { 0xd0, 0xd7 }) },
};
/* clang-format on */

static bool has_model(const struct chip *chip, uint32_t model)
{
	for (size_t i = 0; chip->models[i][1]; i++)
		if (chip->models[i][0] <= model && model <= chip->models[i][1])
			return true;
	return false;
}

/* A model in no row gets one with no name. */
const struct chip *chip_find(const struct uad_machine *machine)
{
	static const struct chip other = { .key = "", .set = OTHER_CHIP };

	for (const struct chip *chip = chips; chip < chips + ARRAY_SIZE(chips); chip++)
		if (!strcmp(chip->vendor, machine->vendor) && chip->family == machine->family &&
		    has_model(chip, machine->model))
			return chip;
	return &other;
}

/* How many of the events that formulas mark as flex{} a core can count at once. */
unsigned int chip_core_budget(const struct chip *chip)
{
	unsigned int eax = 0, unused;

	/* Of six counters, each FLOP event takes two, and ipc and the NMI watchdog one each. */
	if (chip->set == ZEN_5)
		return 2;
	if (chip->set & (ICE_LAKE_SP | ICE_LAKE_CLIENT | SAPPHIRE_RAPIDS | GRANITE_RAPIDS |
			 SIERRA_FOREST | ALDER_LAKE | LUNAR_LAKE))
		return 8;
	/* Older cores have four, or eight if the firmware has turned their second thread off. */
	__get_cpuid(0xa, &eax, &unused, &unused, &unused);
	return (eax >> 8 & 0xff) ?: 4;
}

/* Whether @key, such as "zen4" or "6:0x8f", is this machine's chip. Negative if it is none. */
int chip_is(const struct uad_machine *machine, const char *key, struct uncadapt_error *error)
{
	struct nearest nearest = { .typed = key };
	const char *next = key;
	uint64_t family, model;

	if (text_to_number(&next, 0, &family) && *next++ == ':' &&
	    text_to_number(&next, 0, &model) && !*next)
		return family == machine->family && model == machine->model;
	for (size_t i = 0; i < ARRAY_SIZE(chips); i++) {
		if (!strcasecmp(chips[i].key, key))
			return !strcasecmp(chip_find(machine)->key, key);
		nearest_consider(&nearest, chips[i].key);
	}
	return fail(error, UNCADAPT_ERR_INVALID,
		    "unknown chip '%.80s'; did you mean '%s', or FAMILY:MODEL as in 6:0x8f?", key,
		    nearest.name);
}
