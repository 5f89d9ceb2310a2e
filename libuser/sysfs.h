/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_SYSFS_H
#define UNCADAPT_SYSFS_H

#include "text.h"

/* One file of a PMU's directory, without its newline. */
struct sysfs_text {
	char text[4096];
};

PRINTF_LIKE(3)
bool sysfs_read(struct sysfs_text *content, const char *pmu, const char *format, ...);
bool sysfs_lists_cpu(const char *list, uint32_t cpu);

#endif
