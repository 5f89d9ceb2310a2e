/* SPDX-License-Identifier: BSD-3-Clause */
/* syspapi's "config" line, and the JSON file that it may name. */
#ifndef LDMS_SETTINGS_H
#define LDMS_SETTINGS_H

#include "log.h"

#define MAX_EVENTS 1024

/* Each is NULL if the line lacks it. */
struct config_line {
	const char *cfg_file;
	const char *events;
	const char *cumulative;
};

struct settings {
	char *names[MAX_EVENTS]; /* the file's, then the line's */
	unsigned int name_count;
	char *schema; /* the file's, or NULL */
	bool is_cumulative;
};

/* @settings starts out zeroed. Call settings_free() whether or not this fails. */
int settings_read(struct settings *settings, const struct config_line *line, struct log *log);
void settings_free(struct settings *settings);

#endif
