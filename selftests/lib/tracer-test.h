/* SPDX-License-Identifier: BSD-3-Clause */
/* What the tests of the tracer plugins ask about a run. */
#ifndef TRACER_TEST_H
#define TRACER_TEST_H

#include <glob.h>

#include "grant.h"
#include "sim.h"
#include "tracer-host.h"

/* A missing one ends the test. */
static inline const struct traced *metric_named(const char *name)
{
	const struct traced *found = tracer.metrics;

	while (found < tracer.metrics + tracer.count && strcmp(found->name, name))
		found++;
	if (found == tracer.metrics + tracer.count)
		ktap_note("there is no metric '%s'. Messages: %s", name, tracer.messages);
	ktap_require(found < tracer.metrics + tracer.count);
	return found;
}

static inline const struct traced *metric_of(int package, const char *event)
{
	char name[256];

	snprintf(name, sizeof(name), "Package: %d Event: %s", package, event);
	return metric_named(name);
}

/* @names has all of them in order, with a | after each. */
static inline bool has_metrics(const char *names)
{
	char all[4096] = "", *end = all;

	for (int i = 0; i < tracer.count; i++)
		end += sprintf(end, "%s|", tracer.metrics[i].name);
	if (strcmp(all, names))
		ktap_note("the metrics are '%s'. Messages: %s", all, tracer.messages);
	return !strcmp(all, names);
}

static inline double value_of(const struct traced *metric, union number number)
{
	return metric->is_real ? number.real : (double)number.integer;
}

static inline double last_value(const struct traced *metric)
{
	return metric->count ? value_of(metric, metric->points[metric->count - 1].value) : NAN;
}

/* With "", whether the plugin said nothing. */
static inline bool plugin_said(const char *words)
{
	const bool found = *words ? !!strstr(tracer.messages, words) : !*tracer.messages;

	if (!found)
		ktap_note("the plugin said: %s", tracer.messages);
	return found;
}

static inline size_t count_paths(const char *pattern)
{
	size_t count;
	glob_t paths;

	ktap_require(!glob(pattern, 0, NULL, &paths));
	count = paths.gl_pathc;
	globfree(&paths);
	return count;
}

/* The text of a page in Documentation/, until the next call. */
static inline const char *manual_page(const char *name)
{
	static char text[16384];
	FILE *file;

	snprintf(text, sizeof(text), "Documentation/%s", name);
	file = fopen(text, "r");
	ktap_require(file);
	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);
	return text;
}

/* What the example on @page exports as @variable, until the next call. */
static inline const char *manual_setting(const char *page, const char *variable)
{
	static char value[256];
	const char *found = strstr(page, variable);

	ktap_require(found && sscanf(found + strlen(variable), "%*[=']%255[^'\n]", value) == 1);
	return value;
}

/* Loading libpfm4 with each plugin would take most of a test's time. */
static inline void keep_libpfm(void)
{
	ktap_require(dlopen("libpfm.so.4", RTLD_NOW));
}

#endif
