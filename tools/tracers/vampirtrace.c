// SPDX-License-Identifier: BSD-3-Clause
/* A plugin as VampirTrace sees it, and how much VampirTrace can store. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plugin.h"
#include "vampirtrace-abi.h"

#define MAX_COUNTERS 256

#define BUFFER	       "VT_BUFFER_SIZE"
#define DEFAULT_BUFFER (32 * MIB)
#define FLUSHES	       "VT_MAX_FLUSHES"
#define SAMPLE_SIZE    56

static const struct engine *engine;

bool host_has_room(uint32_t count, const char *token)
{
	if (count <= MAX_COUNTERS)
		return true;
	say_for_all("%s is left out: VampirTrace takes %d counters, and it would make %u", token,
		    MAX_COUNTERS, count);
	return false;
}

/*
 * Tracing ends for good at the last flush that is allowed. The first thread may have only 70 % of
 * the buffer, and nothing tells what its own events have taken, so they are left half of that.
 */
uint64_t host_capacity(void)
{
	if (!strcmp(setting_value(FLUSHES).text, "0"))
		return UINT64_MAX;
	return setting_size(BUFFER, DEFAULT_BUFFER) / 100 * 35 / SAMPLE_SIZE / metric_count;
}

struct phrase host_setting_for(uint64_t)
{
	return (struct phrase){ FLUSHES "=0" };
}

static int32_t init(void)
{
	return 0;
}

static struct vt_metric *get_event_info(char *token)
{
	static const uint32_t modes[] = {
		[UNCADAPT_AMOUNT] = VT_ACCUMULATED | VT_LAST,
		[UNCADAPT_RATE] = VT_ABSOLUTE | VT_LAST,
		[UNCADAPT_RATIO] = VT_ABSOLUTE | VT_LAST,
		[UNCADAPT_LEVEL] = VT_ABSOLUTE | VT_POINT,
	};
	const uint32_t first = resolve_token(token);
	/* NULL would abort the program, but an empty list is harmless. */
	struct vt_metric *list = calloc(metric_count - first + 1, sizeof(*list));

	for (uint32_t i = first; list && i < metric_count; i++)
		list[i - first] = (struct vt_metric){
			.name = strdup(metrics[i].name),
			.unit = metrics[i].unit,
			.properties = modes[metrics[i].kind] |
				      (metrics[i].is_integer ? VT_UNSIGNED : VT_DOUBLE),
		};
	return list;
}

/* VampirTrace cannot be told that there is no value. */
static uint64_t get_current_value(int32_t id)
{
	uint64_t value;

	engine->read(id, &value);
	return value;
}

struct vt_plugin get_info(void)
{
	engine = plugin_engine();
	return (struct vt_plugin){
		.version = VT_ABI_VERSION,
		.init = init,
		.get_event_info = get_event_info,
		.add_counter = add_counter,
		.run_per = engine->read ? VT_PER_THREAD : VT_PER_HOST,
		.sync = engine->read ? VT_SYNC : VT_POST_MORTEM,
		.get_current_value = engine->read ? get_current_value : NULL,
		.set_clock_function = set_clock,
		.get_all_values = engine->collect,
		.finalize = finalize,
	};
}
