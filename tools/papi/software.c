// SPDX-License-Identifier: BSD-3-Clause
/* The process's software counters, each published as it is declared. They need no module. */
#include <stdio.h>
#include <stdlib.h>

#include "adapter.h"

struct counter_source {
	struct source source;
	uint32_t handle;
	bool accumulates;
};

static void counter_begin(struct source *source, struct origin *origin)
{
	const struct counter_source *counter = (struct counter_source *)source;

	if (counter->accumulates)
		uncadapt_counter_read(counter->handle, &origin->count);
}

static bool counter_read(struct source *source, const struct origin *origin, long long *result)
{
	int64_t value;

	if (uncadapt_counter_read(((struct counter_source *)source)->handle, &value))
		return false;
	*result = (long long)((uint64_t)value - (uint64_t)origin->count);
	return true;
}

static void publish(void *, const struct uncadapt_counter *declared)
{
	struct counter_source *counter = malloc(sizeof(*counter));
	char name[256], description[256];

	snprintf(name, sizeof(name), SOFTWARE_PREFIX "%s", declared->name);
	snprintf(description, sizeof(description), "[%s] A software counter of this process",
		 declared->kind == UNCADAPT_TIMER ? "ns" : declared->unit);
	if (counter) {
		*counter = (struct counter_source){
			.source = { counter_begin, counter_read },
			.handle = declared->handle,
			.accumulates =
				declared->kind == UNCADAPT_SUM || declared->kind == UNCADAPT_TIMER,
		};
		if (!source_publish(&counter->source, name, description))
			return;
	}
	complain("%s is not available to PAPI: out of memory", name);
	free(counter);
}

/* The library is never unloaded, so the watch never ends. */
static __attribute__((constructor)) void watch_counters(void)
{
	struct uncadapt_error error;

	if (uncadapt_counter_watch(publish, NULL, &error))
		complain("%s", error.message);
}
