/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/* Software counters: how the threads' slots in a program's memory become channels. */
#ifndef _UAPI_UNCORE_ADAPT_SOFTWARE_H
#define _UAPI_UNCORE_ADAPT_SOFTWARE_H

#include <linux/types.h>

/* One thread's part of one counter. A page of them is a row. */
struct uad_slot {
	__u64 value;
	__u64 rank;
};

#define UAD_ROW_SLOTS 256

/* One counter over the rows so far. It starts as zeros. */
struct uad_tally {
	__u64 sum; /* of the values that have no rank */
	struct uad_slot top; /* the first with the highest rank */
};

static inline void uad_tally_add(struct uad_tally *tally, __u64 value, __u64 rank)
{
	if (!rank) {
		tally->sum += value;
	} else if (rank > tally->top.rank) {
		tally->top.value = value;
		tally->top.rank = rank;
	}
}

/* This one rule gives sums, maxima and, with a time as the rank, the newest of many values. */
static inline struct uad_slot uad_tally_result(const struct uad_tally *tally)
{
	return (struct uad_slot){ tally->sum + tally->top.value, tally->top.rank };
}

#endif
