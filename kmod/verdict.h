/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the policy said of the last few registers that a file read. Tools read
 * the same ones again and again, and so pay nothing for the size of the policy.
 */
#ifndef UAD_VERDICT_H
#define UAD_VERDICT_H

#include <linux/seqlock.h>

#include "store.h"

#define UAD_VERDICTS 16

/* Leave to read a register. */
struct uad_verdict {
	u64 shown_bits;
	struct uad_hold *hold; /* if it has a floor */
	const struct uad_port *port; /* if it is a box's */
	bool is_unknown; /* so lockdown, which comes unannounced, can still forbid it */
};

struct uad_verdicts {
	seqlock_t lock;
	unsigned long generation; /* of the policy that gave them all */
	unsigned int oldest;
	u64 addresses[UAD_VERDICTS]; /* 0 where there is none */
	struct uad_verdict verdicts[UAD_VERDICTS];
};

static inline void uad_verdicts_init(struct uad_verdicts *recent)
{
	seqlock_init(&recent->lock);
}

/* @address is not 0. */
static inline bool uad_verdicts_find(struct uad_verdicts *recent, u64 address,
				     unsigned long generation, struct uad_verdict *verdict)
{
	const unsigned int sequence = read_seqbegin(&recent->lock);

	for (unsigned int i = 0; i < UAD_VERDICTS; i++) {
		if (recent->addresses[i] == address) {
			*verdict = recent->verdicts[i];
			return recent->generation == generation &&
			       !read_seqretry(&recent->lock, sequence);
		}
	}
	return false;
}

/* @generation is the policy's from before it was asked. */
static inline void uad_verdicts_add(struct uad_verdicts *recent, u64 address,
				    unsigned long generation, const struct uad_verdict *verdict)
{
	write_seqlock(&recent->lock);
	if (recent->generation != generation) {
		memset(recent->addresses, 0, sizeof(recent->addresses));
		recent->generation = generation;
		recent->oldest = 0;
	}
	recent->addresses[recent->oldest] = address;
	recent->verdicts[recent->oldest] = *verdict;
	recent->oldest = (recent->oldest + 1) % UAD_VERDICTS;
	write_sequnlock(&recent->lock);
}

#endif
