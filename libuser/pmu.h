/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_PMU_H
#define UNCADAPT_PMU_H

#include "source.h"

struct pmu_name {
	char text[UAD_NAME_SIZE];
};

bool pmu_is_core(const char *pmu);
struct pmu_name pmu_kind(const char *pmu);
bool pmu_is_named(const char *pmu, const char *name);
const struct uad_pmu *pmu_find(const struct machine *machine, const char *name,
			       const struct uad_pmu *after);
bool pmu_leads_kind(const struct machine *machine, const struct uad_pmu *pmu);
enum uad_scope pmu_scope(const struct uad_pmu *pmu);
const char *pmu_box_numbers(struct machine *machine, const char *kind);
int pmu_fail_absent(struct machine *machine, const char *name, struct uncadapt_error *error);
int pmu_add_channel(struct source *source, struct machine *machine, const char *name,
		    const struct uad_pmu *pmu, const struct uad_channel *event,
		    struct uncadapt_error *error);

#define pmu_for_each(pmu, machine, name)                                     \
	for (const struct uad_pmu *pmu = pmu_find(machine, name, NULL); pmu; \
	     pmu = pmu_find(machine, name, pmu))

#endif
