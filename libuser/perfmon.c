// SPDX-License-Identifier: BSD-3-Clause
/* Event files: Intel's perfmon JSON, with or without its header, and perf's copies of it. */
#include <json-c/json.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "error.h"
#include "file.h"
#include "pmu.h"
#include "vendor.h"

#define MAX_FILE_KIB 65536

/* Any other unit is "uncore_" and its name. */
static const char *const unit_pmus[][2] = {
	{ "CBO", "uncore_cbox" },   { "SBO", "uncore_sbox" },	  { "QPI LL", "uncore_qpi" },
	{ "UPI LL", "uncore_upi" }, { "iMC_DCLK", "uncore_imc" }, { "MCHBM", "uncore_hbm" },
	{ "iMPH-U", "uncore_arb" }, { "NCU", "uncore_clock" },	  { "L3PMC", "amd_l3" },
	{ "DFPMC", "amd_df" },	    { "UMCPMC", "amd_umc" },	  { "core", "cpu" },
	{ "cpu", "cpu" },	    { "cpu_core", "cpu_core" },	  { "cpu_atom", "cpu_atom" },
};

/* Each becomes perf's term, unless it is 0. Every extra register of a core is config1. */
static const char *const key_terms[][2] = {
	{ "AnyThread", "any" },		  { "CounterMask", "cmask" },
	{ "EdgeDetect", "edge" },	  { "Invert", "inv" },
	{ "PortMask", "ch_mask" },	  { "FCMask", "fc_mask" },
	{ "RdWrMask", "rdwrmask" },	  { "EnAllCores", "enallcores" },
	{ "EnAllSlices", "enallslices" }, { "SliceId", "sliceid" },
	{ "ThreadMask", "threadmask" },	  { "MSRValue", "config1" },
};

/* One event's object. */
struct entry {
	struct arena *arena;
	const struct vendor_file *file;
	struct json_object *object;
	const char *bad_key; /* whose value makes no sense */
};

/* "" if there is none. */
static const char *get_text(const struct entry *entry, const char *key)
{
	const char *text = json_object_get_string(json_object_object_get(entry->object, key));

	return !text || !strcmp(text, "null") || !strcmp(text, "na") ? "" : text;
}

/* The first, where an event has a choice such as "0xB7, 0xBB". */
static unsigned long long get_number(struct entry *entry, const char *key)
{
	const char *text = get_text(entry, key);
	uint64_t number = 0;

	text += strspn(text, " ");
	if (*text && (!text_to_number(&text, 0, &number) || !strchr(", ", *text)))
		entry->bad_key = key;
	return number;
}

static const char *pmu_of(const struct entry *entry)
{
	const char *unit = get_text(entry, "Unit");

	if (!*unit)
		return entry->file->core_pmu ?: "cpu";
	return TEXT_LOOK_UP(unit_pmus, unit) ?:
		       text_to_lower(arena_printf(entry->arena, "uncore_%s", unit));
}

static const char *selector_of(struct entry *entry, const char *pmu)
{
	unsigned long long code = get_number(entry, "EventCode") | get_number(entry, "ExtSel") << 8;
	unsigned long long umask = get_number(entry, "UMask");
	const bool is_fixed = text_after(get_text(entry, "Counter"), "fixed");

	/* Linux knows the first two fixed counters by their programmable twins. */
	if (pmu_is_core(pmu) && (is_fixed || !*get_text(entry, "EventCode")) && !code &&
	    (umask == 1 || umask == 2))
		return umask == 1 ? "event=0xc0" : "event=0x3c";
	if (!pmu_is_core(pmu) && is_fixed)
		return "event=0xff";
	/* Where the port masks are given, the extension only repeats them. */
	if (!get_number(entry, "PortMask") && !get_number(entry, "FCMask"))
		umask |= get_number(entry, "UMaskExt") << 8;
	return arena_printf(entry->arena, "event=%#llx,umask=%#llx", code, umask);
}

static const char *terms_of(struct entry *entry, const char *pmu)
{
	const unsigned long long filter_value = get_number(entry, "FILTER_VALUE");
	const char *filter = get_text(entry, "Filter");
	const char *terms = selector_of(entry, pmu);

	for (size_t i = 0; i < ARRAY_SIZE(key_terms) && terms; i++) {
		const unsigned long long value = get_number(entry, key_terms[i][0]);

		if (value)
			terms = arena_printf(entry->arena, "%s,%s=%#llx", terms, key_terms[i][1],
					     value);
	}
	if (terms && strchr(filter, '='))
		return arena_printf(entry->arena, "%s,%s", terms, filter);
	/* It is for a CHA's second filter register. */
	if (terms && filter_value)
		return arena_printf(entry->arena, "%s,config1=%#llx", terms, filter_value << 32);
	return terms;
}

/* Such as "64Bytes". */
static void take_scale(struct entry *entry, struct vendor_event *event)
{
	const char *text = get_text(entry, "ScaleUnit");

	event->scale = 1;
	if (*text && (!text_to_double(&text, &event->scale) || !isnormal(event->scale) ||
		      event->scale < 0 || !text_is_printable(text)))
		entry->bad_key = "ScaleUnit";
	event->unit = arena_strndup(entry->arena, *text ? text : "count", UAD_NAME_SIZE);
}

