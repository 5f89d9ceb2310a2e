/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_TAP_H
#define UNCADAPT_TAP_H

#include "subject.h"

/* A word of a board, and when it was read. */
struct word {
	uint64_t raw;
	uint64_t time_ns; /* 0: not yet */
};

/* A track, as its recorder has it. */
struct tap {
	struct cell cell; /* a clean copy */
	uint32_t index; /* of that */
	enum track_kind kind;
	uint64_t noticed_ns;
	struct word sampled; /* by the kernel, for the next frame */
	struct word last; /* by the recorder, at the process's end */
	uint32_t found_flags;
	/* What the entries so far have said. */
	bool is_declared;
	uint32_t track;
	uint32_t flags;
	uint64_t value;
	uint64_t cycles;
	uint64_t read_ns; /* of a region's clock */
	bool has_wrapped; /* perhaps */
};

static inline bool tap_reads_rank(const struct tap *tap)
{
	return (int)tap->kind == UNCADAPT_HIGH_WATER || tap->kind == TRACK_INSIDE;
}

static inline bool tap_is_gauge(const struct tap *tap)
{
	return (int)tap->kind == UNCADAPT_GAUGE;
}

void tap_find_flags(struct tap *tap, const struct board *board, uint64_t period_ns);
void tap_report(struct tap *tap, uint32_t pid, struct intake *intake, const struct moment *moment,
		bool has_ended);

/* In sampler.c: the kernel's streams on a subject's taps. */
void samplers_renew(struct subject *subject, struct intake *intake);
void samplers_stop(struct subject *subject, struct intake *intake);
void samplers_take(struct subject *subject, uint64_t tick);
void samplers_free(struct subject *subject);

#endif
