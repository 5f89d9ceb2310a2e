/* SPDX-License-Identifier: BSD-3-Clause */
/* For tests of libuncadapt's public interface. */
#ifndef SESSION_TEST_H
#define SESSION_TEST_H

#include <time.h>
#include <uncadapt.h>

#include "sim.h"

#define US     1000ULL
#define MS     (1000 * US)
#define SECOND (1000 * MS)

static struct uncadapt_error error;

static inline uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SECOND + now.tv_nsec;
}

static inline void sleep_ns(uint64_t ns)
{
	nanosleep(&(struct timespec){ ns / SECOND, ns % SECOND }, NULL);
}

static inline void *must_have(void *handle)
{
	if (!handle)
		ktap_note("%s", error.message);
	ktap_require(handle);
	return handle;
}

static inline struct uncadapt_session *started(const char *events, const char *devices,
					       uint64_t period_ns)
{
	struct uncadapt_session *session =
		must_have(uncadapt_open(events, devices, period_ns, NULL, &error));

	ktap_require(!uncadapt_start(session, &error));
	return session;
}

static inline void stop_and_drain(struct uncadapt_session *session)
{
	struct uncadapt_value values[256];

	ktap_require(!uncadapt_stop(session, &error));
	while (uncadapt_drain(session, values, 256, &error) > 0)
		;
}

static inline double total_of(const struct uncadapt_session *session, uint32_t event)
{
	struct uncadapt_value value;

	ktap_require(!uncadapt_event_total(session, event, &value));
	return value.value;
}

/* Whether the last call failed with @code, and said @words. */
static inline bool failed_with(enum uncadapt_code code, const char *words)
{
	const bool right = error.code == (int)code && error.errnum > 0 &&
			   strstr(error.message, words) && !strchr(error.message, '\n');

	if (!right)
		ktap_note("code %d: %s", error.code, error.message);
	memset(&error, 0, sizeof(error));
	return right;
}

#endif
