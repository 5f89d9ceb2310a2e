/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_SOURCE_H
#define UNCADAPT_SOURCE_H

#include "machine.h"
#include "text.h"

/* Something that can be counted: a register's field, or a PMU event summed over its boxes. */
struct source {
	const char *text;
	const char *label; /* from perf's name=, or NULL */
	const char *caveat; /* for a notice, or NULL */
	const char *unit;
	double scale; /* one count, in @unit */
	struct uad_channel *channels;
	uint32_t channel_count;
	uint32_t only_cpu; /* from PAPI's cpu=, or UAD_NO_CPU */
	enum uad_scope scope;
	bool is_gauge;
	bool is_energy;
	bool is_clock; /* can be read through any device */
	bool is_per_cache; /* a node's value is the sum over its L3 caches */
	const char *readers; /* the CPUs that read those caches' counters; NULL if unknown */
	bool skips_absent; /* names a kind of box, of which each part has its own number */
};

/* A PMU event that has a name on this machine. Its texts last only for the visit. */
struct offer {
	const char *name;
	const char *unit;
	const char *description;
	enum uad_scope scope;
	const struct uad_pmu *pmu; /* the first that has it */
};

struct browser {
	struct machine *machine;
	const char *pattern; /* NULL: all, but for the thousands of libpfm4 and the vendor files */
	int (*visit)(const struct browser *browser, const struct offer *offer);
	void *context;
	struct uncadapt_error *error;
};

static inline bool browser_wants(const struct browser *browser, const char *name)
{
	return !browser->pattern || text_matches(browser->pattern, name);
}

bool source_is_meant(const char *text);
int source_resolve(struct source *source, struct machine *machine, const char *text,
		   struct uncadapt_error *error);
double source_base_scale(const struct source *source);
int source_browse(const struct browser *browser);
const struct uad_register *register_find(struct machine *machine, const char *text,
					 struct uncadapt_error *error);

#endif
