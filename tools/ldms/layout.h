/* SPDX-License-Identifier: BSD-3-Clause */
/* What the configured names stand for on this machine. It lasts as long as the metric set. */
#ifndef LDMS_LAYOUT_H
#define LDMS_LAYOUT_H

#include <uncadapt.h>

#include "settings.h"

/* By default the library follows the caller's affinity, and daemons are often pinned. */
#define ALL_DEVICES "all"

/* LDMS keeps the length of a name and its unit in one byte. */
#define MAX_METRIC_NAME 200
#define MAX_UNIT	32

/* One event of the set. */
struct column {
	char *event; /* what a session calls it */
	char name[MAX_METRIC_NAME + 1]; /* what the set calls it */
	char unit[MAX_UNIT];
	char total_unit[MAX_UNIT];
	enum uncadapt_kind kind;
	bool adds_up;
	bool is_node;
};

struct layout {
	struct column columns[MAX_EVENTS];
	unsigned int column_count;
	char *list; /* the names that can be counted, with commas between */
	unsigned int cpu_count;
	unsigned int node_count;
};

/* @layout starts out zeroed. Call layout_free() whether or not this fails. */
int layout_make(struct layout *layout, const struct settings *settings, struct log *log);
void layout_free(struct layout *layout);

static inline unsigned int column_length(const struct layout *layout, const struct column *column)
{
	return column->is_node ? layout->node_count : layout->cpu_count;
}

#endif
