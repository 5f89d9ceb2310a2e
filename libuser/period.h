/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_PERIOD_H
#define UNCADAPT_PERIOD_H

#include "uncadapt.h"

struct period_text {
	char text[32];
};

struct period_text period_text(uint64_t period_ns);
int period_check(uint64_t period_ns, struct uncadapt_error *error);

#endif
