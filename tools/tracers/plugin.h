/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Each library is one plugin (upe.c, pcstates.c) linked with one host's ABI (scorep.c,
 * vampirtrace.c). This is what the two halves know of each other.
 */
#ifndef TRACERS_PLUGIN_H
#define TRACERS_PLUGIN_H

#include "point.h"
#include "text.h"

#define MAX_METRICS 2048
#define ANY_PACKAGE UINT32_MAX

struct metric {
	const char *name; /* the host's */
	const char *unit;
	const char *request; /* an item of an event list, which may stand for several events */
	const char *event; /* the library's name for this one */
	uint32_t package;
	enum uncadapt_kind kind;
	bool is_integer;
};

/* What the host is offered. The table is complete before the first counter is added. */
extern struct metric metrics[];
extern uint32_t metric_count;

/* Copies the strings. A name that is there already is left as it is. */
void metric_add(const struct metric *metric);
/* The event list for the metrics of @package, to be freed. NULL if there are none. */
char *metric_requests(uint32_t package);
/* The index of its event in @session, or -1. */
int32_t metric_event(const struct metric *metric, const struct uncadapt_session *session);

/* A way to measure the metrics. It has @read if it is synchronous, and else @collect. */
struct engine {
	/* Returns the id to read @metric by, or -1. */
	int32_t (*add)(uint32_t metric);
	/* Without a new value it returns false, and @value is the best stand-in. */
	bool (*read)(int32_t id, uint64_t *value);
	/* Ends the measurement. The host owns @points, which VampirTrace needs even if empty. */
	uint64_t (*collect)(int32_t id, struct point **points);
	void (*end)(void);
};

extern const struct engine follower_engine, recorder_engine;

/* From the plugin. */
const struct engine *plugin_engine(void);
/* Appends the metrics that @token stands for, or says why there are none. */
void plugin_resolve(const char *token);
void plugin_end(void);

/* From the host's side. Says so if the host would abort with @count metrics. */
bool host_has_room(uint32_t count, const char *token);
/* How many samples it can store for each asynchronous metric. */
uint64_t host_capacity(void);
/* The NAME=VALUE that makes that @samples. Empty if there is none. */
struct phrase host_setting_for(uint64_t samples);

/* Calls that are the same for every host. */
extern uint64_t (*host_clock)(void);
void set_clock(uint64_t (*clock)(void));
/* Returns the index of the first metric that @token has added. */
uint32_t resolve_token(const char *token);
int32_t add_counter(char *name);
void finalize(void);

#endif
