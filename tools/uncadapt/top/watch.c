// SPDX-License-Identifier: BSD-3-Clause
/* Fills top's view from snapshots, which stay exact however late the screen is. */
#include <math.h>

#include "../command.h"
#include "../table.h"
#include "terminal.h"
#include "watch.h"

/* The share of the time in C0 is MPERF's growth over the TSC's, as in turbostat. */
#define CLOCK_EVENT "msr:TSC"

static const struct {
	const char *event;
	bool is_expected; /* on most machines, so its absence is worth a note */
} sources[GAUGE_COUNT] = {
	[GAUGE_POWER] = { "power.package", true },
	[GAUGE_DRAM_POWER] = { "power.dram" },
	[GAUGE_READ] = { "mem.read" },
	[GAUGE_WRITE] = { "mem.write" },
	[GAUGE_MEMORY] = { "mem.total", true },
	[GAUGE_HBM] = { "hbm.total" },
	[GAUGE_TEMPERATURE] = { "temp.package", true },
	[GAUGE_UNCORE] = { "freq.uncore", true },
	[GAUGE_FREQUENCY] = { "freq.busy", true },
	[GAUGE_C0] = { "mperf" },
	[GAUGE_C1] = { "cstate.c1" },
	[GAUGE_C3] = { "cstate.c3" },
	[GAUGE_C6] = { "cstate.c6" },
	[GAUGE_C7] = { "cstate.c7" },
};

struct watcher {
	struct view view;
	char *events; /* those of the view's gauges, in order, and then any CLOCK_EVENT */
	char *absences; /* a note, or NULL */
	struct uncadapt_session *session;
	struct layout layout;
	struct uncadapt_snapshot *before;
	struct uncadapt_snapshot *after;
	struct uncadapt_error error;
};

/* With the period, so that a floor above it is refused here and does not show as gaps. */
static bool can_measure(const struct view *view, const char *events, const char *devices,
			struct uncadapt_error *error)
{
	struct uncadapt_session *session =
		uncadapt_open(events, devices, view->period_ns, NULL, error);
	const bool opens = session;

	uncadapt_close(session);
	return opens;
}

static int choose_gauges(struct watcher *watcher, const char *devices)
{
	struct view *view = &watcher->view;
	struct uncadapt_error error;
	char *absent = NULL;

	for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) {
		const char *event = sources[gauge].event;

		if (gauge == GAUGE_MEMORY && view->has[GAUGE_READ] && view->has[GAUGE_WRITE])
			continue;
		view->has[gauge] =
			can_measure(view, event, devices, &error) &&
			(gauge != GAUGE_C0 || can_measure(view, CLOCK_EVENT, devices, &error));
		if (view->has[gauge]) {
			list_append(&watcher->events, event);
			continue;
		}
		if (error.code != UNCADAPT_ERR_UNAVAILABLE && error.code != UNCADAPT_ERR_POLICY &&
		    error.code != UNCADAPT_ERR_BUSY) {
			free(absent);
			return fail("%s", error.message);
		}
		if (!watcher->error.code)
			watcher->error = error;
		if (sources[gauge].is_expected)
			list_append(&absent, event);
	}
	if (view->has[GAUGE_C0])
		list_append(&watcher->events, CLOCK_EVENT);
	if (absent)
		watcher->absences =
			xasprintf("Not measured: %s ('uncadapt doctor' says why)", absent);
	free(absent);
	return watcher->events ? 0 : fail("nothing to show: %s", watcher->error.message);
}

static void update_notes(struct watcher *watcher)
{
	const char **notes = watcher->view.notes;
	uint32_t count = 0, next = 0;

	if (watcher->absences)
		notes[count++] = watcher->absences;
	while (count < MAX_NOTES)
		notes[count++] = uncadapt_notice(watcher->session, next++);
	if (uncadapt_notice(watcher->session, next))
		notes[MAX_NOTES - 1] = "There are more notices; 'uncadapt stat' prints them all";
}

/* The layout has the nodes first, and so has the one array of the view's devices. */
static void describe(struct watcher *watcher)
{
	const struct layout *layout = &watcher->layout;
	struct view *view = &watcher->view;

	view->host = uncadapt_info(watcher->session)->host;
	view->chip = uncadapt_info(watcher->session)->chip;
	view->nodes.items = xcalloc(layout->device_count, sizeof(struct device));
	for (uint32_t i = 0; i < layout->device_count; i++) {
		view->nodes.items[i].number = layout->devices[i]->number;
		view->nodes.count += layout->devices[i]->is_node != 0;
	}
	view->cpus = (struct devices){ view->nodes.items + view->nodes.count,
				       layout->device_count - view->nodes.count };
	update_notes(watcher);
}

static double value_of(const struct watcher *watcher, uint32_t device, uint32_t event)
{
	struct uncadapt_value value;

	return uncadapt_series_between(watcher->before, watcher->after,
				       layout_series(&watcher->layout, device, event), &value) ?
		       NAN :
		       value.value;
}

static bool measure(void *context)
{
	struct watcher *watcher = context;
	struct uncadapt_snapshot *spare = watcher->before;
	struct view *view = &watcher->view;

	watcher->before = watcher->after;
	watcher->after = spare;
	if (uncadapt_snapshot_now(watcher->after, &watcher->error))
		return false;

	view_advance(view);
	for (uint32_t device = 0; device < watcher->layout.device_count; device++) {
		uint32_t event = 0;

		for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) {
			double value;

			if (!view->has[gauge])
				continue;
			value = value_of(watcher, device, event++);
			if (gauge == GAUGE_C0)
				value *= 100 /
					 value_of(watcher, device, watcher->layout.event_count - 1);
			view->nodes.items[device].readings[gauge][0] = (float)value;
		}
	}
	update_notes(watcher);
	return true;
}

static int show(struct watcher *watcher, const char *devices)
{
	struct uncadapt_error *error = &watcher->error;
	int status;

	watcher->session = uncadapt_open_monitor(watcher->events, devices, error);
	if (!watcher->session)
		return fail("%s", error->message);
	watcher->before = uncadapt_snapshot_new(watcher->session, error);
	watcher->after = uncadapt_snapshot_new(watcher->session, error);
	if (!watcher->before || !watcher->after || uncadapt_snapshot_now(watcher->after, error))
		return fail("%s", error->message);
	layout_init(&watcher->layout, watcher->session);
	describe(watcher);

	error->code = UNCADAPT_OK;
	status = terminal_show(&watcher->view, measure, watcher);
	return error->code ? fail("%s", error->message) : status;
}

int watch(const char *devices, uint64_t period_ns)
{
	struct watcher watcher = { .view.period_ns = period_ns };
	const int status = terminal_check()			    ?:
				   choose_gauges(&watcher, devices) ?:
								      show(&watcher, devices);

	uncadapt_snapshot_free(watcher.before);
	uncadapt_snapshot_free(watcher.after);
	uncadapt_close(watcher.session);
	layout_free(&watcher.layout);
	free(watcher.view.nodes.items);
	free(watcher.absences);
	free(watcher.events);
	return status;
}
