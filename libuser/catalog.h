/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_CATALOG_H
#define UNCADAPT_CATALOG_H

#include "chips.h"

enum metric_device {
	PER_SOURCE, /* a node if all its sources belong to one, else a CPU */
	PER_NODE, /* what belongs to CPUs is summed over the node */
	PER_MACHINE, /* read once, on the first node */
};

struct metric {
	const char *name;
	const char *unit;
	const char *description;
	enum metric_device device;
	bool is_default;
};

/* The first definition of a name that is for this chip, and whose sources exist, holds. */
struct definition {
	const char *name;
	enum chip_set chips;
	const char *formula;
};

extern const struct metric metrics[];
extern const size_t metric_count;
extern const struct definition definitions[];
extern const size_t definition_count;

const struct metric *metric_find(const char *name);

#endif
