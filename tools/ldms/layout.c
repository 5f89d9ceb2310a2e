// SPDX-License-Identifier: BSD-3-Clause
/* Each name is tried alone, so that one which this chip lacks costs only its own column. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "layout.h"

static int add_column(struct layout *layout, const struct uncadapt_event *event, bool is_node,
		      struct log *log)
{
	struct column column = {
		.kind = event->kind,
		.adds_up = event->total_unit,
		.is_node = is_node,
	};

	snprintf(column.name, sizeof(column.name), "%s", event->name);
	snprintf(column.unit, MAX_UNIT, "%s", event->unit);
	snprintf(column.total_unit, MAX_UNIT, "%s", event->total_unit ?: event->unit);
	/* store_csv writes names into its header as they are. */
	for (char *c = column.name; *c; c++)
		if (!isalnum((unsigned char)*c) && (c == column.name || !strchr(".:/=-", *c)))
			*c = '_';

	for (unsigned int i = 0; i < layout->column_count; i++) {
		if (!strcasecmp(layout->columns[i].name, column.name)) {
			log_warning(log, "%s is named twice; the set has the first", column.name);
			return 0;
		}
	}
	if (layout->column_count == MAX_EVENTS)
		return refuse(log, "the names stand for more than %d events; name fewer",
			      MAX_EVENTS);
	column.event = strdup(event->name);
	if (!column.event)
		return out_of_memory(log);
	layout->columns[layout->column_count++] = column;
	return 0;
}

/*
 * As in syspapi, a name that is no use on this chip keeps its place in the set. A passing failure
 * must not: the set would differ from the other hosts', and a store gives them all one header.
 */
static int add_unusable(struct layout *layout, const char *name, const struct uncadapt_error *error,
			struct log *log)
{
	const struct uncadapt_event event = { name, "count", .total_unit = "count" };

	if (error->code != UNCADAPT_ERR_UNAVAILABLE && error->code != UNCADAPT_ERR_UNKNOWN_NAME &&
	    error->code != UNCADAPT_ERR_INVALID)
		return refuse(log, "%s", error->message);
	log_error(log, "%.200s will be NaN: %s", name, error->message);
	return add_column(layout, &event, false, log);
}

/* A range or a pattern stands for several events. */
static int add_name(struct layout *layout, const char *name, struct log *log)
{
	const unsigned int columns_before = layout->column_count;
	const struct uncadapt_series *series;
	const struct uncadapt_event *event;
	struct uncadapt_error error;
	struct uncadapt_session *session = uncadapt_open_monitor(name, ALL_DEVICES, &error);
	int err = 0;

	if (!session)
		return add_unusable(layout, name, &error, log);
	for (uint32_t i = 0; (series = uncadapt_series(session, i)); i++)
		if (series->node >= layout->node_count)
			layout->node_count = series->node + 1;
	for (uint32_t i = 0; !err && (event = uncadapt_event(session, i)); i++)
		err = add_column(layout, event,
				 uncadapt_series(session, event->first_series)->is_node, log);
	uncadapt_close(session);
	if (layout->column_count > columns_before)
		sprintf(strchr(layout->list, '\0'), "%s%s", *layout->list ? "," : "", name);
	return err;
}

int layout_make(struct layout *layout, const struct settings *settings, struct log *log)
{
	size_t size = 1;
	int err = 0;

	for (unsigned int i = 0; i < settings->name_count; i++)
		size += strlen(settings->names[i]) + 1;
	layout->list = calloc(1, size);
	if (!layout->list)
		return out_of_memory(log);
	layout->cpu_count = sysconf(_SC_NPROCESSORS_CONF);
	for (unsigned int i = 0; i < settings->name_count && !err; i++)
		err = add_name(layout, settings->names[i], log);
	if (!err && !*layout->list)
		return refuse(log, "none of the events can be counted here");
	return err;
}

void layout_free(struct layout *layout)
{
	for (unsigned int i = 0; i < layout->column_count; i++)
		free(layout->columns[i].event);
	free(layout->list);
}
