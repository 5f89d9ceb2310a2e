/* SPDX-License-Identifier: BSD-3-Clause */
/* The totals of the running job, or of the last one. */
#ifndef LDMS_JOB_H
#define LDMS_JOB_H

#include "counters.h"

struct job {
	const struct layout *layout;
	struct log *log;
	uint64_t id;
	uint64_t earlier_id;
	bool is_whole; /* nothing of it was missed */
	bool is_new; /* the last sample was its first */
	double elapsed_seconds;
	double total_seconds; /* what @totals cover; like them, NaN unless @is_whole */
	double totals[MAX_EVENTS]; /* by column */
	double level_seconds[MAX_EVENTS]; /* what the mean of a level covers */
};

struct job_sample {
	uint64_t id; /* 0: no job */
	double seconds; /* since the sample before */
	bool is_late; /* so a job that is new may have started at any time */
	struct counters *counters; /* NULL if they cannot be read */
};

void job_init(struct job *job, const struct layout *layout, struct log *log);
void job_follow(struct job *job, const struct job_sample *sample);
/* Other counters have taken over. */
void job_interrupt(struct job *job);

#endif
