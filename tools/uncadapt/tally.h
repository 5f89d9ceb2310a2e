/* SPDX-License-Identifier: BSD-3-Clause */
/* Each series' running total, and its mean and peak over one interval after another. */
#ifndef TOOL_TALLY_H
#define TOOL_TALLY_H

#include <uncadapt.h>

enum figure {
	FIGURE_TOTAL, /* of an amount, or of a rate times seconds, since the start */
	FIGURE_CURRENT, /* the interval's mean; a level's last reading */
	FIGURE_PEAK, /* the interval's highest sample; of an amount, for each second */
};

struct tally;

/* @session has been started. Says why if it returns NULL. */
struct tally *tally_new(struct uncadapt_session *session);
/* Accepts NULL. */
void tally_free(struct tally *tally);
/* Empties the rings. Returns the exit status. */
int tally_drain(struct tally *tally);
/* Ends an interval at @now_ns. Its figures hold until the next drain. */
void tally_end_interval(struct tally *tally, uint64_t now_ns);
/* In the event's unit, or NaN if it could not be measured. Exact for 64-bit counts. */
long double tally_figure(const struct tally *tally, uint32_t series, enum figure figure);

#endif
