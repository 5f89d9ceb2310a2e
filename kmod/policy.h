/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_POLICY_H
#define UAD_POLICY_H

#include "uapi/uncore_adapt.h"

/* Who opened a device. Later changes of identity, and who holds the file, do not count. */
struct uad_caller {
	bool privileged;
};

/* What a caller wants to read: an event of @pmu, or else the register at @address. */
struct uad_request {
	u32 device;
	u64 address;
	const char *pmu;
	/* Set by the check, if it passes. */
	union {
		const struct uad_register *reg;
		const struct uad_pmu_family *family;
	};
};

void uad_caller_init(struct uad_caller *caller);
bool uad_policy_grants_any(const struct uad_caller *caller);
int uad_policy_check(const struct uad_caller *caller, struct uad_request *request);

#endif
