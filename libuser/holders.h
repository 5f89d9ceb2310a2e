/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_HOLDERS_H
#define UNCADAPT_HOLDERS_H

#include <sys/types.h>

#include "machine.h"

void holders_append_process(pid_t pid, struct uncadapt_error *error);
void holders_append(const struct machine *machine, uint32_t device, const char *pmu,
		    struct uncadapt_error *error);

#endif
