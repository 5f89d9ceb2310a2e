// SPDX-License-Identifier: BSD-3-Clause
/* The table of metrics, and the hosts' calls that fill and empty it. */
#include <stdlib.h>
#include <string.h>

#include "plugin.h"

struct metric metrics[MAX_METRICS];
uint32_t metric_count;
uint64_t (*host_clock)(void);

static int32_t metric_find(const char *name)
{
	for (uint32_t i = 0; i < metric_count; i++)
		if (!strcmp(metrics[i].name, name))
			return i;
	return -1;
}

static void truncate_metrics(uint32_t count)
{
	while (metric_count > count) {
		const struct metric *metric = &metrics[--metric_count];

		free((char *)metric->name);
		free((char *)metric->unit);
		free((char *)metric->request);
		free((char *)metric->event);
	}
}

void metric_add(const struct metric *metric)
{
	struct metric *copy = &metrics[metric_count];

	if (metric_find(metric->name) >= 0)
		return;
	if (metric_count == MAX_METRICS) {
		say_for_all("there are more than %d metrics; the rest are left out", MAX_METRICS);
		return;
	}
	*copy = *metric;
	copy->name = strdup(metric->name);
	copy->unit = strdup(metric->unit);
	copy->request = strdup(metric->request);
	copy->event = strdup(metric->event);
	metric_count++;
	if (!copy->name || !copy->unit || !copy->request || !copy->event) {
		say_out_of_memory();
		truncate_metrics(metric_count - 1);
	}
}

char *metric_requests(uint32_t package)
{
	char *list = NULL;

	for (const struct metric *metric = metrics; metric < metrics + metric_count; metric++)
		if (package == ANY_PACKAGE || metric->package == package)
			list_add(&list, metric->request);
	return list;
}

int32_t metric_event(const struct metric *metric, const struct uncadapt_session *session)
{
	for (uint32_t i = 0; i < uncadapt_info(session)->event_count; i++)
		if (!strcasecmp(uncadapt_event(session, i)->name, metric->event))
			return i;
	return -1;
}

void set_clock(uint64_t (*clock)(void))
{
	host_clock = clock;
}

uint32_t resolve_token(const char *token)
{
	const uint32_t first = metric_count;

	plugin_resolve(token);
	if (metric_count > first && !host_has_room(metric_count, token))
		truncate_metrics(first);
	return first;
}

int32_t add_counter(char *name)
{
	const int32_t metric = metric_find(name);

	return metric < 0 ? -1 : plugin_engine()->add(metric);
}

/* VampirTrace ends a plugin and begins it again in each forked child. */
void finalize(void)
{
	plugin_engine()->end();
	plugin_end();
	truncate_metrics(0);
	forget_messages();
}
