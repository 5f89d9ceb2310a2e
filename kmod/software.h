/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_SOFTWARE_H
#define UAD_SOFTWARE_H

#include "uapi/uncore_adapt.h"
#include "uapi/uncore_adapt_software.h"

/* The pages of a program that a stream samples. */
struct uad_rows {
	u64 period_ns; /* of that stream */
	u32 count; /* that are pinned */
	struct page *pages[];
};

struct uad_charge;

struct uad_rows *uad_rows_new(const struct uad_stream_config *config);
int uad_rows_pin(struct uad_rows *rows, const struct uad_stream_config *config,
		 struct uad_charge *charge);
void uad_rows_free(struct uad_rows *rows);

/* In any context. */
struct uad_tally uad_rows_tally(const struct uad_rows *rows, u32 slot);

#endif
