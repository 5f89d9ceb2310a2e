/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_PAPI_H
#define UNCADAPT_PAPI_H

#include "source.h"

int papi_resolve(struct source *source, struct machine *machine, const char *text,
		 struct uncadapt_error *error);
int papi_browse(const struct browser *browser);

#endif
