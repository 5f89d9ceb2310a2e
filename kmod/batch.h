/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_BATCH_H
#define UAD_BATCH_H

#include "caller.h"

/* The open device that a batch comes through. */
struct uad_gateway {
	struct uad_caller caller;
	u32 device;
	bool may_have_leases;
};

int uad_batch_run(struct uad_gateway *gateway, struct uad_batch __user *argp);

#endif
