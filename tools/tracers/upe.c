// SPDX-License-Identifier: BSD-3-Clause
/* The upe plugin: any event, with one metric for each package. */
#include <glob.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugin.h"

#define NODE_DEVICE "/dev/uncadapt/node"

/* All ranks try their events at once, which can exhaust the user's streams for a moment. */
#define TRIES	 10
#define PAUSE_US 50000

#define CHOICES_LENGTH 2000

const char *const plugin_name = "upe";

/* Score-P also splits at the commas in cpu/event=0xc7,umask=0x1/ and imc[0,1]. */
static char *unfinished;

const struct engine *plugin_engine(void)
{
	static const struct engine *engine;
	struct phrase mode;

	if (engine)
		return engine;
	/* Not later: it may call strtok(), as Score-P does between tokens. */
	pfm_initialize();
	mode = setting_value("UPE_MODE");
	engine = strcasecmp(mode.text, "sync") ? &recorder_engine : &follower_engine;
	if (engine->collect && *mode.text && strcasecmp(mode.text, "async"))
		say_for_all("UPE_MODE=%s is neither sync nor async; using async", mode.text);
	return engine;
}

/*
 * What libpfm4 makes of @name, with its PMU and every modifier spelt out, or NULL. To be freed.
 * Traces and the scripts that read them know an event by this string.
 */
static char *full_name(const char *name)
{
	const char *colons = strstr(name, "::");
	struct perf_event_attr attr = { .size = sizeof(attr) };
	char *full = NULL;
	pfm_perf_encode_arg_t argument = { .attr = &attr, .fstr = &full, .size = sizeof(argument) };

	/* libpfm4 would take power.package for a tracepoint, and unc_m_cas_count.rd for one box. */
	if ((!colons && strchr(name, '.')) || strpbrk(name, "/[,") ||
	    pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &argument))
		return NULL;
	/* A box with no number stands for all of them, not for the first. */
	if (colons && strncasecmp(name, full, colons - name + 2)) {
		free(full);
		return NULL;
	}
	return full;
}

static bool has_metric(const struct uncadapt_event *event, uint32_t package)
{
	for (const struct metric *metric = metrics; metric < metrics + metric_count; metric++)
		if (metric->package == package && !strcasecmp(metric->event, event->name))
			return true;
	return false;
}

static void add_metric(const struct uncadapt_event *event, const char *request, uint32_t package)
{
	/* Any other name is spelt out already, and a second time would turn its mg=0 into mg=1. */
	const bool is_of_range = strchr(request, '[') && strstr(event->name, "::");
	char *full = is_of_range ? full_name(event->name) : NULL;
	char name[1024];

	snprintf(name, sizeof(name), "Package: %u Event: %s", package, full ?: event->name);
	free(full);
	metric_add(&(struct metric){
		.name = name,
		.unit = *event->unit && strcmp(event->unit, "count") ? event->unit : "#",
		.request = request,
		.event = event->name,
		.package = package,
		.kind = event->kind,
		.is_integer = event->is_integer,
	});
}

/* Tries @request beside what @package has already, since they compete for counters. */
static bool add_package(const char *request, uint32_t package, struct uncadapt_error *error)
{
	struct uncadapt_session *session;
	const struct uncadapt_event *event;
	char *list = metric_requests(package);
	const struct phrase device = device_name("node", package);

	list_add(&list, request);
	for (int tries = 1;
	     !(session = uncadapt_open_monitor(list ?: request, device.text, error)) &&
	     error->code == UNCADAPT_ERR_LIMIT && tries < TRIES;
	     tries++)
		usleep(PAUSE_US);
	free(list);
	if (!session)
		return false;

	/* An event that is tied to a CPU, or is the whole machine's, belongs to one package. */
	for (uint32_t i = 0; (event = uncadapt_event(session, i)); i++)
		if (uncadapt_series(session, event->first_series)->node == package &&
		    !has_metric(event, package))
			add_metric(event, request, package);
	uncadapt_close(session);
	return true;
}

