// SPDX-License-Identifier: BSD-3-Clause
/*
 * PAPI's presets, from the table that PAPI installs. libpapi would not do: it has
 * them only for a caller who may use perf_event_open(). In the table, a run of
 * CPU lines says whom the lines after it are for:
 *	CPU,hsw_ep
 *	PRESET,PAPI_L1_TCM,DERIVED_ADD,L1D:REPLACEMENT,L2_RQSTS:ALL_CODE_RD,NOTE,"text"
 */
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "error.h"
#include "file.h"
#include "libpfm.h"
#include "preset.h"

#define TABLE_VARIABLE "PAPI_CSV_EVENT_FILE"
#define TABLE_PATTERN  "/usr/{local/,}share/papi/{,*/}papi_events.csv"
#define MAX_TABLE_KIB  4096
#define BLANKS	       " \t"

static const char *const remark_keywords[] = { "", "NOTE", "SDESC", "LDESC" };

struct search {
	struct machine *machine;
	const char *pmu;
	struct nearest nearest; /* among ours; at distance 0 if any chip has the name */
	char *fields; /* of the definition, after its name */
	struct uncadapt_error *error;
};

/* Like PAPI, take the architectural events only if libpfm4 knows the core no better. */
static int find_core(struct search *search)
{
	const struct libpfm *pfm = libpfm_enter(search->machine, search->error);

	if (!pfm)
		return -errno_of(UNCADAPT_ERR_UNAVAILABLE);
	for (const struct libpfm_pmu *pmu = pfm->pmus; pmu < pfm->pmus + pfm->pmu_count; pmu++)
		if (pmu->info.type == PFM_PMU_TYPE_CORE &&
		    (!search->pmu || !strcmp(search->pmu, "ix86arch")))
			search->pmu = pmu->info.name;
	libpfm_leave();
	if (!search->pmu)
		return fail(search->error, UNCADAPT_ERR_UNAVAILABLE,
			    "libpfm4 does not know the cores of %s; name perf's events instead",
			    search->machine->chip_text);
	return 0;
}

static const char *find_table(const struct search *search)
{
	const char *path = secure_getenv(TABLE_VARIABLE);
	glob_t tables = {};

	if (path && *path)
		return path;
	path = glob(TABLE_PATTERN, GLOB_BRACE, NULL, &tables) ?
		       NULL :
		       arena_strndup(&search->machine->arena, tables.gl_pathv[0], SIZE_MAX);
	globfree(&tables);
	return path;
}

/* Without the blanks around it; "" past the last one. */
static const char *next_field(char **rest)
{
	char *field = strsep(rest, ",");

	if (!field)
		return "";
	field += strspn(field, BLANKS);
	for (char *end = strchr(field, '\0'); end > field && strchr(BLANKS, end[-1]);)
		*--end = '\0';
	return field;
}

/* The last definition holds. */
static void scan_table(struct search *search, char *text)
{
	bool in_heading = false, is_ours = false;

	while (*text) {
		char *rest = file_next_line(&text);
		const char *keyword = next_field(&rest), *subject = next_field(&rest);

		if (!strcasecmp(keyword, "CPU")) {
			is_ours = (in_heading && is_ours) || !strcasecmp(subject, search->pmu);
			in_heading = true;
		} else if (!strcasecmp(keyword, "PRESET")) {
			const bool is_named = !strcasecmp(subject, search->nearest.typed);

			in_heading = false;
			if (is_named)
				search->nearest =
					(struct nearest){ search->nearest.typed, subject };
			else if (is_ours)
				nearest_consider(&search->nearest, subject);
			if (is_named && is_ours)
				search->fields = rest;
		}
	}
}

static int fail_undefined(const struct search *search, const char *path)
{
	const struct nearest *nearest = &search->nearest;

	if (nearest->name && nearest->distance)
		return fail(
			search->error, UNCADAPT_ERR_UNKNOWN_NAME,
			"unknown event '%s'; did you mean '%.80s'? papi_avail lists the presets",
			nearest->typed, nearest->name);
	return fail(search->error, UNCADAPT_ERR_UNAVAILABLE,
		    "%s does not define it for %s; name a native event instead", path, search->pmu);
}