/* Why it cannot be counted; "" if it can, and NULL when memory runs out. */
static const char *obstacle_of(const struct entry *entry)
{
	const char *path = entry->file->path;

	if (entry->bad_key)
		return arena_printf(entry->arena, "%s gives it the %s '%.40s', which is no number",
				    path, entry->bad_key, get_text(entry, entry->bad_key));
	if (!*get_text(entry, "EventCode") && !*get_text(entry, "UMask") &&
	    !*get_text(entry, "Unit"))
		return arena_printf(entry->arena, "%s gives it no EventCode", path);
	if (!*get_text(entry, "Unit") && !entry->file->core_pmu)
		return arena_printf(entry->arena,
				    "%s does not say which kind of core it is for; add mapfile.csv",
				    path);
	if (!strcasecmp(get_text(entry, "CounterType"), "freerun"))
		return "it is a free-running counter, which Linux numbers in its own way; 'uncadapt list free_running' shows them";
	return "";
}

/* Likewise for what its user should know. */
static const char *caveat_of(struct entry *entry)
{
	const char *filter = get_text(entry, "Filter");

	if (!entry->file->is_vouched)
		return arena_printf(
			entry->arena,
			"it comes from %s, and neither that name nor a mapfile.csv says that the file is for this chip",
			entry->file->path);
	if (strcasestr(filter, "filter") && !strchr(filter, '=') &&
	    !get_number(entry, "FILTER_VALUE") && text_is_printable(filter))
		return arena_printf(
			entry->arena,
			"it depends on %.60s, which is 0 unless a term sets it, as in NAME/filter_state=0x1/",
			filter);
	return "";
}

/* Adds it if it is called @name, or if that is NULL. */
static int add_entry(struct vendor_events *events, struct entry entry, const char *name)
{
	const char *own_name = get_text(&entry, "EventName"), *obstacle;
	struct vendor_event event, *added;
	char *description;

	if (!*own_name || (name ? strcasecmp(own_name, name) : !text_is_printable(own_name)))
		return 0;
	event.name = text_to_lower(arena_strndup(entry.arena, own_name, MAX_ITEM_LENGTH));
	event.pmu = pmu_of(&entry);
	event.terms = event.pmu ? terms_of(&entry, event.pmu) : NULL;
	description = arena_strndup(entry.arena, get_text(&entry, "BriefDescription"), SIZE_MAX);
	take_scale(&entry, &event);
	obstacle = obstacle_of(&entry);
	event.caveat = obstacle && !*obstacle ? caveat_of(&entry) : obstacle;
	if (!event.name || !event.terms || !description || !event.unit || !event.caveat)
		return -ENOMEM;

	event.description = text_to_printable(description);
	if (*obstacle)
		event.terms = NULL;
	if (!*event.caveat)
		event.caveat = NULL;
	added = ARENA_APPEND(entry.arena, events->items, events->count);
	if (added)
		*added = event;
	return added ? 0 : -ENOMEM;
}

/* Parses the value that starts at @start, which lies in the file's text. */
static int parse(const struct vendor_file *file, const char *start, struct json_object **value,
		 struct uncadapt_error *error)
{
	struct json_tokener *tokener = json_tokener_new();
	enum json_tokener_error fault;
	unsigned int line = 1;
	const char *end;

	if (!tokener)
		return fail_memory(error);
	*value = json_tokener_parse_ex(tokener, start, -1);
	fault = json_tokener_get_error(tokener);
	end = start + json_tokener_get_parse_end(tokener);
	json_tokener_free(tokener);
	if (fault == json_tokener_success)
		return 0;
	for (const char *c = file->text; error && c < end && *c; c++)
		line += *c == '\n';
	return fail(error, UNCADAPT_ERR_INVALID, "it is not JSON: %s in line %u",
		    json_tokener_error_desc(fault), line);
}

/* A file of metrics has no events, and that is no fault. */
static int read_whole(struct vendor_events *events, struct entry entry, const char *name,
		      struct uncadapt_error *error)
{
	struct json_object *root, *array;
	int err = parse(entry.file, entry.file->text, &root, error);
	size_t count;

	if (err)
		return err;
	array = json_object_object_get(root, "Events") ?: root;
	count = json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
	for (size_t i = 0; i < count && !err; i++) {
		entry.object = json_object_array_get_idx(array, i);
		err = add_entry(events, entry, name);
	}
	json_object_put(root);
	return err ? fail_memory(error) : 0;
}

/*
 * A file can have a megabyte, so parse only the objects in which the name is a
 * whole string. Returns 1 if the brace before one does not start its event.
 */
static int read_around(struct vendor_events *events, struct entry entry, const char *name,
		       struct uncadapt_error *error)
{
	const char *const text = entry.file->text;
	const char *quoted = arena_printf(entry.arena, "\"%s\"", name);
	int err = quoted ? 0 : -ENOMEM;

	for (const char *hit = text; !err && (hit = strcasestr(hit, quoted)); hit++) {
		const char *brace = memrchr(text, '{', hit - text);

		if (!brace || parse(entry.file, brace, &entry.object, NULL))
			return 1;
		err = strcasecmp(get_text(&entry, "EventName"), name) ?
			      1 :
			      add_entry(events, entry, name);
		json_object_put(entry.object);
	}
	return err < 0 ? fail_memory(error) : err;
}

/* Adds the file's events that are called @name, or all of them if it is NULL. */
int perfmon_read(struct vendor_events *events, struct arena *arena, struct vendor_file *file,
		 const char *name, struct uncadapt_error *error)
{
	const struct entry entry = { arena, file };
	char *text;
	int err = 0;

	if (!file->text) {
		err = file_read(arena, file->path, MAX_FILE_KIB, &text, error);
		file->text = err ? NULL : text;
	}
	if (file->text) {
		err = name ? read_around(events, entry, name, error) : 1;
		if (err > 0)
			err = read_whole(events, entry, name, error);
	}
	if (err)
		error_prefix(error, "%s", file->path);
	return err;
}
