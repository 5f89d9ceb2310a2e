/* SPDX-License-Identifier: BSD-3-Clause */
/* One session that counts a layout's columns, and their values since a moment in the past. */
#ifndef LDMS_COUNTERS_H
#define LDMS_COUNTERS_H

#include "layout.h"

enum moment {
	MOMENT_OPEN,
	MOMENT_JOB_START,
	MOMENT_LAST_SAMPLE,
	MOMENT_NOW,
	MOMENT_COUNT,
};

struct counters;

struct counters *counters_open(const struct layout *layout, struct log *log,
			       struct uncadapt_error *error);
/* Accepts NULL. */
void counters_close(struct counters *counters);

/* Makes the present the last sample, and reads the counters anew. */
int counters_advance(struct counters *counters, struct uncadapt_error *error);
/* Turns the last sample into the job's start, so ask about the interval first. */
void counters_start_job(struct counters *counters);

/* For column @index, sets the elements of @values whose devices are counted. Invalid is NaN. */
void counters_by_device(const struct counters *counters, unsigned int index, enum moment since,
			double *values);
/* Over all devices. A rate is given as what it adds up to, and a level as it is now. */
double counters_of_job(const struct counters *counters, unsigned int index);

#endif
