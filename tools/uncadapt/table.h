/* SPDX-License-Identifier: BSD-3-Clause */
/* What the tables of a session share. */
#ifndef TOOL_TABLE_H
#define TOOL_TABLE_H

#include "printer.h"

#define NO_SERIES UINT32_MAX

/* A session's series as rows of devices, nodes first, and columns of events. */
struct layout {
	uint32_t device_count;
	const struct uncadapt_series **devices; /* any one series of each */
	uint32_t event_count;
	uint32_t *series; /* see layout_series() */
};

void layout_init(struct layout *layout, const struct uncadapt_session *session);
/* NO_SERIES if the event is not measured on that device. */
uint32_t layout_series(const struct layout *layout, uint32_t device, uint32_t event);
void layout_free(struct layout *layout);

/* Prints a line of text that may come from a recording. */
void table_line(struct output *output, const char *format, ...) __printf(2, 3);
/* Whether the total of any series or event is marked as partial. */
bool totals_are_partial(const struct uncadapt_session *session);
/* Says what was counted and explains the marks; then adds the command's counters and regions. */
void table_finish(const struct uncadapt_session *session, struct output *output);

#endif
