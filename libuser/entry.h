/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What a recorder has to say about its command's counters and regions. A live session and the
 * replay of its recording get the same entries, and so give the same values.
 */
#ifndef UNCADAPT_ENTRY_H
#define UNCADAPT_ENTRY_H

#include "uncadapt.h"

/* A track is one number in one process: a counter, or one of a region's two. */
enum track_kind {
	/* enum uncadapt_counter_kind comes first. */
	TRACK_CALLS = UNCADAPT_TIMER + 1,
	TRACK_INSIDE, /* nanoseconds */
	TRACK_KINDS,
};

enum track_flag {
	TRACK_UNREAD = 1, /* it has no reading for this frame */
	TRACK_UNAVAILABLE = 2,
	TRACK_SHORT = 4, /* a region whose mean stay is under the period */
	TRACK_ENDED = 8,
	TRACK_FLAGS = 15,
};

/* Of a whole run. A region has one for each event that it gets a share of, and two more. */
#define MAX_SOFTWARE_SERIES (1U << 20)

enum entry_type {
	ENTRY_FRAME, /* ends the entries of one tick */
	ENTRY_TRACK, /* a new one, which gets the next number */
	ENTRY_VALUE,
	ENTRY_FLAGS,
	ENTRY_NOTICE,
	ENTRY_TYPES,
};

struct entry {
	enum entry_type type;
	union {
		uint64_t numbers[3];
		uint64_t step_ns; /* since the last frame, or the start */
		struct {
			uint64_t pid;
			uint64_t kind;
			uint64_t since_ns; /* from the start */
		};
		struct {
			uint64_t track;
			uint64_t change; /* of the value, modulo 2^64; or the new flags */
		};
	};
	union {
		const char *texts[2];
		const char *notice;
		struct {
			const char *name;
			const char *unit;
		};
	};
};

#endif
