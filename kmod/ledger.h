/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_LEDGER_H
#define UAD_LEDGER_H

#include "author.h"
#include "box.h"
#include "policy.h"

/* A write that has passed the check. */
struct uad_write {
	struct uad_access *access; /* gets the error */
	const struct uad_register *reg;
	const struct uad_port *port; /* if it is a box's */
	struct uad_leave leave;
	struct uad_change *change; /* the ledger's own */
};

/* For writes that no caller's rule decides. */
#define UAD_ANY_GENERATION 0

int uad_ledger_init(void);
void uad_ledger_exit(void);
int uad_ledger_write(struct uad_author *author, struct uad_write *writes, u32 count,
		     unsigned long generation);

/* undo.c. Each returns when the registers are as they were. */
void uad_ledger_end_lease(const void *lease, fl_owner_t table);
int uad_ledger_reset(kuid_t user, bool everyone);
void uad_ledger_recheck(void);
void uad_ledger_leave_boxes(struct uad_box *only);
void uad_ledger_set_cpu(unsigned int cpu, bool is_online);
void uad_ledger_set_asleep(bool is_asleep);

#endif
