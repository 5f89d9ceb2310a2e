/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_CATALOG_H
#define UNCADAPT_CATALOG_H

#include "chips.h"

#define NAME_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

struct machine;
struct nearest;

enum metric_device {
	PER_SOURCE, /* a node if all its sources belong to one, else a CPU */
	PER_NODE, /* what belongs to CPUs is summed over the node */
	PER_MACHINE, /* read once, on the first node */
};

/* What becomes of a rate over several devices. */
enum metric_total {
	TOTAL_BY_UNIT,
	TOTAL_SUM,
	TOTAL_MEAN,
};

struct metric {
	const char *name;
	const char *unit;
	const char *description;
	enum metric_device device;
	bool is_default;
	enum metric_total total;
};

/* The first definition of a name that is for this chip, and whose sources exist, holds. */
struct definition {
	const char *name;
	enum chip_set chips;
	const char *formula;
	const char *reason; /* in place of a formula: why there can be none */
};

/* A section of a site file. The last one for this chip holds, and hides the built-in ones. */
struct site_definition {
	struct definition definition;
	const char *place; /* file and line */
	const char *problem; /* NULL, or its first fault, with that fault's place */
};

/* The names that one machine knows: the built-in ones, and what site files make of them. */
struct catalog {
	struct metric *metrics;
	struct site_definition *site;
	const char **problems; /* in site files */
	uint32_t metric_count;
	uint32_t site_count;
	uint32_t problem_count;
};

/* In builtin.c. */
extern const struct metric builtin_metrics[];
extern const size_t builtin_metric_count;
extern const struct definition builtin_definitions[];
extern const size_t builtin_definition_count;

int catalog_open(struct machine *machine);
struct metric *catalog_metric(const struct catalog *catalog, const char *name);
const struct site_definition *catalog_site(const struct catalog *catalog, const char *name);
bool catalog_knows(const struct catalog *catalog, const char *name);
void catalog_suggest(const struct catalog *catalog, struct nearest *nearest);
bool metric_is_mean(const struct metric *metric);

#endif
