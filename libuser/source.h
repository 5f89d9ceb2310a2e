/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_SOURCE_H
#define UNCADAPT_SOURCE_H

#include "machine.h"

/* Something that can be counted: a register's field, or a PMU event summed over its boxes. */
struct source {
	const char *text;
	struct uad_channel *channels;
	uint32_t channel_count;
	enum uad_scope scope;
	bool is_gauge;
	bool is_energy;
	bool is_clock; /* can be read through any device */
	bool is_per_cache; /* a node's value is the sum over its L3 caches */
	const char *readers; /* the CPUs that read those caches' counters; NULL if unknown */
	bool skips_absent; /* names a kind of box, of which each part has its own number */
};

bool source_is_meant(const char *text);
int source_resolve(struct source *source, struct machine *machine, const char *text,
		   struct uncadapt_error *error);
const struct uad_register *register_find(const struct machine *machine, const char *text,
					 struct uncadapt_error *error);

#endif