/* They take turns if a session has too many, since lists of presets are often long. */
static int emit_native(struct compiler *compiler, const char *event)
{
	return emit_source(compiler, event, FLEXIBLE);
}

/* As in "N0|N1|2|*|+", where N0 is the first event. */
static int emit_postfix(struct compiler *compiler, const char *postfix,
			const struct text_list *events)
{
	const char *next = postfix;
	unsigned int depth = 0;
	int err = 0;

	while (!err && *(next += strspn(next, "|" BLANKS))) {
		const char *digits = text_after(next, "N");
		uint64_t number;

		if (strchr("+-*/", *next) && depth >= 2) {
			err = emit_step(compiler, (struct step){ *next++ });
			depth--;
		} else if (digits && text_to_number(&digits, 10, &number) &&
			   number < events->count) {
			err = emit_native(compiler, events->items[number]);
			next = digits;
			depth++;
		} else if (text_to_number(&next, 10, &number)) {
			err = emit_number(compiler, (double)number);
			depth++;
		} else {
			break;
		}
	}
	if (!err && (*next || depth != 1 || !compiler->program->operand_count))
		return fail(compiler->error, UNCADAPT_ERR_INVALID,
			    "PAPI's formula '%.80s' is malformed", postfix);
	return err;
}

static int emit_chain(struct compiler *compiler, struct step operation,
		      const struct text_list *events)
{
	int err = emit_native(compiler, events->items[0]);

	for (uint32_t i = 1; i < events->count && !err; i++)
		err = emit_native(compiler, events->items[i]) ?: emit_step(compiler, operation);
	return err;
}

static int emit_fields(struct compiler *compiler, char *fields)
{
	const char *type = next_field(&fields);
	const char *postfix = strcasecmp(type, "DERIVED_POSTFIX") ? NULL : next_field(&fields);
	struct text_list events = {};
	const char *event;

	/* They have no PMU in front, since some are the architectural PMU's. */
	while (TEXT_INDEX(remark_keywords, event = next_field(&fields)) < 0)
		if (text_list_add(&compiler->machine->arena, &events, event, MAX_ITEM_LENGTH))
			return fail_memory(compiler->error);
	if (!events.count)
		return fail(compiler->error, UNCADAPT_ERR_INVALID,
			    "PAPI's table gives it no event");
	if (postfix)
		return emit_postfix(compiler, postfix, &events);
	if (!strcasecmp(type, "NOT_DERIVED"))
		return emit_native(compiler, events.items[0]);
	if (!strcasecmp(type, "DERIVED_ADD"))
		return emit_chain(compiler, (struct step){ ADD }, &events);
	if (!strcasecmp(type, "DERIVED_SUB"))
		return emit_chain(compiler, (struct step){ SUBTRACT }, &events);
	return fail(compiler->error, UNCADAPT_ERR_UNAVAILABLE,
		    "PAPI's %.40s is not supported; a site file can give a formula", type);
}

int emit_preset(struct compiler *compiler, const char *name)
{
	struct uncadapt_error *const error = compiler->error;
	struct search search = { compiler->machine, .nearest.typed = name, .error = error };
	const char *path = find_table(&search);
	struct uncadapt_error cause;
	struct arena table = {};
	char *text;
	int err;

	if (!path)
		return fail(error, UNCADAPT_ERR_UNAVAILABLE,
			    "presets need PAPI's papi_events.csv; install PAPI, or set %s to it",
			    TABLE_VARIABLE);
	err = find_core(&search);
	if (!err && file_read(&table, path, MAX_TABLE_KIB, &text, &cause))
		err = fail(error, UNCADAPT_ERR_UNAVAILABLE, "%s: %s", path, cause.message);
	if (!err) {
		scan_table(&search, text);
		err = search.fields ? emit_fields(compiler, search.fields) :
				      fail_undefined(&search, path);
	}
	arena_free(&table);
	return err;
}
