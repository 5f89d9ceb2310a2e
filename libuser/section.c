// SPDX-License-Identifier: BSD-3-Clause
/*
 * The text of a site file: sections such as
 *
 *	[flops.per_joule]	# a comment
 *	formula = flops.total / power.package
 *	unit = 1/J
 *
 * A fault spoils its own section, and no other.
 */
#include <string.h>
#include <strings.h>

#include "error.h"
#include "file.h"
#include "site.h"
#include "text.h"

#define MAX_SECTIONS	1024
#define MAX_PROBLEMS	16
#define MAX_LINE_LENGTH 4096
#define MAX_NAME_LENGTH 63
#define MAX_UNIT_LENGTH 15
/* With these, a unit needs quoting in no output format. */
#define UNIT_CHARS NAME_CHARS "%/*^()-"

enum key {
	FORMULA,
	UNIT,
	DESCRIPTION,
	DEVICE,
	TOTAL,
	CHIPS,
	KEY_COUNT
};

static const char *const keys[] = {
	[FORMULA] = "formula", [UNIT] = "unit",	  [DESCRIPTION] = "description",
	[DEVICE] = "device",   [TOTAL] = "total", [CHIPS] = "chips",
};

struct section {
	struct site_definition site; /* has no name if its heading is faulty */
	struct metric metric;
	uint32_t given; /* a bit for each key */
};

struct parser {
	struct machine *machine;
	const char *path;
	unsigned int line;
	struct section section;
	struct uncadapt_error cause;
};

#define fail_line(parser, ...) fail(&(parser)->cause, UNCADAPT_ERR_INVALID, __VA_ARGS__)

/* Keeps a fault for the user to see, and in @problem unless that is NULL. */
int site_report(struct machine *machine, const char *place, const char *cause, const char **problem)
{
	struct catalog *catalog = &machine->catalog;
	struct uncadapt_error whole;
	const char *text, **kept;

	error_set(&whole, UNCADAPT_ERR_INVALID, "%s: %s", place, cause);
	text = arena_strndup(&machine->arena, whole.message, SIZE_MAX);
	if (!text)
		return -ENOMEM;
	if (problem)
		*problem = text;
	if (catalog->problem_count > MAX_PROBLEMS)
		return 0;
	kept = ARENA_APPEND(&machine->arena, catalog->problems, catalog->problem_count);
	if (!kept)
		return -ENOMEM;
	*kept = catalog->problem_count > MAX_PROBLEMS ? "the site files have more faults" : text;
	return 0;
}

static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && end[-1] == ' ')
		*--end = '\0';
	return text + strspn(text, " ");
}

static int find_word(const char *word, const char *const *words, int count)
{
	while (count-- && strcasecmp(word, words[count]))
		;
	return count;
}

static bool is_made_of(const char *text, const char *characters, size_t max_length)
{
	const size_t length = strspn(text, characters);

	return length <= max_length && !text[length];
}

static int parse_heading(struct parser *parser, char *line)
{
	static const char *const reserved[] = { "seconds", "tsc_hz", "once", "rotate", "flex" };
	char *const end = line + strlen(line) - 1;
	const char *name;

	if (*end != ']')
		return fail_line(parser, "a heading is a [name] on a line of its own");
	*end = '\0';
	name = trim(line + 1);
	if (!is_made_of(name, NAME_CHARS, MAX_NAME_LENGTH) || strchr("0123456789.", *name))
		return fail_line(
			parser,
			"'%.80s' is not a name; use a letter, then letters, digits, '_' and '.', at most %d in all",
			name, MAX_NAME_LENGTH);
	if (find_word(name, reserved, ARRAY_SIZE(reserved)) >= 0)
		return fail_line(parser, "'%s' is a word of the formula language", name);
	if (parser->machine->catalog.site_count == MAX_SECTIONS)
		return fail_line(parser, "the site files have more than %d sections", MAX_SECTIONS);
	parser->section.site.definition.name = name;
	parser->section.metric.name = name;
	return 0;
}

static int parse_chips(struct parser *parser, char *list)
{
	bool has_this_chip = false;

	while (list) {
		const char *word = strsep(&list, ", ");
		const int is_this =
			*word ? chip_is(&parser->machine->info, word, &parser->cause) : 0;

		if (is_this < 0)
			return is_this;
		has_this_chip |= is_this;
	}
	parser->section.site.definition.chips = has_this_chip ? ANY_CHIP : 0;
	return 0;
}

/* Gives 0 for @first and 1 for @second. */
static int parse_choice(struct parser *parser, const char *word, const char *first,
			const char *second)
{
	const int choice = find_word(word, (const char *const[]){ first, second }, 2);

	return choice < 0 ? fail_line(parser, "'%.80s' is neither %s nor %s", word, first, second) :
			    choice;
}

