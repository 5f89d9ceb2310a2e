/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Plays Score-P or VampirTrace for one plugin at a time. It makes their calls in their order,
 * frees what they free, unloads the plugin, and ends the test where they would abort.
 */
#ifndef TRACER_HOST_H
#define TRACER_HOST_H

#include <dlfcn.h>
#include <limits.h>
#include <sys/mman.h>
#include <x86intrin.h>

#include "../../tools/tracers/scorep-abi.h"
#include "../../tools/tracers/vampirtrace-abi.h"
#include "raw-device.h"

#define MAX_TRACED 64

/* The guest's TSC counts nanoseconds, which would hide a plugin that takes it for them. */
#define TICKS_PER_NS 3

enum tracer_kind {
	SCOREP,
	VAMPIRTRACE
};

struct traced {
	char name[256];
	char unit[32];
	uint32_t mode; /* Score-P's, or VampirTrace's properties */
	bool is_real;
	struct point *points;
	uint64_t count;
};

/* What the host keeps for each thread. */
struct location {
	int32_t ids[MAX_TRACED];
	union number values[MAX_TRACED];
	bool is_new[MAX_TRACED];
};

/* It stays as it is from tracer_end() until the next tracer_begin(). */
static struct tracer {
	enum tracer_kind kind;
	void *library;
	struct scorep_plugin scorep;
	struct vt_plugin vt;
	bool is_synchronous;
	bool is_per_host;
	struct traced metrics[MAX_TRACED];
	int count;
	struct location first;
	int stderr_fd;
	char messages[16384];
} tracer;

static inline uint64_t tracer_clock(void)
{
	return TICKS_PER_NS * __rdtsc();
}

static inline void *load_plugin(const char *name, const char *entry)
{
	char path[PATH_MAX];
	void *function;

	snprintf(path, sizeof(path), "%s/lib/lib%s%s.so", getenv("UNCADAPT_BUILD"), name,
		 tracer.kind == SCOREP ? "_plugin" : "");
	tracer.library = dlopen(path, RTLD_NOW);
	function = tracer.library ? dlsym(tracer.library, entry) : NULL;
	if (!function)
		ktap_note("%s", dlerror());
	ktap_require(function);
	return function;
}

static inline void define_metric(char *name, const char *unit, uint32_t mode, bool is_real)
{
	struct traced *metric = &tracer.metrics[tracer.count++];

	ktap_require(tracer.count <= MAX_TRACED);
	*metric = (struct traced){ .mode = mode, .is_real = is_real };
	snprintf(metric->name, sizeof(metric->name), "%s", name);
	snprintf(metric->unit, sizeof(metric->unit), "%s", unit ?: "#");
	free(name);
}

static inline void begin_scorep(const char *name, char *tokens)
{
	const struct scorep_plugin *plugin = &tracer.scorep;
	char entry[64];

	snprintf(entry, sizeof(entry), "SCOREP_MetricPlugin_%s_plugin_get_info", name);
	tracer.scorep = ((struct scorep_plugin (*)(void))load_plugin(name, entry))();
	tracer.is_synchronous = plugin->sync == SCOREP_SYNC;
	tracer.is_per_host = plugin->run_per == SCOREP_PER_HOST;
	ktap_require(plugin->version == SCOREP_ABI_VERSION &&
		     (tracer.is_synchronous || plugin->sync == SCOREP_ASYNC));
	plugin->set_clock_function(tracer_clock);
	ktap_require(!plugin->initialize());

	for (char *token = strtok(tokens, ","); token; token = strtok(NULL, ",")) {
		struct scorep_metric *list = plugin->get_event_info(token);

		ktap_require(list);
		for (const struct scorep_metric *item = list; item->name; item++)
			define_metric(item->name, item->unit, item->mode,
				      item->value_type == SCOREP_DOUBLE);
		free(list);
	}
}

