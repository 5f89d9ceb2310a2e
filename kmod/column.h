/* SPDX-License-Identifier: GPL-2.0-only */
/* One channel's state, which channel.c sets up and sample.c reads through. */
#ifndef UAD_COLUMN_H
#define UAD_COLUMN_H

#include "box.h"
#include "channel.h"
#include "pmu.h"
#include "rotation.h"

/*
 * The narrowest box counter. A torn read makes Linux add a multiple of the
 * counter's range to its count, which vanishes modulo this. No event comes near
 * it within a guard period.
 */
#define UAD_BOX_MASK GENMASK_ULL(43, 0)

enum health {
	HEALTHY = 0,
	UNREAD, /* has no baseline yet */
	FAILING, /* can go on from its last reading, if that is recent */
	BROKEN, /* has missed counts */
};

struct uad_column {
	u64 *value; /* in the record */
	u64 last; /* the previous reading */
	u64 mask;
	u32 msr;
	u32 health;
	u8 shift;
	bool is_gauge;
	bool is_box;
	const struct uad_port *port; /* a box's register, which is kept among the events */
	struct uad_event *event;
	struct uad_rotation *rotation; /* unless the event is pinned */
	struct uad_channel *wanted;
	u64 read_at; /* of @last, unless healthy */
};

static inline void uad_column_forget_rotation(const struct uad_column *column)
{
	if (column->rotation)
		memset(column->rotation, 0, sizeof(*column->rotation));
}

#endif
