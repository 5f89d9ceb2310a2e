// SPDX-License-Identifier: BSD-3-Clause
/*
 * Finds a site's files, and cuts them into sections such as
 *
 *	[name]		# a comment
 *	chips = zen4
 *	key = value
 *
 * A fault spoils its own section, and no other.
 */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "error.h"
#include "file.h"
#include "ini.h"
#include "text.h"

#define MAX_FILE_KIB	256
#define MAX_LINE_LENGTH 4096
#define MAX_PROBLEMS	16

struct parser {
	struct machine *machine;
	const struct ini_format *format;
	void *context;
	uint32_t section_count;
	struct ini_section section;
	struct uncadapt_error cause;
};

#define fail_line(parser, ...) fail(&(parser)->cause, UNCADAPT_ERR_INVALID, __VA_ARGS__)

/* Keeps a fault for the user to see, and in @problem unless that is NULL. */
int ini_keep_problem(struct machine *machine, const char *place, const char *cause,
		     const char **problem)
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

/* After a section's first fault, the others may be mere consequences. */
int ini_report(struct machine *machine, struct ini_section *section, const char *place,
	       const struct uncadapt_error *cause)
{
	return section->problem ?
		       0 :
		       ini_keep_problem(machine, place, cause->message, &section->problem);
}

int ini_require(struct machine *machine, struct ini_section *section, uint32_t key,
		const char *key_name)
{
	struct uncadapt_error cause;

	if (section->values[key])
		return 0;
	error_set(&cause, UNCADAPT_ERR_INVALID, "this section has no %s", key_name);
	return ini_report(machine, section, section->place, &cause);
}

char *ini_trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && end[-1] == ' ')
		*--end = '\0';
	return text + strspn(text, " ");
}

bool ini_is_made_of(const char *text, const char *characters, size_t max_length)
{
	const size_t length = strspn(text, characters);

	return length <= max_length && !text[length];
}

static int parse_heading(struct parser *parser, char *line)
{
	char *const end = line + strlen(line) - 1;
	const char *name;

	if (*end != ']')
		return fail_line(parser, "a heading is a [name] on a line of its own");
	*end = '\0';
	name = ini_trim(line + 1);
	if (!ini_is_made_of(name, NAME_CHARS, INI_MAX_NAME_LENGTH) || strchr(DIGITS ".", *name))
		return fail_line(
			parser,
			"'%.80s' is not a name; use a letter, then letters, digits, '_' and '.', at most %d in all",
			name, INI_MAX_NAME_LENGTH);
	if (++parser->section_count > INI_MAX_SECTIONS)
		return fail_line(parser, "the site files have more than %d sections",
				 INI_MAX_SECTIONS);
	parser->section.name = name;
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
	parser->section.is_for_this_chip = has_this_chip;
	return 0;
}

static int fail_key(struct parser *parser, const char *word)
{
	const int err = fail_line(parser, "unknown key '%.80s'; there are", word);

	for (uint32_t i = 0; i < parser->format->key_count; i++)
		error_append(&parser->cause, "%s %s", i ? "," : "", parser->format->keys[i]);
	error_append(&parser->cause, " and chips");
	return err;
}

static int parse_pair(struct parser *parser, char *line, const char *place)
{
	const struct ini_format *format = parser->format;
	struct ini_section *section = &parser->section;
	const char *word = text_to_lower(ini_trim(strsep(&line, "=")));
	const bool is_chips = !strcmp(word, "chips");
	const int key =
		is_chips ? INI_MAX_KEYS - 1 : text_index(format->keys, format->key_count, word);

	if (!section->place)
		return fail_line(parser, "'%.80s' comes before the first [name]", word);
	if (!line)
		return fail_line(parser, "'%.80s' is neither a [name] nor KEY = VALUE", word);
	if (key < 0)
		return fail_key(parser, word);
	if (section->values[key])
		return fail_line(parser, "this section has its %s already", word);
	line = ini_trim(line);
	if (!*line)
		return fail_line(parser, "the %s is empty", word);
	section->values[key] = line;
	section->places[key] = place;
	return is_chips ? parse_chips(parser, line) : 0;
}

static int end_section(struct parser *parser)
{
	const int err =
		parser->section.name ? parser->format->take(parser->context, &parser->section) : 0;

	parser->section = (struct ini_section){ .is_for_this_chip = true };
	return err;
}

static int parse_line(struct parser *parser, char *line, const char *place)
{
	int err;

	if (!place || (*line == '[' && end_section(parser)))
		return -ENOMEM;
	if (*line == '[')
		parser->section.place = place;

	if (strlen(line) > MAX_LINE_LENGTH)
		err = fail_line(parser, "the line is longer than %d bytes", MAX_LINE_LENGTH);
	else if (!text_is_printable(line))
		err = fail_line(parser, "the line has a control character");
	else
		err = *line == '[' ? parse_heading(parser, line) : parse_pair(parser, line, place);
	return err ? ini_report(parser->machine, &parser->section, place, &parser->cause) : 0;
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

static int load_file(struct parser *parser, const char *path)
{
	struct arena *arena = &parser->machine->arena;
	char *text;
	int err = 0;

	if (file_read(arena, path, MAX_FILE_KIB, &text, &parser->cause))
		return ini_keep_problem(parser->machine, path, parser->cause.message, NULL);
	make_blanks_plain(text);
	for (unsigned int number = 1; *text && !err; number++) {
		char *line = ini_trim(file_next_line(&text));

		if (*line)
			err = parse_line(parser, line, arena_printf(arena, "%s:%u", path, number));
	}
	return err ?: end_section(parser);
}

/* @path is a file or a directory. */
static int load_path(struct parser *parser, const char *path, bool is_optional)
{
	struct arena *arena = &parser->machine->arena;
	struct text_list names;
	int err = file_list(arena, path, parser->format->pattern, &names);

	if (err == -ENOENT && is_optional)
		return 0;
	if (err && err != -ENOMEM)
		return load_file(parser, path);
	for (uint32_t i = 0; i < names.count && !err; i++) {
		const char *file = arena_printf(arena, "%s/%s", path, names.items[i]);

		err = file ? load_file(parser, file) : -ENOMEM;
	}
	return err;
}

/* The sections' texts are in the machine's arena. */
int ini_load(struct machine *machine, const struct ini_format *format, void *context)
{
	struct parser parser = { machine, format, context, .section.is_for_this_chip = true };
	char *paths =
		arena_strndup(&machine->arena, secure_getenv(format->variable) ?: "", SIZE_MAX);
	int err = paths ? load_path(&parser, format->directory, true) : -ENOMEM;

	while (paths && !err) {
		const char *path = strsep(&paths, ":");

		if (*path)
			err = load_path(&parser, path, false);
	}
	return err;
}
