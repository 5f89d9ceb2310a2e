/* SPDX-License-Identifier: BSD-3-Clause */
/* PAPI's event sets, for tests. */
#ifndef SETS_H
#define SETS_H

#include <papi.h>
#include <pthread.h>

#include "ktap.h"

#define OURS	   "sde:::uncadapt::"
#define MAX_EVENTS 16

struct reading {
	long long of[MAX_EVENTS];
};

static inline unsigned long thread_id(void)
{
	return (unsigned long)pthread_self();
}

static inline void begin_papi(void)
{
	ktap_require(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT &&
		     !PAPI_thread_init(thread_id));
}

/* @names ends with NULL. */
static inline int start_events(const char *const *names)
{
	int set = PAPI_NULL;

	ktap_require(!PAPI_create_eventset(&set));
	for (; *names; names++)
		ktap_require(!PAPI_add_named_event(set, *names));
	ktap_require(!PAPI_start(set));
	return set;
}

#define START(...) start_events((const char *const[]){ __VA_ARGS__, NULL })

static inline struct reading read_set(int set)
{
	struct reading reading = {};

	ktap_require(!PAPI_read(set, reading.of));
	return reading;
}

static inline struct reading stop_set(int set)
{
	struct reading reading = {};

	ktap_require(!PAPI_stop(set, reading.of));
	return reading;
}

static inline void in_thread(void *(*work)(void *), void *argument)
{
	pthread_t thread;

	ktap_require(!pthread_create(&thread, NULL, work, argument) && !pthread_join(thread, NULL));
}

#endif