static int parse_value(struct parser *parser, enum key key, char *value)
{
	struct metric *metric = &parser->section.metric;
	int choice = 0;

	switch (key) {
	case FORMULA:
		parser->section.site.definition.formula = value;
		break;
	case UNIT:
		if (!is_made_of(value, UNIT_CHARS, MAX_UNIT_LENGTH))
			return fail_line(
				parser,
				"'%.80s' is not a unit; use at most %d ASCII letters, digits and %%/*^()-_.",
				value, MAX_UNIT_LENGTH);
		metric->unit = value;
		break;
	case DESCRIPTION:
		metric->description = value;
		break;
	case DEVICE:
		choice = parse_choice(parser, value, "cpu", "node");
		metric->device = choice ? PER_NODE : PER_SOURCE;
		break;
	case TOTAL:
		choice = parse_choice(parser, value, "sum", "mean");
		metric->total = choice ? TOTAL_MEAN : TOTAL_SUM;
		break;
	default:
		return parse_chips(parser, value);
	}
	return choice < 0 ? choice : 0;
}

static int parse_setting(struct parser *parser, char *line, const char *place)
{
	struct section *section = &parser->section;
	const char *word = trim(strsep(&line, "="));
	const int key = find_word(word, keys, KEY_COUNT);

	if (!section->site.place)
		return fail_line(parser, "'%.80s' comes before the first [name]", word);
	if (!line)
		return fail_line(parser, "'%.80s' is neither a [name] nor KEY = VALUE", word);
	if (key < 0)
		return fail_line(
			parser,
			"unknown key '%.80s'; there are formula, unit, description, device, total and chips",
			word);
	if (section->given & 1U << key)
		return fail_line(parser, "this section has its %s already", keys[key]);
	line = trim(line);
	if (!*line)
		return fail_line(parser, "the %s is empty", keys[key]);
	section->given |= 1U << key;
	if (key == FORMULA)
		section->site.place = place;
	return parse_value(parser, key, line);
}

/* What a section leaves out stays as it was. One for another chip can only add a name. */
static int apply_metric(struct machine *machine, const struct section *section)
{
	struct catalog *catalog = &machine->catalog;
	const struct metric *from = &section->metric;
	struct metric *metric = catalog_metric(catalog, from->name);

	if (metric ? !section->site.definition.chips || section->site.problem : !from->unit)
		return 0;
	if (!metric)
		metric = ARENA_APPEND(&machine->arena, catalog->metrics, catalog->metric_count);
	if (!metric)
		return -ENOMEM;
	metric->name = metric->name ?: from->name;
	metric->unit = from->unit ?: metric->unit;
	metric->description = from->description ?: metric->description ?: "Defined by the site";
	metric->device = section->given & 1U << DEVICE ? from->device : metric->device;
	metric->total = from->total ?: metric->total;
	return 0;
}

static int end_section(struct parser *parser)
{
	struct machine *machine = parser->machine;
	struct site_definition *site = &parser->section.site, *added;

	if (!site->definition.name)
		return 0;
	if (!site->problem && !site->definition.formula &&
	    site_report(machine, site->place, "this section has no formula", &site->problem))
		return -ENOMEM;
	added = ARENA_APPEND(&machine->arena, machine->catalog.site, machine->catalog.site_count);
	if (!added)
		return -ENOMEM;
	*added = *site;
	return apply_metric(machine, &parser->section);
}

static int check_line(struct parser *parser, const char *line)
{
	if (strlen(line) > MAX_LINE_LENGTH)
		return fail_line(parser, "the line is longer than %d bytes", MAX_LINE_LENGTH);
	for (; *line; line++)
		if ((unsigned char)*line < ' ' || *line == 0x7f)
			return fail_line(parser, "the line has a control character");
	return 0;
}

/* Text that is pasted from a web page has no-break spaces. */
static void make_blanks_plain(char *text)
{
	for (; *text; text++) {
		if (*text == '\t')
			*text = ' ';
		else if (text[0] == '\xc2' && text[1] == '\xa0')
			memset(text, ' ', 2);
	}
}

static int parse_line(struct parser *parser, char *line)
{
	struct site_definition *site = &parser->section.site;
	const char *place;
	int err;

	if (!*line)
		return 0;
	place = arena_printf(&parser->machine->arena, "%s:%u", parser->path, parser->line);
	if (!place || (*line == '[' && end_section(parser)))
		return -ENOMEM;
	if (*line == '[')
		parser->section = (struct section){ { { .chips = ANY_CHIP }, place } };

	err = check_line(parser, line);
	if (!err)
		err = *line == '[' ? parse_heading(parser, line) :
				     parse_setting(parser, line, place);
	/* After a section's first fault, the others may be mere consequences. */
	if (!err || site->problem)
		return 0;
	return site_report(parser->machine, place, parser->cause.message, &site->problem);
}

/* @text must be in the machine's arena: the catalog keeps pieces of it. */
int site_parse(struct machine *machine, const char *path, char *text)
{
	struct parser parser = { machine, path };
	int err = 0;

	make_blanks_plain(text);
	while (*text && !err) {
		parser.line++;
		err = parse_line(&parser, trim(file_next_line(&text)));
	}
	return err ?: end_section(&parser);
}
