// SPDX-License-Identifier: BSD-3-Clause
/* The kernel's PMUs, and which of them a name means. None of this needs sysfs. */
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "direct.h"
#include "error.h"
#include "pmu.h"
#include "sysfs.h"

#define MAX_BOXES 1024

/* A hybrid part has cpu_core and cpu_atom in place of cpu, each on its own CPUs. */
bool pmu_is_core(const char *pmu)
{
	return !strcmp(pmu, "cpu") || text_after(pmu, "cpu_");
}

/* Without its box number: uncore_imc for uncore_imc_4. */
struct pmu_name pmu_kind(const char *pmu)
{
	struct pmu_name kind;
	char *last;

	snprintf(kind.text, sizeof(kind.text), "%s", pmu);
	last = strrchr(kind.text, '_');
	if (last && last[1] && !last[1 + strspn(last + 1, DIGITS)])
		*last = '\0';
	return kind;
}

/* As in perf, "uncore_" may be left out. */
static bool is_spelt(const char *pmu, const char *name)
{
	const char *rest = text_after(pmu, "uncore_");

	return !strcasecmp(pmu, name) || (rest && !strcasecmp(rest, name));
}

/* "uncore_imc" means uncore_imc_0, uncore_imc_1 and so on, but not uncore_imc_uclk_0. */
bool pmu_is_named(const char *pmu, const char *name)
{
	if (text_is_pattern(name))
		return !fnmatch(name, pmu, FNM_CASEFOLD);
	return is_spelt(pmu, name) || is_spelt(pmu_is_core(pmu) ? "cpu" : pmu_kind(pmu).text, name);
}

/* The next that @name means; the first if @after is NULL. */
const struct uad_pmu *pmu_find(const struct machine *machine, const char *name,
			       const struct uad_pmu *after)
{
	for (const struct uad_pmu *pmu = after ? after + 1 : machine->pmus;
	     pmu < machine->pmus + machine->pmu_count; pmu++)
		if (pmu_is_named(pmu->name, name))
			return pmu;
	return NULL;
}

/* The boxes of a kind have the same events and formats, so one can speak for all. */
bool pmu_leads_kind(const struct machine *machine, const struct uad_pmu *pmu)
{
	return pmu_find(machine, pmu_kind(pmu->name).text, NULL) == pmu;
}

static bool is_per_cache(const struct uad_pmu *pmu)
{
	return !strcmp(pmu->name, "amd_l3");
}

enum uad_scope pmu_scope(const struct uad_pmu *pmu)
{
	return is_per_cache(pmu) ? UAD_SCOPE_NODE : pmu->scope;
}

/* Such as "[0-1,4-5]"; "" if they have no numbers, and NULL when memory runs out. */
const char *pmu_box_numbers(struct machine *machine, const char *kind)
{
	bool is_present[MAX_BOXES + 1] = {};
	const char *text = "";

	pmu_for_each(pmu, machine, kind) {
		const char *suffix = text_after(pmu->name + strlen(pmu_kind(pmu->name).text), "_");
		uint64_t number;

		if (suffix && text_to_number(&suffix, 10, &number) && number < MAX_BOXES)
			is_present[number] = true;
	}
	for (uint32_t last = 0, first = 0; last < MAX_BOXES && text; last++) {
		if (!is_present[last])
			first = last + 1;
		else if (!is_present[last + 1] && first == last)
			text = arena_printf(&machine->arena, "%s,%u", text, last);
		else if (!is_present[last + 1])
			text = arena_printf(&machine->arena, "%s,%u-%u", text, first, last);
	}
	return text && *text ? arena_printf(&machine->arena, "[%s]", text + 1) : text;
}

int pmu_fail_absent(struct machine *machine, const char *name, struct uncadapt_error *error)
{
	const struct pmu_name kind = pmu_kind(name);
	const char *numbers = pmu_box_numbers(machine, kind.text);
	struct nearest nearest = { .typed = name };
	int err;

	if (!numbers)
		return fail_memory(error);
	if (pmu_find(machine, kind.text, NULL))
		return fail(error, UNCADAPT_ERR_UNAVAILABLE, "this part has no box %s, only %s%s%s",
			    name, kind.text, *numbers ? "_" : "", numbers);
	if (direct_lacks_kind(machine, kind.text))
		return fail(
			error, UNCADAPT_ERR_UNAVAILABLE,
			"only Linux's driver offers the box %s, and it is not loaded; as root, try: modprobe intel-uncore",
			name);

	for (uint32_t i = 0; i < machine->pmu_count; i++) {
		nearest_offer(&nearest, &machine->arena, pmu_kind(machine->pmus[i].name).text);
		nearest_consider(&nearest, machine->pmus[i].name);
	}
	err = fail(error, UNCADAPT_ERR_UNAVAILABLE, "the kernel has no PMU %s", name);
	if (machine->info.flags & UAD_MACHINE_VIRTUAL)
		error_append(error, " in this virtual machine");
	else if (nearest_is_close(&nearest))
		error_append(error, "; did you mean %s?", nearest.name);
	else if (text_after(name, "uncore_") && !pmu_find(machine, "uncore_*", NULL) &&
		 !strcmp(machine->info.vendor, "GenuineIntel"))
		error_append(error, "; as root, try: modprobe intel-uncore");
	return err;
}

/* Adds @event's config and flags on @pmu, which is one of those that @name means. */
int pmu_add_channel(struct source *source, struct machine *machine, const char *name,
		    const struct uad_pmu *pmu, const struct uad_channel *event,
		    struct uncadapt_error *error)
{
	struct uad_channel *channel;
	struct sysfs_text readers;

	if (event->flags && !pmu_is_core(pmu->name))
		return fail(
			error, UNCADAPT_ERR_INVALID,
			"%s cannot tell user mode from kernel mode; only the cores' counters can",
			pmu_kind(pmu->name).text);
	channel = ARENA_APPEND(&machine->arena, source->channels, source->channel_count);
	if (!channel)
		return fail_memory(error);
	*channel = *event;
	channel->source = UAD_SOURCE_EVENT;
	memcpy(channel->pmu, pmu->name, sizeof(channel->pmu));

	source->scope = pmu_scope(pmu);
	source->skips_absent = !is_spelt(pmu->name, name);
	source->is_energy = text_after(pmu->name, "power");
	source->is_per_cache = is_per_cache(pmu);
	if (source->is_per_cache && sysfs_read(&readers, machine, pmu->name, "cpumask"))
		source->readers = arena_strndup(&machine->arena, readers.text, SIZE_MAX);
	return 0;
}
