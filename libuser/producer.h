/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_PRODUCER_H
#define UNCADAPT_PRODUCER_H

#include "board.h"

/* What threads read without the lock. It is written only when something is declared. */
struct producer {
	struct board *board; /* NULL until it is needed, and again after a fork */
	bool is_unrecorded; /* known to have no recorder */
	uint32_t cell_count; /* stored after the cell */
	struct cycles cycles;
	struct cell cells[BOARD_CELLS]; /* the board's are copies */
};

extern struct producer producer __attribute__((visibility("hidden")));

void producer_lock(void);
void producer_unlock(void);

/* Returns 0 if it is not declared. Regions and counters have names of their own. */
uint32_t producer_find(const char *name, bool is_region);

/* With the lock held. */
struct board *producer_board(void);
int producer_declare(const char *name, const char *unit, uint32_t kind,
		     struct uncadapt_error *error);
uint64_t *producer_slots(void);

/* In counter.c and region.c: for a thread that ends, and in a forked child. */
void regions_leave_all(void);
void regions_forget(void);
void watchers_unlock_in_child(void);

#endif
