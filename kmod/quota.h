/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_QUOTA_H
#define UAD_QUOTA_H

#include "channel.h"

/* What one stream takes from its user's limits. */
struct uad_charge {
	struct uad_account *account; /* NULL if nothing is charged */
	u64 bytes;
	u32 channels;
	u32 ticks; /* a second */
};

int uad_quota_charge(struct uad_charge *charge, const struct uad_caller *caller,
		     const struct uad_stream_config *config, const struct uad_channels *channels);
int uad_quota_charge_bytes(struct uad_charge *charge, u64 bytes);
void uad_quota_return_ticks(struct uad_charge *charge);
void uad_quota_return(struct uad_charge *charge);

#endif
