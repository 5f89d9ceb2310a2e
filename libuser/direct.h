/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_DIRECT_H
#define UNCADAPT_DIRECT_H

#include "machine.h"

#define DIRECT_REMEDY                                                                         \
	"as root, run 'modprobe intel-uncore', or 'uncadapt policy load direct' with --user " \
	"or --group for others"

bool direct_is_used(const struct machine *machine);
bool direct_has_pmu(const struct machine *machine, const char *pmu);
bool direct_lacks_kind(const struct machine *machine, const char *kind);
int direct_check_grant(const struct machine *machine, const struct uad_pmu *pmu,
		       struct uncadapt_error *error);
int direct_explain(const struct uad_channel *channel, uint32_t device,
		   struct uncadapt_error *error);

#endif
