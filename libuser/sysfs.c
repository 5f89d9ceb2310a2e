// SPDX-License-Identifier: BSD-3-Clause
/* What the kernel publishes about its PMUs. A container may have none of it. */
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "sysfs.h"

#define PMU_DIRECTORY "/sys/bus/event_source/devices"

/* @format gives the file's path below the PMU's directory. */
bool sysfs_read(struct sysfs_text *content, const char *pmu, const char *format, ...)
{
	char path[PATH_MAX];
	const int start = snprintf(path, sizeof(path), PMU_DIRECTORY "/%s/", pmu);
	va_list arguments;
	ssize_t length;
	int fd;

	va_start(arguments, format);
	vsnprintf(path + start, sizeof(path) - start, format, arguments);
	va_end(arguments);

	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	length = read(fd, content->text, sizeof(content->text) - 1);
	close(fd);
	content->text[length > 0 ? length : 0] = '\0';
	content->text[strcspn(content->text, "\n")] = '\0';
	return length > 0;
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
