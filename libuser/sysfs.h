/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_SYSFS_H
#define UNCADAPT_SYSFS_H

#include "machine.h"
#include "text.h"

#define SYSFS_PMUS "/sys/bus/event_source/devices"

/* One file of a PMU's directory, without its newline. */
struct sysfs_text {
	char text[4096];
};

PRINTF_LIKE(4)
bool sysfs_read(struct sysfs_text *content, const struct machine *machine, const char *pmu,
		const char *format, ...);
bool sysfs_read_event(struct sysfs_text *terms, const struct machine *machine, const char *pmu,
		      const char **name);
void sysfs_suggest(struct nearest *nearest);
struct text_list sysfs_list(struct machine *machine, const char *pmu, const char *directory);
bool sysfs_lists_cpu(const char *list, uint32_t cpu);

#endif
