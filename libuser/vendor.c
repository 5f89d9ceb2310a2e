// SPDX-License-Identifier: BSD-3-Clause
/* Vendor names such as unc_m_cas_count.rd: a few built in, and the rest from event files. */
#include <string.h>
#include <strings.h>

#include "error.h"
#include "pmu.h"
#include "vendor.h"

#define SCALED_IMC (HASWELL_EP | BROADWELL_EP | BROADWELL_DE | SKYLAKE_SP)
#define EARLY_IMC  (SANDY_BRIDGE_EP | IVY_BRIDGE_EP | SCALED_IMC)

/* clang-format off */
#define CAS_RD(chips, code) \
	{ chips, { "unc_m_cas_count.rd", "uncore_imc", "config=" #code, 1, "count", \
		   "Reads of 64 bytes from memory" } }
#define CAS_WR(chips, code) \
	{ chips, { "unc_m_cas_count.wr", "uncore_imc", "config=" #code, 1, "count", \
		   "Writes of 64 bytes to memory" } }

/* Whole config words, so that these need no sysfs. */
static const struct builtin_event {
	enum chip_set chips;
	struct vendor_event event;
} builtin_events[] = {
	{ SCALED_IMC, { "llc_misses.mem_read", "uncore_imc", "config=0x0304", 64, "Bytes",
			"Data read from memory" } },
	{ SCALED_IMC, { "llc_misses.mem_write", "uncore_imc", "config=0x0c04", 64, "Bytes",
			"Data written to memory" } },
	CAS_RD(EARLY_IMC, 0x0304), CAS_WR(EARLY_IMC, 0x0c04),
	CAS_RD(KNIGHTS_LANDING, 0x0103), CAS_WR(KNIGHTS_LANDING, 0x0203),
	CAS_RD(ICE_LAKE_SP, 0x0f04), CAS_WR(ICE_LAKE_SP, 0x3004),
	CAS_RD(SAPPHIRE_RAPIDS, 0xcf05), CAS_WR(SAPPHIRE_RAPIDS, 0xf005),
	{ KNIGHTS_LANDING, { "unc_e_rpq_inserts", "uncore_edc_eclk", "config=0x0101", 1, "count",
			     "Reads of 64 bytes from MCDRAM" } },
	{ KNIGHTS_LANDING, { "unc_e_wpq_inserts", "uncore_edc_eclk", "config=0x0102", 1, "count",
			     "Writes of 64 bytes to MCDRAM" } },
	{ KNIGHTS_LANDING, { "unc_m_u_clockticks", "uncore_imc_uclk", "config=0", 1, "count",
			     "Cycles of the memory controllers' uncore clock" } },
};
/* clang-format on */

static const struct vendor_event *find_builtin(const struct machine *machine, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(builtin_events); i++)
		if (builtin_events[i].chips & machine->chip->set &&
		    !strcasecmp(builtin_events[i].event.name, name))
			return &builtin_events[i].event;
	return NULL;
}

/* Those called @name, or all if it is NULL. */
static int read_files(struct machine *machine, const char *name, struct vendor_events *events,
		      struct uncadapt_error *error)
{
	struct vendor_files *files = machine->vendor_files;
	int err = 0;

	if (!files) {
		files = ARENA_NEW(&machine->arena, struct vendor_files, 1);
		err = files ? mapfile_choose(files, machine, error) : fail_memory(error);
		if (err)
			return err;
		machine->vendor_files = files;
	}
	for (uint32_t i = 0; i < files->count && !err; i++)
		err = perfmon_read(events, &machine->arena, &files->items[i], name, error);
	return err;
}

/* A name is asked for once to find its PMU, and again for that PMU's terms. */
static int look_up(struct machine *machine, const char *name, struct vendor_events *events,
		   struct uncadapt_error *error)
{
	const struct vendor_files *files = machine->vendor_files;
	int err;

	if (files && files->last_name && !strcmp(files->last_name, name)) {
		*events = files->last;
		return 0;
	}
	err = read_files(machine, name, events, error);
	if (!err) {
		machine->vendor_files->last_name = arena_strndup(&machine->arena, name, SIZE_MAX);
		machine->vendor_files->last = *events;
	}
	return err;
}

static bool is_for(const struct vendor_event *event, const char *pmu)
{
	return event && (!pmu || pmu_is_named(pmu, event->pmu));
}

/* Sets @event to the one for @pmu, or for any PMU if that is NULL; or to NULL. */
int vendor_find(struct machine *machine, const char *name, const char *pmu,
		const struct vendor_event **event, struct uncadapt_error *error)
{
	struct vendor_events events = {};
	int err;

	*event = find_builtin(machine, name);
	if (is_for(*event, pmu))
		return 0;
	*event = NULL;
	err = look_up(machine, name, &events, error);
	for (uint32_t i = 0; i < events.count && !err && !*event; i++)
		if (is_for(&events.items[i], pmu))
			*event = &events.items[i];
	return err;
}

static int offer_event(const struct browser *browser, const struct vendor_event *event)
{
	const struct uad_pmu *pmu;
	const char *name = event->name;

	/* The halves of a hybrid part have many names in common. */
	if (text_after(event->pmu, "cpu_"))
		name = arena_printf(&browser->machine->arena, "%s/%s/", event->pmu, name);
	if (!name)
		return fail_memory(browser->error);
	if (!event->terms || !browser_wants(browser, name))
		return 0;
	pmu = pmu_find(browser->machine, event->pmu, NULL);
	if (!pmu)
		return 0;
	return browser->visit(browser, &(struct offer){ name, event->unit, event->description,
							pmu_scope(pmu), pmu });
}

int vendor_browse(const struct browser *browser)
{
	struct machine *machine = browser->machine;
	struct vendor_events events = {};
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(builtin_events) && !err; i++)
		if (builtin_events[i].chips & machine->chip->set)
			err = offer_event(browser, &builtin_events[i].event);
	if (!err && browser->pattern)
		err = read_files(machine, NULL, &events, browser->error);
	for (uint32_t i = 0; i < events.count && !err; i++)
		if (!find_builtin(machine, events.items[i].name))
			err = offer_event(browser, &events.items[i]);
	return err;
}
