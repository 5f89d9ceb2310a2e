// SPDX-License-Identifier: BSD-3-Clause
#include <inttypes.h>
#include <math.h>

#include "job.h"

static void clear_totals(struct job *job)
{
	job->total_seconds = NAN;
	for (unsigned int i = 0; i < job->layout->column_count; i++) {
		job->totals[i] = NAN;
		job->level_seconds[i] = 0;
	}
}

void job_init(struct job *job, const struct layout *layout, struct log *log)
{
	*job = (struct job){ layout, log };
	clear_totals(job);
}

/* A part of a job must not pass for the whole. */
static void give_up(struct job *job, const char *reason)
{
	log_warning(job->log, "job %" PRIu64 " has no totals: %s", job->id, reason);
	job->is_whole = false;
	clear_totals(job);
}

static void begin(struct job *job, const struct job_sample *sample)
{
	const bool is_back = sample->id == job->earlier_id;

	job->earlier_id = job->id;
	job->id = sample->id;
	job->elapsed_seconds = 0;
	job->is_whole = true;
	clear_totals(job);
	if (is_back)
		give_up(job, "another job ran in between");
	else if (sample->is_late || !sample->counters)
		give_up(job, "its start was not sampled");
	else
		counters_start_job(sample->counters);
}

static void update_total(struct job *job, unsigned int index, const struct job_sample *sample)
{
	const double value = counters_of_job(sample->counters, index);

	if (job->layout->columns[index].kind != UNCADAPT_LEVEL) {
		job->totals[index] = value;
	} else if (!isnan(value)) {
		/* A level has only its readings, so each stands for the interval before it. */
		const double mean = job->level_seconds[index] ? job->totals[index] : 0;

		job->level_seconds[index] += sample->seconds;
		job->totals[index] =
			mean + (value - mean) * sample->seconds / job->level_seconds[index];
	}
}

void job_follow(struct job *job, const struct job_sample *sample)
{
	job->is_new = sample->id && sample->id != job->id;
	if (job->is_new)
		begin(job, sample);
	/* If its id comes back, as between a job's steps, the pause counts too. */
	job->elapsed_seconds += sample->seconds;
	if (!sample->id)
		return;

	if (job->is_whole && sample->counters) {
		job->total_seconds = job->elapsed_seconds;
		for (unsigned int i = 0; i < job->layout->column_count; i++)
			update_total(job, i, sample);
	} else if (!isnan(job->total_seconds)) {
		give_up(job, "counting was interrupted");
	}
}

void job_interrupt(struct job *job)
{
	/* A prolog that switches SMT is followed by its job, which can be counted from here. */
	job->is_whole &= job->is_new;
	job->elapsed_seconds = 0;
}
