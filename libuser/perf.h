/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_PERF_H
#define UNCADAPT_PERF_H

#include "source.h"

int perf_resolve_terms(struct source *source, struct machine *machine, const char *pmu,
		       const char *terms, uint16_t flags, struct uncadapt_error *error);
int perf_resolve(struct source *source, struct machine *machine, const char *text,
		 struct uncadapt_error *error);
int perf_browse(const struct browser *browser);

#endif
