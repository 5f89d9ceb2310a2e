/* SPDX-License-Identifier: BSD-3-Clause */
/* Output formats: each turns a session's values into text. */
#ifndef TOOL_PRINTER_H
#define TOOL_PRINTER_H

#include <uncadapt.h>

#include "output.h"

/* The first member of each format's own state. */
struct printer {
	const struct uncadapt_session *session;
	struct output *output;
	/* A @count of 0 means that nothing more is ready, so the last frame is whole. */
	void (*values)(struct printer *printer, const struct uncadapt_value *values, int count);
	/* Prints the end, and frees the printer. */
	void (*finish)(struct printer *printer);
};

typedef struct printer *(*printer_constructor)(const struct uncadapt_session *session,
					       struct output *output);

struct printer *csv_new(const struct uncadapt_session *session, struct output *output);
struct printer *json_new(const struct uncadapt_session *session, struct output *output);
/* Tables for people: the whole run; each interval and then the whole run. */
struct printer *totals_new(const struct uncadapt_session *session, struct output *output);
struct printer *intervals_new(const struct uncadapt_session *session, struct output *output);

/* From the start, or the span's, to the newest sample. */
uint64_t run_duration_ns(const struct uncadapt_info *info);

/* Drains one batch into @printer, which may be NULL. Returns as uncadapt_drain() does. */
int printer_drain(struct printer *printer, struct uncadapt_session *session,
		  struct uncadapt_error *error);

#endif
