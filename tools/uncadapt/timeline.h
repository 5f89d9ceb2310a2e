/* SPDX-License-Identifier: BSD-3-Clause */
/* Recordings side by side on the wall clock, and the formats that "report" turns them into. */
#ifndef TOOL_TIMELINE_H
#define TOOL_TIMELINE_H

#include <uncadapt.h>

#include "output.h"

struct options;

struct recording {
	const char *name; /* for messages */
	char *label; /* its host, and its number too if another recording has that host */
	int fd;
	struct uncadapt_session *session;
	const struct uncadapt_info *info;
	uint64_t origin_ns; /* the timeline's 0, on this recording's clock */
};

struct timeline {
	struct recording *recordings; /* as they were named */
	uint32_t count;
	bool repeats_host; /* so a sum over recordings could count a package twice */
	uint64_t start_unix_ns; /* of the earliest; 0 if none has started */
	int64_t from_ns;
	uint64_t period_ns; /* from -I, or 0 */
};

/* The first member of each format's own state. */
struct converter {
	const struct timeline *timeline;
	struct output *output; /* NULL for a format that makes a directory */
	void (*values)(struct converter *converter, const struct recording *recording,
		       const struct uncadapt_value *values, int count);
	/* Writes the end, and frees the converter. */
	void (*finish)(struct converter *converter);
	bool *has_failed; /* it sets this after saying why; then it gets no more values */
};

/* @base has all but the functions. @path is what -o named, or NULL. */
typedef struct converter *converter_constructor(struct converter base, const char *path);

converter_constructor summaries_new, csv_converter_new, json_converter_new;

/* These return the exit status. Close the timeline even after a failure. */
int timeline_open(struct timeline *timeline, const struct options *options);
/* Gives @converter every value, oldest frame first. It ends early if that or its output fails. */
int timeline_convert(const struct timeline *timeline, struct converter *converter,
		     uint64_t *value_count);
void timeline_close(struct timeline *timeline);

/* @stamp_ns is on the recording's own clock. */
static inline int64_t timeline_ns(const struct recording *recording, uint64_t stamp_ns)
{
	return (int64_t)(stamp_ns - recording->origin_ns);
}

/* Where the newest sample so far lies. */
int64_t timeline_end_ns(const struct timeline *timeline);

#endif
