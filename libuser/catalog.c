// SPDX-License-Identifier: BSD-3-Clause
/* The metrics that one machine knows by name. */
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "site.h"
#include "text.h"

/* Fails only when memory runs out. Faults in site files are kept as problems. */
int catalog_open(struct machine *machine)
{
	struct catalog *catalog = &machine->catalog;

	for (size_t i = 0; i < builtin_metric_count; i++) {
		struct metric *metric =
			ARENA_APPEND(&machine->arena, catalog->metrics, catalog->metric_count);

		if (!metric)
			return -ENOMEM;
		*metric = builtin_metrics[i];
	}
	return site_load(machine);
}

struct metric *catalog_metric(const struct catalog *catalog, const char *name)
{
	for (uint32_t i = 0; i < catalog->metric_count; i++)
		if (!strcasecmp(catalog->metrics[i].name, name))
			return &catalog->metrics[i];
	return NULL;
}

/* The site's definition of @name on this chip, or NULL. */
const struct site_definition *catalog_site(const struct catalog *catalog, const char *name)
{
	for (uint32_t i = catalog->site_count; i--;) {
		const struct site_definition *site = &catalog->site[i];

		if (site->definition.chips && !strcasecmp(site->definition.name, name))
			return site;
	}
	return NULL;
}

/* Whether @name is defined on any chip. */
bool catalog_knows(const struct catalog *catalog, const char *name)
{
	for (size_t i = 0; i < builtin_definition_count; i++)
		if (!strcasecmp(builtin_definitions[i].name, name))
			return true;
	for (uint32_t i = 0; i < catalog->site_count; i++)
		if (!strcasecmp(catalog->site[i].definition.name, name))
			return true;
	return false;
}

void catalog_suggest(const struct catalog *catalog, struct nearest *nearest)
{
	for (uint32_t i = 0; i < catalog->metric_count; i++)
		nearest_consider(nearest, catalog->metrics[i].name);
}

/* Two packages at 2 GHz do not make 4, and shares of their time do not add up either. */
bool metric_is_mean(const struct metric *metric)
{
	if (metric->total != TOTAL_BY_UNIT)
		return metric->total == TOTAL_MEAN;
	return !strcmp(metric->unit, "%") || strcasestr(metric->unit, "Hz");
}
