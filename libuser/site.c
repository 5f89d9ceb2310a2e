// SPDX-License-Identifier: BSD-3-Clause
/* Finds and reads the files in which a site defines metrics. section.c parses them. */
#include <stdlib.h>
#include <string.h>

#include "compile.h"
#include "error.h"
#include "file.h"
#include "site.h"

#define SITE_DIRECTORY "/etc/uncadapt/metrics.d"
#define SITE_VARIABLE  "UNCADAPT_METRICS"
#define MAX_FILE_KIB   256

static int load_file(struct machine *machine, const char *path)
{
	struct uncadapt_error cause;
	char *text;

	if (file_read(&machine->arena, path, MAX_FILE_KIB, &text, &cause))
		return site_report(machine, path, cause.message, NULL);
	return site_parse(machine, path, text);
}

/* @path is a file or a directory. */
static int load_path(struct machine *machine, const char *path, bool is_optional)
{
	struct text_list names;
	int err = file_list(&machine->arena, path, "*.metrics", &names);

	if (err == -ENOENT && is_optional)
		return 0;
	if (err && err != -ENOMEM)
		return load_file(machine, path);
	for (uint32_t i = 0; i < names.count && !err; i++) {
		const char *file = arena_printf(&machine->arena, "%s/%s", path, names.items[i]);

		err = file ? load_file(machine, file) : -ENOMEM;
	}
	return err;
}

static int check_formula(struct machine *machine, struct site_definition *site)
{
	struct uncadapt_error cause;

	if (site->problem || !compile_check(machine, site->definition.formula, &cause))
		return 0;
	return site_report(machine, site->place, cause.message, &site->problem);
}

int site_load(struct machine *machine)
{
	char *paths = arena_strndup(&machine->arena, secure_getenv(SITE_VARIABLE) ?: "", SIZE_MAX);
	int err = paths ? load_path(machine, SITE_DIRECTORY, true) : -ENOMEM;

	while (paths && !err) {
		const char *path = strsep(&paths, ":");

		if (*path)
			err = load_path(machine, path, false);
	}
	/* Only now, since a formula may use a name from a later file. */
	for (uint32_t i = 0; i < machine->catalog.site_count && !err; i++)
		err = check_formula(machine, &machine->catalog.site[i]);
	return err;
}
