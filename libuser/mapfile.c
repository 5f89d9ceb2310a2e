// SPDX-License-Identifier: BSD-3-Clause
/* Which of the event files in a directory are for this chip. */
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "error.h"
#include "file.h"
#include "pmu.h"
#include "vendor.h"

#define EVENT_DIRECTORY "/etc/uncadapt/events"
#define EVENT_VARIABLE	"UNCADAPT_EVENT_DIR"
#define MAX_MAP_KIB	1024
#define MAX_ID_LENGTH	128
#define MAX_FILES	256

#define INTEL(models) "GenuineIntel-6-" models

/* What Intel's files and perf's directories are called, for where there is no mapfile.csv. */
static const struct chip_name {
	const char *name;
	const char *ids;
} chip_names[] = {
	{ "sandybridge", INTEL("2A") },
	{ "jaketown", INTEL("2D") },
	{ "ivybridge", INTEL("3A") },
	{ "ivytown", INTEL("3E") },
	{ "haswell", INTEL("(3C|45|46)") },
	{ "haswellx", INTEL("3F") },
	{ "broadwell", INTEL("(3D|47)") },
	{ "broadwellx", INTEL("4F") },
	{ "broadwellde", INTEL("56") },
	{ "knightslanding", INTEL("(57|85)") },
	{ "skylake", INTEL("([4589]E|A5|A6)") },
	{ "skylakex", INTEL("55-[01234]") },
	{ "cascadelakex", INTEL("55-[56789ABCDEF]") },
	{ "icelake", INTEL("7[DE]") },
	{ "icelakex", INTEL("6[AC]") },
	{ "tigerlake", INTEL("8[CD]") },
	{ "alderlake", INTEL("(97|9A|B7|BA|BF)") },
	{ "meteorlake", INTEL("A[AC]") },
	{ "sapphirerapids", INTEL("8F") },
	{ "emeraldrapids", INTEL("CF") },
	{ "graniterapids", INTEL("A[DE]") },
	{ "sierraforest", INTEL("AF") },
	{ "amdzen1", "AuthenticAMD-23-[12]?." },
	{ "amdzen2", "AuthenticAMD-23-[^12-]." },
	{ "amdzen3", "AuthenticAMD-25-[245]?." },
	{ "amdzen4", "AuthenticAMD-25-[^245-]." },
	{ "amdzen5", "AuthenticAMD-26-..?" },
};

struct chooser {
	struct vendor_files *files;
	struct machine *machine;
	struct uncadapt_error *error;
};

/* @ids is a regular expression for VENDOR-FAMILY-MODEL, with or without -STEPPING. */
static bool is_this_chip(const struct uad_machine *info, const char *ids)
{
	char id[64], expression[MAX_ID_LENGTH + 32];
	const size_t plain = strcspn(ids, "([.?*+|");
	regex_t regex;
	bool matches;

	snprintf(id, sizeof(id), "%.16s-%u-%X-%X", info->vendor, info->family, info->model,
		 info->stepping);
	/* Most rows are settled here, and compiling hundreds would be slow. Counts could explode. */
	if (strncasecmp(id, ids, plain ? plain - 1 : 0) || strlen(ids) > MAX_ID_LENGTH ||
	    strpbrk(ids, "{\\"))
		return false;
	snprintf(expression, sizeof(expression), "^(%s)(-[^-]+)?$", ids);
	if (regcomp(&regex, expression, REG_EXTENDED | REG_ICASE | REG_NOSUB))
		return false;
	matches = !regexec(&regex, id, 0, NULL, 0);
	regfree(&regex);
	return matches;
}

/* @hint is a map file's role, or a file's name: Intel's big cores are coves, its small ones monts. */
static const char *core_pmu_of(const struct machine *machine, const char *hint)
{
	if (!pmu_find(machine, "cpu_core", NULL))
		return "cpu";
	if (text_after(hint, "lowpower"))
		return "cpu_lowpower";
	if (!strcasecmp(hint, "atom") || strcasestr(hint, "mont_"))
		return "cpu_atom";
	return !strcasecmp(hint, "core") || strcasestr(hint, "cove_") ? "cpu_core" : NULL;
}

static int add_file(const struct chooser *chooser, const char *directory, const char *name,
		    const char *role, bool is_vouched)
{
	struct arena *arena = &chooser->machine->arena;
	struct vendor_files *files = chooser->files;
	const char *path = arena_printf(arena, "%s/%s", directory, name);
	struct vendor_file *file;

	if (files->count == MAX_FILES)
		return fail(chooser->error, UNCADAPT_ERR_LIMIT,
			    "%s has more than %d event files for this chip", files->directory,
			    MAX_FILES);
	file = path ? ARENA_APPEND(arena, files->items, files->count) : NULL;
	if (!file)
		return fail_memory(chooser->error);
	*file = (struct vendor_file){ path, core_pmu_of(chooser->machine, *role ? role : name),
				      is_vouched };
	return 0;
}

