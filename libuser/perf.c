// SPDX-License-Identifier: BSD-3-Clause
/*
 * perf's ways to write an event:
 *	cpu/event=0xc7,umask=0x01/u  uncore_imc/cas_count_read/
 *	cycles:k  r01c7  llc_misses.mem_read  cycles/name=ticks/
 */
#include <stdio.h>
#include <string.h>

#include "error.h"
#include "perf.h"
#include "pmu.h"
#include "sysfs.h"
#include "terms.h"
#include "vendor.h"

#define PERF_MODIFIERS "ukhIGHpPSDWebR"

static int parse_modifiers(const char *text, uint16_t *flags, struct uncadapt_error *error)
{
	const bool user = strchr(text, 'u'), kernel = strchr(text, 'k');

	/* Every event is pinned (D), and precision (p, P) is about sampling. */
	if (text[strspn(text, "ukDpP")])
		return fail(
			error, UNCADAPT_ERR_INVALID,
			"'%s' has a modifier that the module cannot apply; it has u for user mode and k for kernel mode",
			text);
	*flags = user == kernel ? 0 : user ? UAD_CHANNEL_NO_KERNEL : UAD_CHANNEL_NO_USER;
	return 0;
}

/* Sums the PMUs that @name means. One half of a hybrid part may lack the other's event. */
int perf_resolve_terms(struct source *source, struct machine *machine, const char *name,
		       const char *terms, uint16_t flags, struct uncadapt_error *error)
{
	struct encoder encoder = { machine, source, .event.flags = flags, .error = error };
	int err = 0;

	if (!pmu_find(machine, name, NULL))
		return pmu_fail_absent(machine, name, error);
	pmu_for_each(pmu, machine, name) {
		if (!encoder.pmu || strcmp(pmu_kind(encoder.pmu).text, pmu_kind(pmu->name).text)) {
			encoder.pmu = pmu->name;
			err = terms_encode(&encoder, terms);
		}
		if (err == -ENOENT)
			continue;
		if (!err && source->channel_count && source->scope != pmu_scope(pmu))
			err = fail(error, UNCADAPT_ERR_INVALID,
				   "%s matches PMUs of different scopes, which have no sum", name);
		err = err ?: pmu_add_channel(source, machine, name, pmu, &encoder.event, error);
		if (err)
			return err;
	}
	return source->channel_count ? 0 : err;
}

static bool is_raw(const char *name)
{
	const char *digits = text_after(name, "r0x") ?: text_after(name, "r");

	return digits && *digits && !digits[strspn(digits, DIGITS "abcdef")];
}

/* Finds the kind of PMU that has the event @name. Returns 1 if none has. */
static int find_owner(struct machine *machine, const char *name, struct pmu_name *owner,
		      struct uncadapt_error *error)
{
	const struct vendor_event *event;
	int err;

	*owner = pmu_kind(is_raw(name) ? "cpu" : "");
	pmu_for_each(pmu, machine, "*") {
		const struct pmu_name kind = pmu_kind(pmu_is_core(pmu->name) ? "cpu" : pmu->name);
		struct sysfs_text terms;
		const char *file = name;

		if (!pmu_leads_kind(machine, pmu) ||
		    !sysfs_read_event(&terms, machine, pmu->name, &file))
			continue;
		if (*owner->text && strcmp(owner->text, kind.text))
			return fail(
				error, UNCADAPT_ERR_INVALID,
				"several PMUs have this event; say which, as in %s/%s/ or %s/%s/",
				owner->text, name, kind.text, name);
		*owner = kind;
	}
	if (*owner->text)
		return 0;
	err = vendor_find(machine, name, NULL, &event, error);
	if (err || !event)
		return err ?: 1;
	snprintf(owner->text, sizeof(owner->text), "%s",
		 pmu_is_core(event->pmu) ? "cpu" : event->pmu);
	return 0;
}

/* Returns 1 if @text is a bare name that perf would not know either. */
int perf_resolve(struct source *source, struct machine *machine, const char *text,
		 struct uncadapt_error *error)
{
	char *rest = arena_strndup(&machine->arena, text, SIZE_MAX);
	const bool has_slash = strchr(text, '/');
	char *head = strsep(&rest, has_slash ? "/" : ":");
	const char *terms = has_slash ? strsep(&rest, "/") : "";
	const char *modifiers = rest ? rest + (has_slash && *rest == ':') : "";
	struct pmu_name owner;
	uint16_t flags;
	int err = 1;

	if (!head)
		return fail_memory(error);
	if (has_slash && (!rest || !*head))
		return fail(error, UNCADAPT_ERR_INVALID,
			    "it is not of the form PMU/TERMS/, as in cpu/event=0xc7,umask=0x01/");
	if (!has_slash && modifiers[strspn(modifiers, PERF_MODIFIERS)])
		return 1;

	text_to_lower(head);
	/* Without "=" between the slashes, the head is a PMU, even if an absent one. */
	if (!has_slash || (!pmu_find(machine, head, NULL) && !text_after(terms, "config=") &&
			   (!*terms || strchr(terms, '='))))
		err = find_owner(machine, head, &owner, error);
	if (err < 0 || (err && !has_slash))
		return err;
	if (!err) {
		terms = *terms ? arena_printf(&machine->arena, "%s,%s", head, terms) : head;
		head = owner.text;
	}
	if (!terms)
		return fail_memory(error);
	return parse_modifiers(modifiers, &flags, error) ?:
		       perf_resolve_terms(source, machine, head, terms, flags, error);
}

static int offer_event(const struct browser *browser, const struct uad_pmu *pmu, const char *event)
{
	const struct pmu_name kind = pmu_kind(pmu->name);
	char name[MAX_ITEM_LENGTH], description[MAX_ITEM_LENGTH];
	struct sysfs_text terms, unit;

	snprintf(name, sizeof(name), "%s/%s/", kind.text, event);
	if (!browser_wants(browser, name) ||
	    sysfs_read(&terms, browser->machine, pmu->name, "events/%s.snapshot", event) ||
	    !sysfs_read(&terms, browser->machine, pmu->name, "events/%s", event))
		return 0;
	if (!sysfs_read(&unit, browser->machine, pmu->name, "events/%s.unit", event))
		strcpy(unit.text, "count");
	snprintf(description, sizeof(description), "%.200s%s", terms.text,
		 pmu_find(browser->machine, kind.text, pmu) ? ", summed over the boxes" : "");
	return browser->visit(browser,
			      &(struct offer){ name, unit.text, description, pmu_scope(pmu), pmu });
}

/* The events that the kernel names. */
int perf_browse(const struct browser *browser)
{
	int err = 0;

	pmu_for_each(pmu, browser->machine, "*") {
		struct text_list events = {};

		if (pmu_leads_kind(browser->machine, pmu))
			events = sysfs_list(browser->machine, pmu->name, "events");
		for (uint32_t i = 0; i < events.count && !err; i++)
			err = offer_event(browser, pmu, events.items[i]);
	}
	return err;
}
