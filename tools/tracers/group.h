/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The asynchronous metrics of one package that have one period. Saving the kernel's records costs
 * a fifth of decoding them, so they are decoded after the run. Whenever there are more than the
 * host will be given, every second one goes.
 */
#ifndef TRACERS_GROUP_H
#define TRACERS_GROUP_H

#include "plugin.h"

/* The points of one metric. */
struct track {
	struct track *next;
	const struct metric *metric;
	struct point *points;
	uint64_t count;
};

struct group {
	struct group *next;
	struct track *tracks;
	uint32_t package;
	uint64_t period_ns;
	uint64_t capacity; /* points for each metric */
	uint64_t stride; /* ticks between two points */
	uint64_t ticks; /* so far */
	uint64_t lost; /* ticks that found the ring full, or that the kernel skipped */
	struct uncadapt_session *session;
	int recording;
};

/* The first of @period_ns and its doublings at which the module allows @metric. */
uint64_t group_period_for(const struct metric *metric, uint64_t period_ns);

void group_start(struct group *group);
/* What to poll before the next group_save(), or -1. */
int group_fd(const struct group *group);
void group_save(struct group *group);
void group_stop(struct group *group);
/* Fills the tracks, with stamps on CLOCK_MONOTONIC. */
void group_decode(struct group *group);
void group_free(struct group *group);

#endif
