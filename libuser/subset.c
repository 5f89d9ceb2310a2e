// SPDX-License-Identifier: BSD-3-Clause
/* Some of a recording's events and devices. The rest leave its layout, and are never decoded. */
#include <fnmatch.h>
#include <string.h>

#include "error.h"
#include "selection.h"
#include "session.h"

static bool names(const char *pattern, const char *name)
{
	return !strcasecmp(pattern, name) || !fnmatch(pattern, name, FNM_CASEFOLD);
}

static int fail_event(struct layout *layout, const char *pattern, struct uncadapt_error *error)
{
	struct text_list recorded = {};

	for (uint32_t i = 0; i < layout->event_count; i++) {
		const char *name = layout->events[i].public.name;

		if (text_list_add(&layout->arena, &recorded, name, strlen(name)))
			return fail_memory(error);
	}
	return fail(error, UNCADAPT_ERR_UNKNOWN_NAME, "no event '%.200s' was recorded; it has %s",
		    pattern, recorded.count ? text_join(&recorded).text : "only software counters");
}

static int choose_events(struct uncadapt_session *session, const char *events, bool *is_chosen,
			 struct uncadapt_error *error)
{
	struct layout *layout = &session->layout;
	struct text_list list;
	const int err = text_split(&layout->arena, events, "event", &list, error);

	for (uint32_t i = 0; !err && i < list.count; i++) {
		const char *counter = text_after(list.items[i], "sw:");
		bool is_found = counter;

		if (counter &&
		    text_list_add(&layout->arena, &session->counters, counter, strlen(counter)))
			return fail_memory(error);
		for (uint32_t n = 0; !counter && n < layout->event_count; n++) {
			if (names(list.items[i], layout->events[n].public.name)) {
				is_chosen[n] = true;
				is_found = true;
			}
		}
		if (!is_found)
			return fail_event(layout, list.items[i], error);
	}
	return err;
}

/* The first chosen CPU of each core now stands for it. */
static void mark_duplicates(struct layout *layout, const struct uncadapt_event *event)
{
	struct series *const first = layout->series + event->first_series;
	uint64_t cores[MAX_CPUS / 64] = {};

	for (struct series *series = first; series < first + event->series_count; series++) {
		if (series->has_core)
			series_mark_duplicate(series, cores);
		else if (series->public.is_duplicate)
			layout_notice(
				layout,
				"the recording does not say which CPUs share a core, so sums are right only if each core's first CPU is chosen");
	}
}

static void prune(struct layout *layout, const bool *has_event, const bool *has_series)
{
	uint32_t event_count = 0, series_count = 0;

	for (uint32_t i = 0; i < layout->event_count; i++) {
		struct event event = layout->events[i];
		const uint32_t first = event.public.first_series;
		const uint32_t end = first + event.public.series_count;

		event.public.first_series = series_count;
		for (uint32_t n = first; n < end; n++) {
			if (!has_event[i] || !has_series[n])
				continue;
			layout->series[series_count] = layout->series[n];
			layout->series[series_count++].public.event = event_count;
		}
		event.public.series_count = series_count - event.public.first_series;
		if (event.public.series_count < end - first)
			mark_duplicates(layout, &event.public);
		if (event.public.series_count)
			layout->events[event_count++] = event;
	}
	layout->event_count = event_count;
	layout->series_count = series_count;
}

int uncadapt_select(struct uncadapt_session *session, const char *events, const char *devices,
		    struct uncadapt_error *error)
{
	struct layout *layout = &session->layout;
	bool *has_event = ARENA_NEW(&layout->arena, bool, layout->event_count);
	bool *has_series = ARENA_NEW(&layout->arena, bool, layout->series_count);
	int err = 0;

	if (!session->replay || session->tracks || session->resampler ||
	    session->decoder.frame_number)
		return fail(error, UNCADAPT_ERR_INVALID,
			    "call uncadapt_select() right after uncadapt_replay()");
	if (!has_event || !has_series)
		return fail_memory(error);
	memset(has_event, !events, layout->event_count);
	memset(has_series, !devices, layout->series_count);
	if (events)
		err = choose_events(session, events, has_event, error);
	if (devices && !err)
		err = selection_of_series(layout, devices, has_series, error);
	if (err)
		return err;
	session->has_counter = ARENA_NEW(&layout->arena, bool, session->counters.count);
	if (!session->has_counter)
		return fail_memory(error);

	prune(layout, has_event, has_series);
	session->info.event_count = layout->event_count;
	session->info.series_count = layout->series_count;
	return 0;
}

bool subset_has_counter(struct uncadapt_session *session, const char *name)
{
	bool is_found = !session->counters.count;

	for (uint32_t i = 0; i < session->counters.count; i++) {
		if (names(session->counters.items[i], name)) {
			session->has_counter[i] = true;
			is_found = true;
		}
	}
	return is_found;
}

void subset_note_unmatched(struct uncadapt_session *session)
{
	for (uint32_t i = 0; session->tracks && i < session->counters.count; i++)
		if (!session->has_counter[i])
			layout_notice(&session->layout,
				      "no counter that was recorded matches 'sw:%s'",
				      session->counters.items[i]);
}