/* Adds this chip's file, or its directory of files. Returns 1 if it is not there. */
static int add_vouched(const struct chooser *chooser, const char *name, const char *role)
{
	struct arena *arena = &chooser->machine->arena;
	const char *path = arena_printf(arena, "%s/%s", chooser->files->directory, name);
	struct text_list names;
	int err = path ? file_list(arena, path, "*.json", &names) : -ENOMEM;

	if (err == -ENOMEM)
		return fail_memory(chooser->error);
	if (err == -ENOENT)
		return 1;
	if (err)
		return add_file(chooser, chooser->files->directory, name, role, true);
	for (uint32_t i = 0; i < names.count && !err; i++)
		err = add_file(chooser, path, names.items[i], role, true);
	return err;
}

enum map_column {
	MAP_IDS,
	MAP_FILE = 2,
	MAP_TYPE,
	MAP_ROLE = 6,
	MAP_COLUMNS,
};

static void split_row(char *line, const char *columns[MAP_COLUMNS])
{
	for (int i = 0; i < MAP_COLUMNS; i++) {
		char *cell = strsep(&line, ",;\t");
		size_t length;

		columns[i] = "";
		if (!cell)
			continue;
		cell += strspn(cell, " \"");
		for (length = strlen(cell); length && strchr(" \"", cell[length - 1]); length--)
			cell[length - 1] = '\0';
		columns[i] = cell;
	}
}

/* A site may have copied only some of a row's files, and left their folders behind. */
static int add_row(const struct chooser *chooser, const char *const columns[MAP_COLUMNS])
{
	const char *name = columns[MAP_FILE] + (columns[MAP_FILE][0] == '/');
	const char *slash = strrchr(name, '/');
	int err;

	if (!*name || !strcasestr(columns[MAP_TYPE], "core") ||
	    !strcasecmp(columns[MAP_TYPE], "offcore"))
		return 0;
	err = add_vouched(chooser, name, columns[MAP_ROLE]);
	if (err > 0 && slash)
		err = add_vouched(chooser, slash + 1, columns[MAP_ROLE]);
	return err > 0 ? 0 : err;
}

/* The first pattern that matches holds, for each row that has it. */
static int choose_by_map(const struct chooser *chooser, const char *path)
{
	const char *chosen = NULL;
	uint32_t rows = 0;
	char *text;
	int err = file_read(&chooser->machine->arena, path, MAX_MAP_KIB, &text, chooser->error);

	while (!err && text) {
		const char *columns[MAP_COLUMNS];

		split_row(strsep(&text, "\r\n"), columns);
		rows += !!*columns[MAP_TYPE];
		if (!chosen && is_this_chip(&chooser->machine->info, columns[MAP_IDS]))
			chosen = columns[MAP_IDS];
		if (chosen && !strcmp(chosen, columns[MAP_IDS]))
			err = add_row(chooser, columns);
	}
	chooser->files->has_foreign = !chooser->files->count;
	if (!err && !rows)
		err = fail(chooser->error, UNCADAPT_ERR_INVALID,
			   "it has no row of the form Family-model,Version,Filename,EventType");
	if (err)
		error_prefix(chooser->error, "%s", path);
	return err;
}

static const struct chip_name *chip_named_by(const char *file)
{
	for (size_t i = 0; i < ARRAY_SIZE(chip_names); i++) {
		const char *rest = text_after(file, chip_names[i].name);

		if (rest && strchr("_-.", *rest))
			return &chip_names[i];
	}
	return NULL;
}

static int choose_by_name(const struct chooser *chooser, const struct text_list *names)
{
	int err = 0;

	for (uint32_t i = 0; i < names->count && err >= 0; i++) {
		const char *name = names->items[i], *extension = strrchr(name, '.');
		const bool is_json = extension && !strcasecmp(extension, ".json");
		const struct chip_name *chip = chip_named_by(name);

		if (extension && !is_json)
			continue;
		if (chip && is_this_chip(&chooser->machine->info, chip->ids))
			err = add_vouched(chooser, name, "");
		else if (chip)
			chooser->files->has_foreign = true;
		else if (is_json)
			err = add_file(chooser, chooser->files->directory, name, "", false);
	}
	return err > 0 ? 0 : err;
}

int mapfile_choose(struct vendor_files *files, struct machine *machine,
		   struct uncadapt_error *error)
{
	const struct chooser chooser = { files, machine, error };
	const char *asked = secure_getenv(EVENT_VARIABLE), *map;
	const bool is_asked = asked && *asked;
	struct text_list names;
	int err;

	files->directory = is_asked ? asked : EVENT_DIRECTORY;
	map = arena_printf(&machine->arena, "%s/mapfile.csv", files->directory);
	if (!map)
		return fail_memory(error);
	if (!access(map, F_OK))
		return choose_by_map(&chooser, map);

	err = file_list(&machine->arena, files->directory, "*", &names);
	if (!err || (err == -ENOENT && !is_asked))
		return choose_by_name(&chooser, &names);
	errno = -err;
	return fail_errno(error, "cannot list the event files in %s%s", files->directory,
			  is_asked ? ", which " EVENT_VARIABLE " names" : "");
}
