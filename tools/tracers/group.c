// SPDX-License-Identifier: BSD-3-Clause
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "group.h"
#include "timebase.h"

#define LONGEST_FLOOR_NS 10000000000

/* Beside the ticks there are the start and the stop, and the run may straddle one more. */
#define EXTRA_POINTS 3

static struct uncadapt_session *open_package(const char *events, uint32_t package,
					     uint64_t period_ns, struct uncadapt_error *error)
{
	const struct uncadapt_options options = { sizeof(options), .latency_ns = PAIR_SPACING_NS };

	return uncadapt_open(events, device_name("node", package).text, period_ns, &options, error);
}

uint64_t group_period_for(const struct metric *metric, uint64_t period_ns)
{
	struct uncadapt_error error, first = {};

	for (uint64_t tried_ns = period_ns; tried_ns < 2 * LONGEST_FLOOR_NS; tried_ns *= 2) {
		struct uncadapt_session *session =
			open_package(metric->request, metric->package, tried_ns, &error);

		if (session && first.code)
			say("%s is sampled every %lu us: %s", metric->request, tried_ns / 1000,
			    first.message);
		uncadapt_close(session);
		if (session || error.code != UNCADAPT_ERR_LIMIT)
			return tried_ns;
		if (!first.code)
			first = error;
	}
	return period_ns;
}

void group_start(struct group *group)
{
	struct uncadapt_error error;
	char *events = NULL;

	for (const struct track *track = group->tracks; track; track = track->next)
		list_add(&events, track->metric->request);
	group->recording = memfd_create("upe", MFD_CLOEXEC);
	if (group->recording < 0)
		snprintf(error.message, sizeof(error.message), "cannot keep samples: %m");
	else
		group->session =
			open_package(events ?: "", group->package, group->period_ns, &error);

	if (group->session && !uncadapt_record(group->session, group->recording, &error) &&
	    !uncadapt_start(group->session, &error)) {
		say_notices(group->session);
	} else {
		say("%s is not measured on package %u: %s", events ?: "", group->package,
		    error.message);
		uncadapt_close(group->session);
		group->session = NULL;
	}
	free(events);
}

int group_fd(const struct group *group)
{
	if (!group->session || uncadapt_info(group->session)->finished)
		return -1;
	return uncadapt_fd(group->session);
}

static uint64_t most_points(const struct group *group)
{
	return group->ticks / group->stride + EXTRA_POINTS;
}

void group_save(struct group *group)
{
	const struct uncadapt_info *info = uncadapt_info(group->session);
	struct uncadapt_error error;

	if (uncadapt_wait(group->session, 0, &error) < 0 || uncadapt_save(group->session, &error))
		say("%s", error.message);
	if (info->end_ns > info->start_ns)
		group->ticks = (info->end_ns - info->start_ns) / group->period_ns;
	group->lost = info->lost + info->throttled;
	while (most_points(group) > group->capacity)
		group->stride *= 2;
	uncadapt_thin(group->session, group->stride);
}

void group_stop(struct group *group)
{
	struct uncadapt_error error;

	if (!group->session)
		return;
	if (uncadapt_stop(group->session, &error))
		say("%s", error.message);
	group_save(group);
	say_notices(group->session);
}

/* An amount is given as its total since the start. An invalid value leaves a gap. */
static void add_point(const struct group *group, struct track *track,
		      const struct uncadapt_value *value)
{
	union number total = {};

	if (!(value->flags & UNCADAPT_VALID))
		return;
	if (track->metric->kind == UNCADAPT_AMOUNT) {
		if (!track->count)
			track->points[track->count++].time = value->time_ns - value->interval_ns;
		total = track->points[track->count - 1].value;
	}
	if (track->metric->is_integer)
		total.integer += value->integer;
	else
		total.real += value->value;
	if (track->count < most_points(group))
		track->count++;
	track->points[track->count - 1] = (struct point){ value->time_ns, total };
}

/* Only the library can tell which CPUs share a counter, or form a ratio from sums. */
static bool needs_laps(const struct group *group, const struct uncadapt_event *event)
{
	return event->series_count > 1 || group->stride > 1;
}

static void end_lap(const struct group *group, struct track *track, struct uncadapt_session *replay,
		    uint32_t event)
{
	struct uncadapt_value lap;

	uncadapt_event_lap(replay, event, &lap);
	add_point(group, track, &lap);
}

/* Streams that miss different ticks leave more than one frame in a stride. */
static bool is_due(const struct group *group, const struct track *track, uint64_t time_ns)
{
	const uint64_t step_ns = group->stride * group->period_ns;

	if (step_ns <= group->period_ns || !track->count)
		return true;
	return time_ns / step_ns != track->points[track->count - 1].time / step_ns;
}

static void play_back(const struct group *group, struct uncadapt_session *replay)
{
	const uint32_t count = uncadapt_info(replay)->event_count;
	struct uncadapt_error error;
	struct uncadapt_value value;
	struct track *tracks[count];
	int found;

	for (uint32_t i = 0; i < count; i++)
		tracks[i] = NULL;
	for (struct track *track = group->tracks; track; track = track->next) {
		const int32_t event = metric_event(track->metric, replay);

		track->points = calloc(most_points(group), sizeof(*track->points));
		if (!track->points)
			say_out_of_memory();
		else if (event >= 0)
			tracks[event] = track;
	}

	uncadapt_thin(replay, group->stride);
	/* One at a time, so that a lap ends with the frame that its last value is from. */
	while ((found = uncadapt_drain(replay, &value, 1, &error)) > 0) {
		const uint32_t index = uncadapt_series(replay, value.series)->event;
		const struct uncadapt_event *event = uncadapt_event(replay, index);

		if (!tracks[index] || value.series != event->first_series + event->series_count - 1)
			continue;
		if (!needs_laps(group, event))
			add_point(group, tracks[index], &value);
		else if (is_due(group, tracks[index], value.time_ns))
			end_lap(group, tracks[index], replay, index);
	}
	if (found < 0)
		say("%s", error.message);
	for (uint32_t i = 0; i < count; i++)
		if (tracks[i] && needs_laps(group, uncadapt_event(replay, i)))
			end_lap(group, tracks[i], replay, i);
}

void group_decode(struct group *group)
{
	struct uncadapt_session *replay;
	struct uncadapt_error error;

	if (!group->session)
		return;
	lseek(group->recording, 0, SEEK_SET);
	replay = uncadapt_replay(group->recording, &error);
	if (replay)
		play_back(group, replay);
	else
		say("%s", error.message);
	uncadapt_close(replay);
	for (const struct track *track = group->tracks; track; track = track->next)
		if (!track->count)
			say("%s had no valid sample", track->metric->name);
}

void group_free(struct group *group)
{
	for (const struct track *track = group->tracks; track; track = track->next)
		free(track->points);
	uncadapt_close(group->session);
	if (group->recording >= 0)
		close(group->recording);
	free(group);
}
