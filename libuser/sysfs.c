// SPDX-License-Identifier: BSD-3-Clause
/*
 * What the kernel publishes about its PMUs. A container may have none of it.
 * For a box that the module programs, box_files.c stands in.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "box.h"
#include "direct.h"
#include "file.h"
#include "sysfs.h"

/* perf's second names for the kernel's events. */
static const char *const aliases[][2] = {
	{ "cycles", "cpu-cycles" },
	{ "branches", "branch-instructions" },
	{ "idle-cycles-frontend", "stalled-cycles-frontend" },
	{ "idle-cycles-backend", "stalled-cycles-backend" },
};

static bool read_file(struct sysfs_text *content, const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length;

	if (fd < 0)
		return false;
	length = read(fd, content->text, sizeof(content->text) - 1);
	close(fd);
	content->text[length > 0 ? length : 0] = '\0';
	content->text[strcspn(content->text, "\n")] = '\0';
	return length > 0;
}

static bool read_row(struct sysfs_text *content, const struct machine *machine, const char *pmu,
		     const char *path)
{
	const enum uad_box_type type = box_type_of_pmu(pmu);
	const struct box_file *file = NULL;

	while ((file = box_next_file(machine->chip->set, type, file))) {
		if (!strcmp(file->path, path)) {
			snprintf(content->text, sizeof(content->text), "%s", file->text);
			return true;
		}
	}
	return false;
}

/* @format gives the file's path below the PMU's directory. */
bool sysfs_read(struct sysfs_text *content, const struct machine *machine, const char *pmu,
		const char *format, ...)
{
	char path[PATH_MAX];
	const int start = snprintf(path, sizeof(path), SYSFS_PMUS "/%s/", pmu);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(path + start, sizeof(path) - start, format, arguments);
	va_end(arguments);
	return direct_has_pmu(machine, pmu) ? read_row(content, machine, pmu, path + start) :
					      read_file(content, path);
}

/* Reads the terms of an event, and sets @name to that of its file. */
bool sysfs_read_event(struct sysfs_text *terms, const struct machine *machine, const char *pmu,
		      const char **name)
{
	const char *file = TEXT_LOOK_UP(aliases, *name) ?: *name;

	/* A file with a dot, such as NAME.scale, says more about an event. */
	if (strchr(file, '.') || !sysfs_read(terms, machine, pmu, "events/%s", file))
		return false;
	*name = file;
	return true;
}

/* The second names, which no directory lists. */
void sysfs_suggest(struct nearest *nearest)
{
	for (size_t i = 0; i < ARRAY_SIZE(aliases); i++)
		nearest_consider(nearest, aliases[i][0]);
}

static void list_rows(struct machine *machine, const char *pmu, const char *directory,
		      struct text_list *names)
{
	const enum uad_box_type type = box_type_of_pmu(pmu);
	const struct box_file *file = NULL;

	while ((file = box_next_file(machine->chip->set, type, file))) {
		const char *slash = text_after(file->path, directory);

		if (slash && text_list_add(&machine->arena, names, slash + 1, SIZE_MAX))
			return;
	}
}

/* The PMU's "events" or "format" fields; none if they cannot be listed. */
struct text_list sysfs_list(struct machine *machine, const char *pmu, const char *directory)
{
	struct text_list names = {};
	char path[PATH_MAX];
	uint32_t kept = 0;

	snprintf(path, sizeof(path), SYSFS_PMUS "/%s/%s", pmu, directory);
	if (direct_has_pmu(machine, pmu))
		list_rows(machine, pmu, directory, &names);
	else
		file_list(&machine->arena, path, "*", &names);
	for (uint32_t i = 0; i < names.count; i++)
		if (!strchr(names.items[i], '.'))
			names.items[kept++] = names.items[i];
	names.count = kept;
	return names;
}

/* @list is such as "0-3,8". */
bool sysfs_lists_cpu(const char *list, uint32_t cpu)
{
	uint64_t first, last;

	while (text_to_range(&list, &first, &last)) {
		if (first <= cpu && cpu <= last)
			return true;
		list += *list == ',';
	}
	return false;
}
