/* SPDX-License-Identifier: BSD-3-Clause */
/* What CSV and JSON share: a line for each value, from text prepared for each series. */
#ifndef TOOL_ROWS_H
#define TOOL_ROWS_H

#include "printer.h"
#include "timeline.h"

/* A line is its time, @before_value, the value and @after_value. */
struct row_text {
	char *before_value;
	char *after_value;
};

struct rows;

/* Returns new strings for one series. */
typedef struct row_text row_describer(const char *device, const struct uncadapt_event *event,
				      const char *host);

/* Times count from *@origin_ns. @invalid stands for a value that is not valid. */
struct rows *rows_new(const struct uncadapt_session *session, const uint64_t *origin_ns,
		      const char *invalid, row_describer *describe);
/* Prints @lead, which must be short, and the line. */
void rows_print(struct rows *rows, struct output *output, const char *lead,
		const struct uncadapt_value *value);
void rows_free(struct rows *rows);

/* One for each recording, by its index. */
struct rows **rows_new_each(const struct timeline *timeline, const char *invalid,
			    row_describer *describe);
void rows_free_each(struct rows **each);

#endif
