// SPDX-License-Identifier: BSD-3-Clause
/*
 * The registers of uncore boxes. The module lists IMC_CTR0 once, for every box,
 * and IMC4_CTR0 or 0x10004000000a0 is that register of box 4.
 */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "box.h"
#include "text.h"

#define EVERY_INSTANCE UAD_BOX_ADDRESS(0, UAD_BOX_EVERY, 0)

/* What a register's name starts with, and a PMU's after "uncore_". The first that fits holds. */
static const struct kind {
	const char *name;
	enum uad_box_type type;
} kinds[] = {
	{ "IMC_UCLK", UAD_BOX_IMC_UCLK }, { "IMC", UAD_BOX_IMC },  { "EDC_ECLK", UAD_BOX_EDC_ECLK },
	{ "EDC_UCLK", UAD_BOX_EDC_UCLK }, { "CBOX", UAD_BOX_CHA }, { "CHA", UAD_BOX_CHA },
	{ "PCU", UAD_BOX_PCU },		  { "", UAD_BOX_NONE },
};

static const struct kind *kind_of(const char *name)
{
	const struct kind *kind = kinds;

	while (!text_after(name, kind->name))
		kind++;
	return kind;
}

static int kind_length(const char *name)
{
	return (int)strlen(kind_of(name)->name);
}

enum uad_box_type box_type_of_pmu(const char *pmu)
{
	return kind_of(text_after(pmu, "uncore_") ?: "")->type;
}

/* A package has one power control unit, which therefore needs no number. */
static bool is_single(const struct uad_register *every)
{
	return UAD_BOX_TYPE_OF(every->address) == UAD_BOX_PCU;
}

struct uad_register box_register(const struct uad_register *every, uint16_t instance)
{
	const int length = kind_length(every->name);
	struct uad_register reg = *every;

	reg.address = (every->address & ~EVERY_INSTANCE) | UAD_BOX_ADDRESS(0, instance, 0);
	if (instance || !is_single(every))
		snprintf(reg.name, sizeof(reg.name), "%.*s%u%.16s", length, every->name, instance,
			 every->name + length);
	return reg;
}

/* Whether the box is there is for the module to say. */
bool box_register_at(const struct machine *machine, uint64_t address, struct uad_register *reg)
{
	const uint16_t instance = UAD_BOX_INSTANCE_OF(address);

	for (const struct uad_register *every = machine->registers;
	     every < machine->registers + machine->register_count; every++) {
		if (!*every->name || !box_is_every(every) ||
		    every->address != (address | EVERY_INSTANCE))
			continue;
		if (instance != UAD_BOX_EVERY)
			*reg = box_register(every, instance);
		else
			*reg = is_single(every) ? box_register(every, 0) : *every;
		return true;
	}
	return false;
}

/* Without a number, @reg is the one for every box. */
bool box_register_named(const struct machine *machine, const char *name, struct uad_register *reg)
{
	const int length = kind_length(name);
	const char *rest = name + length;
	uint64_t instance = UAD_BOX_EVERY;

	if (!length ||
	    (*rest != '_' && (!text_to_number(&rest, 10, &instance) || instance >= UAD_BOX_EVERY)))
		return false;
	for (const struct uad_register *every = machine->registers;
	     every < machine->registers + machine->register_count; every++)
		if (kind_length(every->name) == length && !strncasecmp(every->name, name, length) &&
		    !strcasecmp(every->name + length, rest))
			return box_register_at(machine, box_register(every, instance).address, reg);
	return false;
}
