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

#define UAD_ROW_SLOTS	  256
#define UAD_MAX_ROWS	  1024
#define UAD_MAX_ROW_READS 8192 /* a stream's rows times its channels */

/*
 * A software channel's address names one word of a slot's tally over the stream's rows.
 * It is recorded as it stands, and has no gaps. UAD_CHANNEL_GAUGE is for uad_tally_value().
 */
#define UAD_SLOT_VALUE(slot) (sizeof(struct uad_slot) * (slot))
#define UAD_SLOT_RANK(slot)  (UAD_SLOT_VALUE(slot) + sizeof(__u64))

/* One counter over the rows so far. It starts as zeros. */
struct uad_tally {
	__u64 sum;
	struct uad_slot top; /* the first with the highest rank */
};

static inline void uad_tally_add(struct uad_tally *tally, __u64 value, __u64 rank)
{
	tally->sum += value;
	if (rank > tally->top.rank) {
		tally->top.value = value;
		tally->top.rank = rank;
	}
}

/* With a time as the rank, a gauge has the newest of its values. */
static inline __u64 uad_tally_value(const struct uad_tally *tally, int is_gauge)
{
	return is_gauge && tally->top.rank ? tally->top.value : tally->sum;
}

#endif
