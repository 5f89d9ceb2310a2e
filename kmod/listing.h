/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_LISTING_H
#define UAD_LISTING_H

#include <linux/mutex.h>

#include "policy.h"

/* After the first read, the text goes on from here, where no register has its address. */
#define UAD_LISTING_OFFSET (1LL << 62)

struct uad_listing {
	struct mutex lock; /* for the text, which threads may share */
	char *text;
	size_t length;
};

void uad_listing_init(struct uad_listing *listing);
ssize_t uad_listing_read(struct uad_listing *listing, struct uad_caller *caller, u32 device,
			 char __user *buf, size_t count, loff_t *offset);
void uad_listing_free(struct uad_listing *listing);

#endif
