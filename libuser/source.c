// SPDX-License-Identifier: BSD-3-Clause
/*
 * Names of sources:
 *	msr:0x611  msr:PKG_ENERGY_STATUS  msr:THERM_STATUS:22:16
 *	uncore_imc/config=0x304/  uncore_imc_0/config=0x304/
 */
#include <string.h>
#include <strings.h>

#include "error.h"
#include "source.h"
#include "sysfs.h"

/* Whether @text has the form of a source, as opposed to the name of a metric. */
bool source_is_meant(const char *text)
{
	return strpbrk(text, ":/");
}

/* By address or name. A name that this chip lacks is UNCADAPT_ERR_UNAVAILABLE. */
const struct uad_register *register_find(const struct machine *machine, const char *text,
					 struct uncadapt_error *error)
{
	struct uad_channel refused = { .source = UAD_SOURCE_REGISTER, .error = -EACCES };
	const char *end = text;
	uint64_t address;
	const bool is_address = text_to_number(&end, 0, &address) && !*end;

	for (uint32_t i = 0; i < machine->register_count; i++) {
		const struct uad_register *reg = &machine->registers[i];

		if (is_address ? reg->address == address : !strcasecmp(reg->name, text))
			return reg;
	}
	if (is_address) {
		refused.address = address;
		machine_explain(&refused, error);
	} else if (*text >= '0' && *text <= '9') {
		error_set(error, UNCADAPT_ERR_INVALID,
			  "'%s' is not an address; write one such as 0x611", text);
	} else {
		error_set(error, UNCADAPT_ERR_UNAVAILABLE, "no register %s is known on %s", text,
			  machine->chip_text);
	}
	return NULL;
}

static bool parse_field(const char *text, unsigned int width, struct uad_channel *channel)
{
	uint64_t high, low;

	if (!text_to_number(&text, 10, &high) || *text++ != ':' ||
	    !text_to_number(&text, 10, &low) || *text || low > high || high >= width)
		return false;
	channel->shift = low;
	channel->width = high - low + 1;
	return true;
}

static int resolve_register(struct source *source, struct machine *machine, const char *text,
			    struct uncadapt_error *error)
{
	const char *field = strchr(text, ':');
	const char *name = arena_strndup(&machine->arena, text, strcspn(text, ":"));
	struct uad_channel *channel =
		ARENA_APPEND(&machine->arena, source->channels, source->channel_count);
	struct uncadapt_error cause;
	const struct uad_register *reg;

	if (!name || !channel)
		return fail_memory(error);
	reg = register_find(machine, name, &cause);
	if (!reg)
		return fail_with(error, &cause);
	if (field && !parse_field(field + 1, reg->width, channel))
		return fail(
			error, UNCADAPT_ERR_INVALID,
			"'%s' is not a field; give its highest and lowest bit, below %u, as in :22:16",
			field, reg->width);

	source->scope = reg->scope;
	/* A field of a counter could wrap faster than the kernel looks at it. */
	source->is_gauge = field || !(reg->flags & UAD_REGISTER_COUNTER);
	source->is_energy = !field && reg->flags & UAD_REGISTER_ENERGY;
	source->is_clock = reg->flags & UAD_REGISTER_CLOCK;
	channel->source = UAD_SOURCE_REGISTER;
	channel->flags = source->is_gauge ? UAD_CHANNEL_GAUGE : 0;
	channel->address = reg->address;
	return 0;
}

/* "uncore_imc" means uncore_imc_0, uncore_imc_1 and so on, but not uncore_imc_uclk_0. */
static bool is_box_of(const char *pmu, const char *kind)
{
	const char *rest = text_after(pmu, kind);
	uint64_t number;

	/* A hybrid part has cpu_core and cpu_atom in place of cpu, each on its own CPUs. */
	if (!strcasecmp(kind, "cpu"))
		return rest && *rest == '_';
	return rest && *rest++ == '_' && text_to_number(&rest, 10, &number) && !*rest;
}

static void describe_pmu(struct source *source, struct machine *machine, const struct uad_pmu *pmu)
{
	struct sysfs_text readers;

	source->is_energy = text_after(pmu->name, "power");
	source->is_per_cache = !strcmp(pmu->name, "amd_l3");
	source->scope = source->is_per_cache ? UAD_SCOPE_NODE : pmu->scope;
	if (source->is_per_cache && sysfs_read(&readers, pmu->name, "cpumask"))
		source->readers = arena_strndup(&machine->arena, readers.text, SIZE_MAX);
}

static int resolve_event(struct source *source, struct machine *machine, const char *text,
			 struct uncadapt_error *error)
{
	const size_t length = strcspn(text, "/");
	const char *name = arena_strndup(&machine->arena, text, length);
	const char *terms = text_after(text + length, "/config=");
	uint64_t config;

	if (!name)
		return fail_memory(error);
	if (!terms || !text_to_number(&terms, 0, &config) || strcmp(terms, "/"))
		return fail(error, UNCADAPT_ERR_INVALID,
			    "it is neither msr:ADDRESS nor PMU/config=NUMBER/");

	for (const struct uad_pmu *pmu = machine->pmus; pmu < machine->pmus + machine->pmu_count;
	     pmu++) {
		struct uad_channel *channel;

		if (is_box_of(pmu->name, name))
			source->skips_absent = true;
		else if (strcasecmp(pmu->name, name))
			continue;
		channel = ARENA_APPEND(&machine->arena, source->channels, source->channel_count);
		if (!channel)
			return fail_memory(error);
		channel->source = UAD_SOURCE_EVENT;
		channel->config[0] = config;
		memcpy(channel->pmu, pmu->name, sizeof(channel->pmu));
		describe_pmu(source, machine, pmu);
	}
	if (source->channel_count)
		return 0;
	return fail(error, UNCADAPT_ERR_UNAVAILABLE, "the kernel has no PMU %s%s", name,
		    machine->info.flags & UAD_MACHINE_VIRTUAL ? " in this virtual machine" :
		    text_after(name, "uncore_") ? "; as root, try: modprobe intel-uncore" :
						  "");
}

int source_resolve(struct source *source, struct machine *machine, const char *text,
		   struct uncadapt_error *error)
{
	const char *reg = text_after(text, "msr:");

	*source = (struct source){ .text = text };
	return reg ? resolve_register(source, machine, reg, error) :
		     resolve_event(source, machine, text, error);
}
