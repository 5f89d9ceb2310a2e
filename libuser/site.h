/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_SITE_H
#define UNCADAPT_SITE_H

#include "machine.h"

/* Adds the site's files to the machine's catalog. It fails only when memory runs out. */
int site_load(struct machine *machine);

#endif
