// SPDX-License-Identifier: BSD-3-Clause
/* From a name to the bits that it stands for, and what they hold now. */
#include <string.h>
#include <strings.h>

#include "error.h"
#include "setting.h"
#include "source.h"

/* What is read on each device. The first two are needed; a policy may withhold the others. */
enum part {
	OWN_BITS,
	UNITS,
	CONTEXT,
	RANGE,
	PART_COUNT
};

/* The built-in rows of every chip, then the site's. NULL past the last one. */
const struct setting *settings_at(const struct settings *settings, size_t index)
{
	if (index < builtin_setting_count)
		return &builtin_settings[index];
	index -= builtin_setting_count;
	return index < settings->site_count ? &settings->site[index] : NULL;
}

/* The row that holds on this chip, though its register may be missing; or NULL. */
const struct setting *settings_find(const struct settings *settings, const char *name)
{
	const struct setting *row, *first = NULL;

	for (uint32_t i = settings->site_count; i--;)
		if (!strcasecmp(settings->site[i].name, name))
			return &settings->site[i];
	for (row = builtin_settings; row < builtin_settings + builtin_setting_count; row++) {
		if (!(row->chips & settings->machine->chip->set) || strcasecmp(row->name, name))
			continue;
		if (row->problem || register_find(settings->machine, row->register_name, NULL))
			return row;
		first = first ?: row;
	}
	return first;
}

/* Whether @name is a setting here, or a built-in one of any chip. */
bool settings_know(const struct settings *settings, const char *name)
{
	const struct setting *row;

	for (size_t i = 0; (row = settings_at(settings, i)); i++)
		if (!strcasecmp(row->name, name))
			return true;
	return false;
}

/* The names of settings and of registers. */
void settings_suggest(const struct settings *settings, struct nearest *nearest)
{
	const struct machine *machine = settings->machine;
	const struct setting *row;

	for (size_t i = 0; (row = settings_at(settings, i)); i++)
		nearest_consider(nearest, row->name);
	for (uint32_t i = 0; i < machine->register_count; i++)
		if (*machine->registers[i].name)
			nearest_consider(nearest, machine->registers[i].name);
}

/* For a name that settings_know(). The message does not repeat it. */
int control_of_setting(struct control *control, const struct settings *settings, const char *name,
		       struct uncadapt_error *error)
{
	const struct setting *setting = settings_find(settings, name);
	struct uncadapt_error cause;

	if (!setting)
		return fail(error, UNCADAPT_ERR_UNAVAILABLE,
			    "no such setting is known on %s; 'uncadapt list' shows those that are",
			    settings->machine->chip_text);
	if (setting->problem)
		return fail(error, setting->place ? UNCADAPT_ERR_INVALID : UNCADAPT_ERR_UNAVAILABLE,
			    "%s", setting->problem);
	*control = (struct control){
		*setting,
		register_find(settings->machine, setting->register_name, &cause),
	};
	return control->reg ? 0 : fail_with(error, &cause);
}

/* @text is REGISTER[:HIGH:LOW], with or without "msr:". */
int control_of_register(struct control *control, struct machine *machine, const char *text,
			struct uncadapt_error *error)
{
	const char *bare = text_after(text, "msr:") ?: text, *field = strchr(bare, ':');
	const char *name = arena_strndup(&machine->arena, bare, strcspn(bare, ":"));
	struct uncadapt_error cause;
	uint8_t shift = 0, width = 64;

	if (!name)
		return fail_memory(error);
	*control = (struct control){ .reg = register_find(machine, name, &cause), .is_raw = true };
	if (!control->reg)
		return fail_with(error, &cause);
	if (field && !text_to_field(field + 1, control->reg->width, &shift, &width))
		return fail(
			error, UNCADAPT_ERR_INVALID,
			"'%.80s' is not a field; give its highest and lowest bit, below %u, as in :22:16",
			field, control->reg->width);
	control->setting = (struct setting){ text, .mask = UINT64_MAX >> (64 - width) << shift,
					     .scale = SCALE_COUNT };
	return 0;
}

/* A part that the setting does without has no address. */
static int plan_parts(const struct control *control, struct machine *machine,
		      struct uad_access parts[PART_COUNT], struct uncadapt_error *error)
{
	const struct setting *setting = &control->setting;
	const uint64_t address = control->reg->address, own = setting->mask | setting->enable;
	const struct uad_register *reg;
	struct uncadapt_error cause;

	parts[OWN_BITS] = (struct uad_access){ address, .mask = ~own ? own : 0 };
	if (setting_context(setting) != own)
		parts[CONTEXT] = (struct uad_access){ address, .mask = setting_context(setting) };
	reg = setting->range_name ? register_find(machine, setting->range_name, NULL) : NULL;
	if (reg)
		parts[RANGE] = (struct uad_access){ reg->address, .mask = RAPL_RANGE_MASK };
	if (!setting_is_rapl(setting))
		return 0;
	reg = register_find(machine, RAPL_UNITS, &cause);
	if (!reg)
		return fail_with(error, &cause);
	parts[UNITS] =
		(struct uad_access){ reg->address, .mask = RAPL_POWER_MASK | RAPL_TIME_MASK };
	return 0;
}

static void take_part(struct control_state *state, enum part part, const struct uad_access *access)
{
	if (access->error && part <= UNITS && !state->failure.error)
		state->failure =
			(struct uad_channel){ .error = access->error, .address = access->address };
	if (access->error)
		return;
	if (part == UNITS)
		state->units = access->value;
	else if (part == RANGE)
		state->range = access->value;
	else
		state->bits |= access->value;
	state->has_bits |= part == OWN_BITS;
}

/* A state for each device, from one batch. */
struct control_state *control_read(const struct control *control, struct machine *machine,
				   const uint32_t *devices, uint32_t count,
				   struct uncadapt_error *error)
{
	struct control_state *states = ARENA_NEW(&machine->arena, struct control_state, count);
	struct uad_access parts[PART_COUNT] = {}, *accesses, *next;
	uint32_t part_count = 0;

	if (plan_parts(control, machine, parts, error))
		return NULL;
	for (enum part part = 0; part < PART_COUNT; part++)
		part_count += parts[part].address != 0;
	accesses = ARENA_NEW(&machine->arena, struct uad_access, count * part_count);
	if (!states || !accesses) {
		fail_memory(error);
		return NULL;
	}

	next = accesses;
	for (enum part part = 0; part < PART_COUNT; part++) {
		for (uint32_t i = 0; i < count && parts[part].address; i++) {
			parts[part].device = devices[i];
			*next++ = parts[part];
		}
	}
	if (machine_read(machine, accesses, count * part_count, error))
		return NULL;
	for (enum part part = 0; part < PART_COUNT; part++)
		for (uint32_t i = 0; i < count && parts[part].address; i++)
			take_part(&states[i], part, accesses++);
	return states;
}
