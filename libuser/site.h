/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_SITE_H
#define UNCADAPT_SITE_H

#include "machine.h"

/* Adds the site's files to the machine's catalog. These fail only when memory runs out. */
int site_load(struct machine *machine);

/* In section.c. */
int site_parse(struct machine *machine, const char *path, char *text);
int site_report(struct machine *machine, const char *place, const char *cause,
		const char **problem);

#endif
