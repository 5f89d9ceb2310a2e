// SPDX-License-Identifier: BSD-3-Clause
/* Finds and reads the files in which a site defines metrics. section.c parses them. */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compile.h"
#include "error.h"
#include "site.h"

#define SITE_DIRECTORY "/etc/uncadapt/metrics.d"
#define SITE_VARIABLE  "UNCADAPT_METRICS"
#define MAX_FILE_KIB   256

static int report_errno(struct machine *machine, const char *path)
{
	struct uncadapt_error cause;

	fail_errno(&cause, "cannot read these metrics");
	return site_report(machine, path, cause.message, NULL);
}

static int read_file(struct machine *machine, const char *path, int fd)
{
	struct uncadapt_error cause;
	struct stat status;
	ssize_t length;
	char *text;

	if (fstat(fd, &status))
		return report_errno(machine, path);
	if (!S_ISREG(status.st_mode) || status.st_size > MAX_FILE_KIB * 1024L) {
		error_set(&cause, UNCADAPT_ERR_LIMIT,
			  "metrics must be in a regular file of at most %d KiB", MAX_FILE_KIB);
		return site_report(machine, path, cause.message, NULL);
	}
	text = ARENA_NEW(&machine->arena, char, status.st_size + 1);
	if (!text)
		return -ENOMEM;
	length = read(fd, text, status.st_size);
	if (length < 0)
		return report_errno(machine, path);
	if (memchr(text, 0, length))
		return site_report(machine, path, "it is not plain text; save it as UTF-8", NULL);
	return site_parse(machine, path, text);
}

static int load_file(struct machine *machine, const char *path)
{
	/* Opening a FIFO must not hang. */
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	int err;

	if (fd < 0)
		return report_errno(machine, path);
	err = read_file(machine, path, fd);
	close(fd);
	return err;
}

static int is_site_file(const struct dirent *entry)
{
	return !fnmatch("*.metrics", entry->d_name, FNM_PERIOD | FNM_CASEFOLD);
}

/* alphasort() would make the order, and so the winner, depend on the locale. */
static int compare_names(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

/* @path is a file or a directory. */
static int load_path(struct machine *machine, const char *path, bool is_optional)
{
	struct dirent **entries;
	const int count = scandir(path, &entries, is_site_file, compare_names);
	int err = 0;

	if (count < 0 && errno == ENOENT && is_optional)
		return 0;
	if (count < 0)
		return errno == ENOTDIR ? load_file(machine, path) : report_errno(machine, path);
	for (int i = 0; i < count; i++) {
		const char *file = arena_printf(&machine->arena, "%s/%s", path, entries[i]->d_name);

		if (!err)
			err = file ? load_file(machine, file) : -ENOMEM;
		free(entries[i]);
	}
	free(entries);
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
