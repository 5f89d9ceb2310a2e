/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_HOLD_H
#define UAD_HOLD_H

#include <linux/list.h>
#include <linux/spinlock.h>

#include "policy.h"

struct uad_reading {
	u64 value;
	u64 time; /* 0: none yet */
	bool is_valid;
};

/* One counter, as callers with a floor see it: by whichever path, device or user. */
struct uad_gate {
	raw_spinlock_t lock;
	struct uad_reading newest;
	u64 floor_ns; /* of the caller who took it */
	struct list_head holds;
};

/* What the callers with one floor are shown, until that floor has passed. */
struct uad_hold {
	struct list_head list;
	struct uad_gate *gate;
	struct uad_reading shown;
	u64 floor_ns;
};

void uad_gate_init(struct uad_gate *gate);
void uad_gate_free(struct uad_gate *gate);

/* A hold lives as long as its gate, and a register's gate as long as the module. */
struct uad_hold *uad_hold_get(struct uad_gate *gate, u64 floor_ns);
struct uad_hold *uad_hold_for_register(const struct uad_request *request);
void uad_holds_exit(void);

struct uad_reading uad_hold_read(struct uad_hold *hold,
				 bool (*read)(const void *source, u64 *value), const void *source);
u64 uad_hold_news_at(const struct uad_hold *hold);

#endif
