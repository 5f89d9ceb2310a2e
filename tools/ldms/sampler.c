// SPDX-License-Identifier: BSD-3-Clause
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "job.h"
#include "sampler.h"

/* An interval this many times the one before, and a second, means that sampling was stopped. */
#define LATE_FACTOR 4
/* The interval, and the job's id and time. */
#define OTHER_FIELDS 3

/* One column on each of its devices. */
struct array {
	double *values;
	double *counts; /* the last valid cumulative ones */
	double *counts_at_open; /* of the present counters */
	double *since_open;
};

struct sampler {
	struct log *log;
	struct settings settings;
	struct layout layout;
	struct job job;
	struct counters *counters; /* NULL while they cannot be had */
	long online_cpus;
	uint64_t sample_count;
	struct timespec sampled_at;
	double interval_seconds;
	struct array arrays[MAX_EVENTS];
	struct field fields[2 * MAX_EVENTS + OTHER_FIELDS];
	unsigned int field_count;
};

static void fill_with_nan(double *values, unsigned int length)
{
	while (length--)
		values[length] = NAN;
}

static int make_fields(struct sampler *sampler)
{
	const struct layout *layout = &sampler->layout;
	struct field *next = sampler->fields;
	struct job *job = &sampler->job;

	for (unsigned int i = 0; i < layout->column_count; i++) {
		const struct column *column = &layout->columns[i];
		const size_t length = column_length(layout, column);
		double *rows = calloc(4 * length, sizeof(*rows));

		if (!rows)
			return out_of_memory(sampler->log);
		sampler->arrays[i] =
			(struct array){ rows, rows + length, rows + 2 * length, rows + 3 * length };
		fill_with_nan(rows, length);
		*next++ = (struct field){ "", column->name, column->unit, rows, length };
	}
	sampler->interval_seconds = NAN;
	*next++ = (struct field){ "", "interval_seconds", "s", &sampler->interval_seconds };

	job_init(job, layout, sampler->log);
	*next++ = (struct field){ "", "job_total_id", "", .id = &job->id };
	*next++ = (struct field){ "", "job_total_seconds", "s", &job->total_seconds };
	for (unsigned int i = 0; i < layout->column_count; i++) {
		const struct column *column = &layout->columns[i];

		*next++ = (struct field){ column->adds_up ? "job_total." : "job_mean.",
					  column->name, column->total_unit, &job->totals[i] };
	}
	sampler->field_count = next - sampler->fields;
	return 0;
}

/* Counters that are there stay if this fails. */
static bool count_anew(struct sampler *sampler, struct uncadapt_error *error)
{
	const struct layout *layout = &sampler->layout;
	struct counters *counters;

	sampler->online_cpus = sysconf(_SC_NPROCESSORS_ONLN);
	counters = counters_open(layout, sampler->log, error);
	if (!counters)
		return false;
	counters_close(sampler->counters);
	sampler->counters = counters;
	clock_gettime(CLOCK_MONOTONIC, &sampler->sampled_at);
	for (unsigned int i = 0; i < layout->column_count; i++)
		memcpy(sampler->arrays[i].counts_at_open, sampler->arrays[i].counts,
		       column_length(layout, &layout->columns[i]) * sizeof(double));
	job_interrupt(&sampler->job);
	return true;
}

struct sampler *sampler_open(const struct config_line *line, struct log *log)
{
	struct sampler *sampler = calloc(1, sizeof(*sampler));
	struct uncadapt_error error;

	if (!sampler) {
		log_error(log, "out of memory");
		return NULL;
	}
	sampler->log = log;
	if (!settings_read(&sampler->settings, line, log) &&
	    !layout_make(&sampler->layout, &sampler->settings, log) && !make_fields(sampler)) {
		if (count_anew(sampler, &error))
			return sampler;
		log_error(log, "%s", error.message);
	}
	sampler_close(sampler);
	return NULL;
}

void sampler_close(struct sampler *sampler)
{
	if (!sampler)
		return;
	counters_close(sampler->counters);
	for (unsigned int i = 0; i < sampler->layout.column_count; i++)
		free(sampler->arrays[i].values);
	layout_free(&sampler->layout);
	settings_free(&sampler->settings);
	free(sampler);
}

const char *sampler_schema(const struct sampler *sampler)
{
	return sampler->settings.schema;
}

const struct field *sampler_field(const struct sampler *sampler, unsigned int index)
{
	return index < sampler->field_count ? &sampler->fields[index] : NULL;
}

/* Returns the seconds since the last time. */
static double read_counters(struct sampler *sampler)
{
	const struct timespec before = sampler->sampled_at;
	struct uncadapt_error error;

	if (sampler->counters && counters_advance(sampler->counters, &error)) {
		log_error(sampler->log, "all values are NaN until the counters are back: %s",
			  error.message);
		counters_close(sampler->counters);
		sampler->counters = NULL;
	}
	clock_gettime(CLOCK_MONOTONIC, &sampler->sampled_at);
	return (double)(sampler->sampled_at.tv_sec - before.tv_sec) +
	       (double)(sampler->sampled_at.tv_nsec - before.tv_nsec) / 1e9;
}

static void update_array(struct sampler *sampler, unsigned int index)
{
	const struct column *column = &sampler->layout.columns[index];
	const unsigned int length = column_length(&sampler->layout, column);
	const struct array *array = &sampler->arrays[index];

	fill_with_nan(array->values, length);
	if (!sampler->counters)
		return;
	counters_by_device(sampler->counters, index, MOMENT_LAST_SAMPLE, array->values);
	if (!sampler->settings.is_cumulative || column->kind != UNCADAPT_AMOUNT)
		return;

	/*
	 * The difference from the start also has what was counted while a register could not be
	 * read. After a real gap there is none, and the intervals are added up.
	 */
	fill_with_nan(array->since_open, length);
	counters_by_device(sampler->counters, index, MOMENT_OPEN, array->since_open);
	for (unsigned int i = 0; i < length; i++) {
		array->values[i] = isnan(array->since_open[i]) ?
					   array->counts[i] + array->values[i] :
					   array->counts_at_open[i] + array->since_open[i];
		if (!isnan(array->values[i]))
			array->counts[i] = array->values[i];
	}
}

/* Whether a job that is new to this sample may have run for long. The first interval is short. */
static bool is_late(const struct sampler *sampler, double seconds)
{
	return !sampler->sample_count ||
	       (sampler->sample_count > 1 &&
		seconds > LATE_FACTOR * fmax(sampler->interval_seconds, 1));
}

void sampler_sample(struct sampler *sampler, uint64_t job_id)
{
	const double seconds = read_counters(sampler);
	struct uncadapt_error error;

	for (unsigned int i = 0; i < sampler->layout.column_count; i++)
		update_array(sampler, i);
	job_follow(&sampler->job, &(struct job_sample){ job_id, seconds, is_late(sampler, seconds),
							sampler->counters });
	sampler->interval_seconds = seconds;
	sampler->sample_count++;

	/* A session keeps the CPUs that it was opened with, and ends with its grant. */
	if ((!sampler->counters || sampler->online_cpus != sysconf(_SC_NPROCESSORS_ONLN)) &&
	    count_anew(sampler, &error))
		log_warning(sampler->log, "counting anew, with %ld CPUs online",
			    sampler->online_cpus);
}
