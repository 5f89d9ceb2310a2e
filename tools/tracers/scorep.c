// SPDX-License-Identifier: BSD-3-Clause
/* A plugin as Score-P sees it, and how much Score-P can store. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plugin.h"
#include "scorep-abi.h"

#define MEMORY	       "SCOREP_TOTAL_MEMORY"
#define DEFAULT_MEMORY (16000ULL << 10)
#define MOST_MEMORY    UINT32_MAX

/*
 * Each asynchronous metric gets a chunk of that memory at the start, as each thread does, and
 * takes more as its samples are written. A run that cannot have the first chunk aborts, and one
 * that cannot have a later one leaves an unreadable trace.
 */
#define CHUNK		  MIB
#define SAMPLES_PER_CHUNK (CHUNK / 28)

static uint64_t total_memory(void)
{
	const uint64_t size = setting_size(MEMORY, DEFAULT_MEMORY);

	return size < MOST_MEMORY ? size : MOST_MEMORY;
}

/* What leaves the program as much as it has by default, beside the metrics' @chunks. */
static struct phrase memory_for(uint64_t chunks)
{
	const unsigned long long mib = chunks + DEFAULT_MEMORY / CHUNK + 1;
	struct phrase setting = {};

	if (mib * MIB <= MOST_MEMORY)
		snprintf(setting.text, sizeof(setting.text), MEMORY "=%lluM", mib);
	return setting;
}

bool host_has_room(uint32_t count, const char *token)
{
	if (plugin_engine()->read || count < total_memory() / CHUNK)
		return true;
	say_for_all("%s is left out: Score-P needs 1 MiB for each of %u metrics; set %s or more",
		    token, count, memory_for(count).text);
	return false;
}

/* Nothing tells what the program's own events have taken, so they are left half of the rest. */
uint64_t host_capacity(void)
{
	const uint64_t total = total_memory(), taken = DEFAULT_MEMORY + metric_count * CHUNK;
	const uint64_t spare = total > taken ? (total - taken) / 2 / CHUNK : 0;

	return (1 + spare / metric_count) * SAMPLES_PER_CHUNK;
}

struct phrase host_setting_for(uint64_t samples)
{
	return memory_for((1 + samples / SAMPLES_PER_CHUNK * 2) * metric_count);
}

static int32_t initialize(void)
{
	if (plugin_engine()->collect && (!setting_is_on("SCOREP_ENABLE_TRACING", false) ||
					 setting_is_on("SCOREP_ENABLE_PROFILING", true)))
		say_for_all(
			"Score-P will drop asynchronous metrics; set SCOREP_ENABLE_TRACING=true and SCOREP_ENABLE_PROFILING=false");
	return 0;
}

static struct scorep_metric *get_event_info(char *token)
{
	static const uint32_t modes[] = {
		[UNCADAPT_AMOUNT] = SCOREP_ACCUMULATED_START,
		[UNCADAPT_RATE] = SCOREP_ABSOLUTE_LAST,
		[UNCADAPT_RATIO] = SCOREP_ABSOLUTE_LAST,
		[UNCADAPT_LEVEL] = SCOREP_ABSOLUTE_POINT,
	};
	const uint32_t first = resolve_token(token);
	/* NULL would abort the program, but an empty list is harmless. */
	struct scorep_metric *list = calloc(metric_count - first + 1, sizeof(*list));

	for (uint32_t i = first; list && i < metric_count; i++)
		list[i - first] = (struct scorep_metric){
			.name = strdup(metrics[i].name),
			.mode = modes[metrics[i].kind],
			.value_type = metrics[i].is_integer ? SCOREP_UINT64 : SCOREP_DOUBLE,
			.base = SCOREP_DECIMAL,
			.unit = metrics[i].unit,
		};
	return list;
}

struct scorep_plugin scorep_get_info(void)
{
	const struct engine *engine = plugin_engine();

	return (struct scorep_plugin){
		.version = SCOREP_ABI_VERSION,
		.run_per = engine->read ? SCOREP_PER_THREAD : SCOREP_PER_HOST,
		.sync = engine->read ? SCOREP_SYNC : SCOREP_ASYNC,
		.delta_t = engine->read ? 0 : UINT64_MAX,
		.initialize = initialize,
		.finalize = finalize,
		.get_event_info = get_event_info,
		.add_counter = add_counter,
		.get_optional_value = engine->read,
		.set_clock_function = set_clock,
		.get_all_values = engine->collect,
	};
}
