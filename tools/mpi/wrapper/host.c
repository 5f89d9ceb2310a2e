// SPDX-License-Identifier: BSD-3-Clause
/* The energy and memory traffic of this rank's host, from two snapshots. */
#include <math.h>
#include <unistd.h>

#include "job.h"

#define FIRST_TURNS_US 100000

const struct host_event host_events[HOST_EVENT_COUNT] = {
	{ "energy.package", "energy.package", "J" }, { "energy.dram", "energy.dram", "J" },
	{ "mem.read", "bytes.mem.read", "B" },	     { "mem.write", "bytes.mem.write", "B" },
	{ "mem.total", "bytes.mem.total", "B" },
};

/* One for each event, since a host may have some and lack others. */
static struct monitor {
	struct uncadapt_session *session;
	struct uncadapt_snapshot *before;
	struct uncadapt_snapshot *after;
	struct uncadapt_error error;
	bool started;
} monitors[HOST_EVENT_COUNT];

static void monitor_open(struct monitor *monitor, const char *event)
{
	monitor->session = uncadapt_open_monitor(event, NULL, &monitor->error);
	if (monitor->session)
		monitor->before = uncadapt_snapshot_new(monitor->session, &monitor->error);
	if (monitor->before)
		monitor->after = uncadapt_snapshot_new(monitor->session, &monitor->error);
	/* Counters that take turns have no reading until each has had one. */
	if (monitor->after && uncadapt_event(monitor->session, 0)->is_estimate)
		usleep(FIRST_TURNS_US);
}

void host_start(void)
{
	for (int i = 0; i < HOST_EVENT_COUNT; i++)
		monitor_open(&monitors[i], host_events[i].event);
	for (struct monitor *monitor = monitors; monitor < monitors + HOST_EVENT_COUNT; monitor++)
		monitor->started =
			monitor->after && !uncadapt_snapshot_now(monitor->before, &monitor->error);
}

/* Returns why there is no total, or what the user should know about it, or NULL. */
static const char *monitor_total(struct monitor *monitor, double *total)
{
	struct uncadapt_value value;

	*total = NAN;
	if (!monitor->started || uncadapt_snapshot_now(monitor->after, &monitor->error))
		return monitor->error.message;
	if (uncadapt_event_between(monitor->before, monitor->after, 0, &value) ||
	    (value.flags & (UNCADAPT_VALID | UNCADAPT_PARTIAL)) != UNCADAPT_VALID)
		return uncadapt_notice(monitor->session, 0) ?:
			       "the run was too short, or a part of it could not be read";
	*total = value.value;
	if (uncadapt_event(monitor->session, 0)->kind == UNCADAPT_RATE)
		*total *= value.interval_ns / 1e9;
	return uncadapt_notice(monitor->session, 0);
}

void host_stop(struct host_result *result)
{
	char host[65] = "";

	gethostname(host, sizeof(host) - 1);
	for (int i = 0; i < HOST_EVENT_COUNT; i++) {
		const char *problem = monitor_total(&monitors[i], &result->totals[i]);

		if (problem)
			snprintf(result->problems[i], sizeof(result->problems[i]), "%s: %.188s",
				 host, problem);
	}
	for (int i = 0; i < HOST_EVENT_COUNT; i++) {
		uncadapt_snapshot_free(monitors[i].before);
		uncadapt_snapshot_free(monitors[i].after);
		uncadapt_close(monitors[i].session);
	}
}
