// SPDX-License-Identifier: BSD-3-Clause
/*
 * The metrics that a site adds, in sections such as
 *
 *	[flops.per_joule]
 *	formula = flops.total / power.package
 *	unit = 1/J
 */
#include <strings.h>

#include "compile.h"
#include "error.h"
#include "ini.h"
#include "site.h"
#include "text.h"

#define MAX_UNIT_LENGTH 15
/* With these, a unit needs quoting in no output format. */
#define UNIT_CHARS NAME_CHARS "%/*^()-"

enum key {
	FORMULA,
	UNIT,
	DESCRIPTION,
	DEVICE,
	TOTAL,
	KEY_COUNT
};

static const char *const keys[] = { "formula", "unit", "description", "device", "total" };

static int check_name(const char *name, struct uncadapt_error *error)
{
	static const char *const reserved[] = { "seconds", "tsc_hz", "once", "rotate", "flex" };

	for (size_t i = 0; i < ARRAY_SIZE(reserved); i++)
		if (!strcasecmp(name, reserved[i]))
			return fail(error, UNCADAPT_ERR_INVALID,
				    "'%s' is a word of the formula language", name);
	return 0;
}

/* Gives 0 for @first and 1 for @second. */
static int parse_choice(const char *word, const char *first, const char *second,
			struct uncadapt_error *error)
{
	if (strcasecmp(word, first) && strcasecmp(word, second))
		return fail(error, UNCADAPT_ERR_INVALID, "'%.80s' is neither %s nor %s", word,
			    first, second);
	return !strcasecmp(word, second);
}

static int parse_value(struct metric *metric, enum key key, const char *value,
		       struct uncadapt_error *error)
{
	int choice = 0;

	switch (key) {
	case UNIT:
		if (!ini_is_made_of(value, UNIT_CHARS, MAX_UNIT_LENGTH))
			return fail(
				error, UNCADAPT_ERR_INVALID,
				"'%.80s' is not a unit; use at most %d ASCII letters, digits and %%/*^()-_.",
				value, MAX_UNIT_LENGTH);
		metric->unit = value;
		break;
	case DESCRIPTION:
		metric->description = value;
		break;
	case DEVICE:
		choice = parse_choice(value, "cpu", "node", error);
		metric->device = choice ? PER_NODE : PER_SOURCE;
		break;
	case TOTAL:
		choice = parse_choice(value, "sum", "mean", error);
		metric->total = choice ? TOTAL_MEAN : TOTAL_SUM;
		break;
	default:
		/* The formula is checked once all files are read. */
		break;
	}
	return choice < 0 ? choice : 0;
}

/* What a section leaves out stays as it was. One for another chip can only add a name. */
static int apply_metric(struct machine *machine, const struct ini_section *section,
			const struct metric *from)
{
	struct catalog *catalog = &machine->catalog;
	struct metric *metric = catalog_metric(catalog, from->name);

	if (metric ? !section->is_for_this_chip || section->problem : !from->unit)
		return 0;
	if (!metric)
		metric = ARENA_APPEND(&machine->arena, catalog->metrics, catalog->metric_count);
	if (!metric)
		return -ENOMEM;
	metric->name = metric->name ?: from->name;
	metric->unit = from->unit ?: metric->unit;
	metric->description = from->description ?: metric->description ?: "Defined by the site";
	metric->device = section->values[DEVICE] ? from->device : metric->device;
	metric->total = from->total ?: metric->total;
	return 0;
}

static int take_section(void *context, struct ini_section *section)
{
	struct machine *machine = context;
	struct metric metric = { .name = section->name };
	struct site_definition *added;
	struct uncadapt_error cause;
	int err = 0;

	if (check_name(section->name, &cause))
		return ini_report(machine, section, section->place, &cause);
	for (enum key key = 0; key < KEY_COUNT && !err; key++)
		if (section->values[key] && parse_value(&metric, key, section->values[key], &cause))
			err = ini_report(machine, section, section->places[key], &cause);
	err = err ?: ini_require(machine, section, FORMULA, keys[FORMULA]);
	if (err)
		return err;

	added = ARENA_APPEND(&machine->arena, machine->catalog.site, machine->catalog.site_count);
	if (!added)
		return -ENOMEM;
	*added = (struct site_definition){
		.definition = { .name = section->name,
				.chips = section->is_for_this_chip ? ANY_CHIP : 0,
				.formula = section->values[FORMULA] },
		.place = section->places[FORMULA] ?: section->place,
		.problem = section->problem,
	};
	return apply_metric(machine, section, &metric);
}

static int check_formula(struct machine *machine, struct site_definition *site)
{
	struct uncadapt_error cause;

	if (site->problem || !compile_check(machine, site->definition.formula, &cause))
		return 0;
	return ini_keep_problem(machine, site->place, cause.message, &site->problem);
}

int site_load(struct machine *machine)
{
	static const struct ini_format format = {
		"/etc/uncadapt/metrics.d",
		"UNCADAPT_METRICS",
		"*.metrics",
		keys,
		KEY_COUNT,
		take_section,
	};
	int err = ini_load(machine, &format, machine);

	/* Only now, since a formula may use a name from a later file. */
	for (uint32_t i = 0; i < machine->catalog.site_count && !err; i++)
		err = check_formula(machine, &machine->catalog.site[i]);
	return err;
}
