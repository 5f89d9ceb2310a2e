/* SPDX-License-Identifier: BSD-3-Clause */
/* The whole sampler, less its dealings with ldmsd. See Documentation/ldms.md. */
#ifndef LDMS_SAMPLER_H
#define LDMS_SAMPLER_H

#include "layout.h"

/* A metric of the set. It has either @id or @values. */
struct field {
	const char *prefix; /* of its name */
	const char *name;
	const char *unit;
	const double *values; /* NaN where nothing could be read */
	unsigned int length; /* of an array; 0 for a single value */
	const uint64_t *id;
};

struct sampler;

/* Starts counting. Returns NULL, having logged why, if it cannot. */
struct sampler *sampler_open(const struct config_line *line, struct log *log);
/* Accepts NULL. */
void sampler_close(struct sampler *sampler);

/* NULL unless the file names one. */
const char *sampler_schema(const struct sampler *sampler);
/* NULL past the last one. */
const struct field *sampler_field(const struct sampler *sampler, unsigned int index);
/* Gives every field its value. @job_id is 0 outside a job. */
void sampler_sample(struct sampler *sampler, uint64_t job_id);

#endif
