/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_PRESET_H
#define UNCADAPT_PRESET_H

#include "parse.h"

/* Compiles what a name such as PAPI_TOT_INS stands for on this machine's cores. */
int emit_preset(struct compiler *compiler, const char *name);

#endif