static inline void begin_vampirtrace(const char *name, char *items)
{
	const struct vt_plugin *plugin = &tracer.vt;

	tracer.vt = ((struct vt_plugin (*)(void))load_plugin(name, "get_info"))();
	tracer.is_synchronous = plugin->sync == VT_SYNC;
	tracer.is_per_host = plugin->run_per == VT_PER_HOST;
	ktap_require(plugin->version == VT_ABI_VERSION &&
		     (tracer.is_synchronous || plugin->sync == VT_POST_MORTEM));
	plugin->set_clock_function(tracer_clock);
	ktap_require(!plugin->init());

	for (char *token; (token = strsep(&items, ":"));) {
		struct vt_metric *list;

		if (strncmp(token, name, strlen(name)))
			continue;
		list = plugin->get_event_info(token + strlen(name) + 1);
		ktap_require(list);
		for (const struct vt_metric *item = list; item->name; item++)
			define_metric(item->name, item->unit, item->properties,
				      item->properties & VT_DOUBLE);
		free(list);
	}
}

static inline void tracer_add_thread(struct location *location)
{
	for (int i = 0; i < tracer.count; i++) {
		location->ids[i] =
			(tracer.kind == SCOREP ? tracer.scorep.add_counter :
						 tracer.vt.add_counter)(tracer.metrics[i].name);
		ktap_require(location->ids[i] >= 0);
	}
}

static inline void synchronize(uint32_t moment)
{
	if (tracer.scorep.synchronize && tracer.count)
		tracer.scorep.synchronize(true, moment);
}

/* @name is "upe" or "pcstates", and @list what the user puts in the host's variable. */
static inline void tracer_begin(enum tracer_kind kind, const char *name, const char *list)
{
	const int messages = memfd_create("messages", 0);
	char *copy = strdup(list);

	for (int i = 0; i < tracer.count; i++)
		free(tracer.metrics[i].points);
	tracer = (struct tracer){ .kind = kind, .stderr_fd = dup(STDERR_FILENO) };
	ktap_require(copy && dup2(messages, STDERR_FILENO) >= 0 && !close(messages));
	(kind == SCOREP ? begin_scorep : begin_vampirtrace)(name, copy);
	free(copy);
	tracer_add_thread(&tracer.first);
	synchronize(SCOREP_BEGIN);
}

/* What a thread does on entering or leaving a function. Score-P's list is in reverse order. */
static inline void tracer_read(struct location *location)
{
	if (tracer.kind == SCOREP) {
		for (long i = tracer.count - 1; i >= 0; i--)
			location->is_new[i] = tracer.scorep.get_optional_value(
				location->ids[i], &location->values[i].integer);
		return;
	}
	for (int i = 0; i < tracer.count; i++) {
		location->values[i].integer = tracer.vt.get_current_value(location->ids[i]);
		location->is_new[i] = true;
	}
}

static inline void collect(struct traced *metric, int32_t id)
{
	metric->count = (tracer.kind == SCOREP ? tracer.scorep.get_all_values :
						 tracer.vt.get_all_values)(id, &metric->points);
	/* After NULL, VampirTrace writes no metric at all. Score-P drops a stamp that goes back. */
	ktap_require(metric->points);
	for (uint64_t i = 1; i < metric->count; i++)
		ktap_require(metric->points[i].time >= metric->points[i - 1].time);
}

static inline void tracer_end(void)
{
	synchronize(SCOREP_END);
	for (int i = 0; i < tracer.count && !tracer.is_synchronous; i++)
		collect(&tracer.metrics[i], tracer.first.ids[i]);
	(tracer.kind == SCOREP ? tracer.scorep.finalize : tracer.vt.finalize)();
	ktap_require(!dlclose(tracer.library));
	ktap_require(pread(STDERR_FILENO, tracer.messages, sizeof(tracer.messages) - 1, 0) >= 0);
	ktap_require(dup2(tracer.stderr_fd, STDERR_FILENO) >= 0 && !close(tracer.stderr_fd));
}

/* As a job script for asynchronous metrics has it. */
static inline void enable_tracing(void)
{
	setenv("SCOREP_ENABLE_TRACING", "true", 1);
	setenv("SCOREP_ENABLE_PROFILING", "false", 1);
}

static inline void trace_every(uint64_t period_ns)
{
	char text[32];

	snprintf(text, sizeof(text), "%llu", period_ns / US);
	setenv("UPE_INTERVAL_US", text, 1);
	enable_tracing();
}

#endif
