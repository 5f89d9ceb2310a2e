/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_WRITE_H
#define UAD_WRITE_H

#include "policy.h"

int uad_register_write_many(struct uad_caller *caller, const void *lease,
			    struct uad_access *accesses, u32 count);

#endif
