// SPDX-License-Identifier: BSD-3-Clause
/*
 * From a name to its source. Registers are written
 *	msr:0x611  msr:PKG_ENERGY_STATUS  msr:THERM_STATUS:22:16
 * and perf.c and papi.c have the names of PMU events.
 */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "box.h"
#include "error.h"
#include "papi.h"
#include "perf.h"
#include "sysfs.h"
#include "vendor.h"

/* Whether @text has a form that only a source can have. */
bool source_is_meant(const char *text)
{
	return strpbrk(text, ":/");
}

static const struct uad_register *keep_box_register(struct machine *machine,
						    const struct uad_register *reg,
						    struct uncadapt_error *error)
{
	const struct uad_register *kept;

	if (box_is_every(reg)) {
		error_set(error, UNCADAPT_ERR_INVALID,
			  "each box of its kind has a register %s; say which, as in %s", reg->name,
			  box_register(reg, 0).name);
		return NULL;
	}
	kept = arena_copy(&machine->arena, reg, 1, sizeof(*reg));
	if (!kept)
		fail_memory(error);
	return kept;
}

/*
 * By address or name, which for a box's register is of one box: IMC4_CTR0.
 * A name that this chip lacks is UNCADAPT_ERR_UNAVAILABLE.
 */
const struct uad_register *register_find(struct machine *machine, const char *text,
					 struct uncadapt_error *error)
{
	struct uad_channel refused = { .source = UAD_SOURCE_REGISTER, .error = -EACCES };
	const char *end = text;
	uint64_t address;
	const bool is_address = text_to_number(&end, 0, &address) && !*end;
	struct uad_register of_box;

	if (is_address ? box_register_at(machine, address, &of_box) :
			 box_register_named(machine, text, &of_box))
		return keep_box_register(machine, &of_box, error);
	for (uint32_t i = 0; i < machine->register_count; i++) {
		const struct uad_register *reg = &machine->registers[i];

		if (is_address ? reg->address == address : *text && !strcasecmp(reg->name, text))
			return reg;
	}
	if (is_address && UAD_BOX_TYPE_OF(address)) {
		error_set(
			error, UNCADAPT_ERR_INVALID,
			"no box has a register 0x%llx on %s; 'uncadapt list' shows those that are known",
			(unsigned long long)address, machine->chip_text);
	} else if (is_address) {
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
	if (field && !text_to_field(field + 1, reg->width, &channel->shift, &channel->width))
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

/* The vendor files come last, so that a faulty one hides no other name. */
int source_browse(const struct browser *browser)
{
	return perf_browse(browser) ?: papi_browse(browser) ?: vendor_browse(browser);
}

/* What was typed named no PMU, so compare it with the event's own name. */
static int consider_offer(const struct browser *browser, const struct offer *offer)
{
	const char *after_pmu = strstr(offer->name, "::"), *slash = strchr(offer->name, '/');
	const char *event = after_pmu ? after_pmu + 2 : slash ? slash + 1 : offer->name;
	char name[MAX_ITEM_LENGTH];

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(event, "/"), event);
	nearest_offer(browser->context, &browser->machine->arena, name);
	return 0;
}

static int fail_unknown(struct machine *machine, const char *name, struct uncadapt_error *error)
{
	const struct catalog *catalog = &machine->catalog;
	struct nearest nearest = { .typed = name };
	const struct browser browser = { machine, "*", consider_offer, &nearest, error };
	int err;

	catalog_suggest(catalog, &nearest);
	sysfs_suggest(&nearest);
	err = nearest_is_close(&nearest) ? 0 : source_browse(&browser);
	if (err)
		return err;
	err = fail(
		error, UNCADAPT_ERR_UNKNOWN_NAME,
		"unknown event '%s'; did you mean '%s'? 'uncadapt list PATTERN' searches them all",
		name, nearest.name);
	/* The name may be in a file that was not read. */
	if (catalog->problem_count)
		error_append(error, "; note %s", catalog->problems[0]);
	if (machine->vendor_files && machine->vendor_files->has_foreign)
		error_append(error, "; the event files in %s for other chips than %s were not used",
			     machine->vendor_files->directory, machine->chip_text);
	return err;
}

/* Most are not MSRs, so their names need no "msr:". */
static bool names_box_register(const struct machine *machine, const char *text)
{
	char name[2 * UAD_NAME_SIZE];
	struct uad_register reg;

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(text, ":"), text);
	return box_register_named(machine, name, &reg);
}

int source_resolve(struct source *source, struct machine *machine, const char *text,
		   struct uncadapt_error *error)
{
	const char *reg = text_after(text, "msr:");
	int err;

	*source = (struct source){ text, .unit = "count", .scale = 1, .only_cpu = UAD_NO_CPU };
	if (reg || names_box_register(machine, text))
		return resolve_register(source, machine, reg ?: text, error);
	if (strstr(text, "::"))
		return papi_resolve(source, machine, text, error);
	err = perf_resolve(source, machine, text, error);
	if (err > 0)
		err = papi_resolve(source, machine, text, error);
	return err > 0 ? fail_unknown(machine, text, error) : err;
}

/* One count in bytes or joules, whatever unit the kernel prefers. */
double source_base_scale(const struct source *source)
{
	return strcmp(source->unit, "MiB") ? source->scale : source->scale * (1 << 20);
}
