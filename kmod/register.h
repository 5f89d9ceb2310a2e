/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_REGISTER_H
#define UAD_REGISTER_H

#include "policy.h"
#include "verdict.h"

int uad_register_read(struct uad_caller *caller, struct uad_verdicts *recent, u32 device,
		      u64 address, u64 *value);
int uad_register_read_many(struct uad_caller *caller, struct uad_access *accesses, u32 count);

#endif
