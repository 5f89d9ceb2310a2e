// SPDX-License-Identifier: BSD-3-Clause
/* Linux's powercap zones as a second opinion on energy. */
#include <glob.h>
#include <math.h>
#include <string.h>

#include "check.h"

#define TOPOLOGY "/sys/devices/system/cpu/cpu%u/topology/"

static bool find_named(struct zone *zone, const char *pattern, const char *wanted)
{
	bool matches = false;
	char name[64];
	glob_t found;

	if (glob(pattern, 0, NULL, &found))
		return false;
	for (size_t i = 0; i < found.gl_pathc && !matches; i++) {
		matches = read_line(name, sizeof(name), "%s/name", found.gl_pathv[i]) &&
			  !strcmp(name, wanted);
		if (matches)
			snprintf(zone->path, sizeof(zone->path), "%s", found.gl_pathv[i]);
	}
	globfree(&found);
	return matches;
}

/* @domain is "package", or the name of a zone within the package that has @cpu. */
void zone_find(struct zone *zone, unsigned int cpu, const char *domain)
{
	static const char zones[] = "/sys/class/powercap/intel-rapl:*";
	char package[32], die[64], children[sizeof(zone->path) + 16];

	snprintf(package, sizeof(package), "package-%g",
		 read_number(TOPOLOGY "physical_package_id", cpu));
	snprintf(die, sizeof(die), "%s-die-%g", package, read_number(TOPOLOGY "die_id", cpu));
	if (!find_named(zone, zones, die) && !find_named(zone, zones, package)) {
		set_missing(&zone->result,
			    "powercap has no zone for the package; try: modprobe intel_rapl_msr");
		return;
	}
	snprintf(children, sizeof(children), "%s/intel-rapl:*", zone->path);
	if (strcmp(domain, "package") && !find_named(zone, children, domain))
		set_missing(&zone->result, "powercap has no %s zone", domain);
}

void zone_begin(struct zone *zone)
{
	if (*zone->result.missing)
		return;
	zone->start = now_seconds();
	zone->microjoules = read_number("%s/energy_uj", zone->path);
}

void zone_end(struct zone *zone)
{
	double used;

	if (*zone->result.missing)
		return;
	used = read_number("%s/energy_uj", zone->path) - zone->microjoules;
	zone->result.seconds = now_seconds() - zone->start;
	if (used < 0)
		used += read_number("%s/max_energy_range_uj", zone->path);
	zone->result.rate = used / 1e6 / zone->result.seconds;
	if (isnan(used))
		set_missing(&zone->result, "powercap's energy_uj cannot be read; it needs root");
}