/* A package that is outside the job's grant is no fault, and its error says the least. */
static bool add_packages(const char *request, struct uncadapt_error *error)
{
	bool has_any = false;
	glob_t nodes;

	*error = (struct uncadapt_error){};
	/* With no device, the library says why there is none. */
	if (glob(NODE_DEVICE "[0-9]*", GLOB_NOCHECK, NULL, &nodes))
		say_out_of_memory();
	for (size_t i = 0; i < nodes.gl_pathc; i++) {
		const uint32_t package = strtoul(nodes.gl_pathv[i] + strlen(NODE_DEVICE), NULL, 10);
		struct uncadapt_error cause;

		if (add_package(request, package, &cause))
			has_any = true;
		else if (!error->code || cause.code != UNCADAPT_ERR_POLICY ||
			 strstr(cause.message, request))
			*error = cause;
	}
	globfree(&nodes);
	if (has_any && error->code && error->code != UNCADAPT_ERR_POLICY)
		say_for_all("%s is left out on some packages: %s", request, error->message);
	return has_any;
}

/* Returns whether there were any. */
static bool say_choices(const char *pattern)
{
	struct uncadapt_table *table = uncadapt_list(pattern, NULL);
	const struct uncadapt_entry *entry;
	char *choices = NULL;
	uint32_t others = 0;

	for (uint32_t i = 0; table && (entry = uncadapt_table_entry(table, i)); i++) {
		if (entry->problem)
			continue;
		if (!entry->address && (pattern || !others) &&
		    strlen(choices ?: "") < CHOICES_LENGTH)
			list_add(&choices, entry->name);
		else
			others++;
	}
	if (choices && others)
		say("the choices here are %s, and more that \"uncadapt list '%s'\" shows", choices,
		    pattern ?: "*");
	else if (choices)
		say("the choices here are %s", choices);
	uncadapt_table_free(table);
	free(choices);
	return choices;
}

static void refuse(const char *request, const struct uncadapt_error *error)
{
	const char *colons = strstr(request, "::");
	char pattern[128];

	if (!is_first_rank())
		return;
	say("%s is left out: %s", request, error->message);
	if (error->code != UNCADAPT_ERR_UNKNOWN_NAME && error->code != UNCADAPT_ERR_UNAVAILABLE &&
	    error->code != UNCADAPT_ERR_POLICY)
		return;
	snprintf(pattern, sizeof(pattern), "%.*s::*", colons ? (int)(colons - request) : 0,
		 request);
	if (!colons || error->code == UNCADAPT_ERR_POLICY || !say_choices(pattern))
		say_choices(NULL);
}

/* A name of libpfm4's keeps its meaning there: the first box, and the default unit mask. */
static void resolve(char *request)
{
	const char separator = *setting_value("UPE_SEP").text ?: '#';
	struct uncadapt_error error;
	char *full;

	for (char *c = request; *c; c++)
		if (*c == separator)
			*c = ':';
	full = full_name(request);
	if (!(full && add_packages(full, &error)) && !add_packages(request, &error))
		refuse(request, &error);
	free(full);
}

void plugin_resolve(const char *token)
{
	char *list, *name;

	/* Only a whole name ends at the comma that is added. */
	if (asprintf(&list, "%s%s,", unfinished ?: "", token) < 0) {
		say_out_of_memory();
		return;
	}
	name = list;
	for (size_t length; name[length = uncadapt_name_length(name)]; name += length + 1) {
		name[length] = '\0';
		if (*trim(name))
			resolve(trim(name));
	}
	free(unfinished);
	unfinished = *name ? strdup(name) : NULL;
	free(list);
}

void plugin_end(void)
{
	if (unfinished)
		say_for_all("%.*s is left out: it lacks a closing / or ]",
			    (int)strlen(unfinished) - 1, unfinished);
	free(unfinished);
	unfinished = NULL;
}
