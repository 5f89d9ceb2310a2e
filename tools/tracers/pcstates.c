// SPDX-License-Identifier: BSD-3-Clause
/* The pcstates plugin: cycles and C-state residency where each thread runs. */
#include <fnmatch.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plugin.h"

/* Linux's drivers also list counters that never count, so @metric decides whether @event does. */
#define RESIDENCY(token, reg, metric, event) \
	{ token, token, "cycles", "msr:" reg "_RESIDENCY", metric, event }
#define CORE(n)	   RESIDENCY("C" #n, "CORE_C" #n, "cstate.c" #n, "cstate_core/c" #n "-residency/")
#define PACKAGE(n) RESIDENCY("PC" #n, "PKG_C" #n, "cstate.pc" #n, "cstate_pkg/c" #n "-residency/")

static const struct counter {
	const char *token;
	const char *name;
	const char *unit;
	const char *event;
	/* For a model that the module does not know. */
	const char *metric;
	const char *kernel_event;
} counters[] = {
	{ "aperf", "aperf (actual frequency)", "actual cycles", "aperf" },
	{ "mperf", "mperf (constant frequency)", "reference cycles", "mperf" },
	CORE(3),
	CORE(6),
	CORE(7),
	PACKAGE(2),
	PACKAGE(3),
	PACKAGE(6),
	PACKAGE(7),
	PACKAGE(8),
	PACKAGE(9),
	PACKAGE(10),
};

const char *const plugin_name = "pcstates";

const struct engine *plugin_engine(void)
{
	return &follower_engine;
}

/* Trying one CPU spares the others, unless the grant leaves this one out. */
static bool is_measurable(const char *event, struct uncadapt_error *error)
{
	struct uncadapt_session *session =
		uncadapt_open_monitor(event, device_name("cpu", sched_getcpu()).text, error);

	if (!session && error->code == UNCADAPT_ERR_POLICY)
		session = uncadapt_open_monitor(event, NULL, error);
	uncadapt_close(session);
	return session;
}

static const char *find_event(const struct counter *counter, struct uncadapt_error *error)
{
	struct uncadapt_error other;

	if (is_measurable(counter->event, error))
		return counter->event;
	if (counter->metric && is_measurable(counter->metric, &other))
		return counter->kernel_event;
	return NULL;
}

static void refuse(const char *pattern, const char *cause)
{
	struct uncadapt_error error;
	char *choices = NULL;

	if (!is_first_rank())
		return;
	for (const struct counter *counter = counters; counter < counters + ARRAY_SIZE(counters);
	     counter++)
		if (find_event(counter, &error))
			list_add(&choices, counter->token);
	if (choices)
		say("%s is left out: %s; the choices here are %s, and C*, PC* or * for several",
		    pattern, cause, choices);
	else
		say("%s is left out: %s", pattern, cause);
	free(choices);
}

static void resolve_pattern(const char *pattern)
{
	struct uncadapt_error error = { .message = "there is no such counter" };
	bool has_any = false;

	for (const struct counter *counter = counters; counter < counters + ARRAY_SIZE(counters);
	     counter++) {
		const char *event;

		if (fnmatch(pattern, counter->token, FNM_CASEFOLD))
			continue;
		event = find_event(counter, &error);
		has_any |= !!event;
		if (event)
			metric_add(&(struct metric){ counter->name, counter->unit, event, event,
						     ANY_PACKAGE, UNCADAPT_AMOUNT, true });
		else if (setting_is_on("SCOREP_CPU_STATE_PLUGIN_VERBOSE", false))
			say_for_all("%s is skipped: %s", counter->token, error.message);
	}
	if (!has_any)
		refuse(pattern, error.message);
}

void plugin_resolve(const char *token)
{
	char *const copy = strdup(token), *rest = copy;

	if (!copy)
		say_out_of_memory();
	for (const char *pattern; (pattern = strsep(&rest, ":," SPACE));)
		if (*pattern)
			resolve_pattern(pattern);
	free(copy);
}

void plugin_end(void)
{
}
