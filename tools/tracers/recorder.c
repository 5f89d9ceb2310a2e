// SPDX-License-Identifier: BSD-3-Clause
/*
 * The asynchronous engine: the kernel samples, one thread puts the records away, and the host
 * gets them all at the end.
 */
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "group.h"
#include "timebase.h"

#define INTERVAL	    "UPE_INTERVAL_US"
#define DEFAULT_INTERVAL_NS 100000000
#define BUFFER		    "UPE_BUF_SIZE"
#define DEFAULT_BUFFER	    (4 * MIB)
#define FEWEST_POINTS	    8

static struct {
	pid_t process; /* 0 before the start */
	bool has_stopped;
	struct group *groups;
	uint32_t group_count;
	struct timebase timebase;
	bool has_thread;
	pthread_t thread;
	int stop_fd;
	struct track tracks[MAX_METRICS];
} recorder;

static uint64_t interval_ns(void)
{
	const struct phrase value = setting_value(INTERVAL);
	char text[sizeof(value.text) + sizeof("us")];
	uint64_t period_ns;

	snprintf(text, sizeof(text), "%sus", value.text);
	if (!uncadapt_parse_period(text, &period_ns, NULL))
		return period_ns;
	if (*value.text)
		say(INTERVAL "=%s is not a number of microseconds, up to a day; using %d",
		    value.text, DEFAULT_INTERVAL_NS / 1000);
	return DEFAULT_INTERVAL_NS;
}

static uint64_t own_capacity(void)
{
	return setting_size(BUFFER, DEFAULT_BUFFER) / sizeof(struct point);
}

static uint64_t capacity(void)
{
	const uint64_t own = own_capacity(), hosts = host_capacity();
	const uint64_t points = own < hosts ? own : hosts;

	return points > FEWEST_POINTS ? points : FEWEST_POINTS;
}

static struct group *group_for(uint32_t package, uint64_t period_ns)
{
	struct group **link = &recorder.groups, *group;

	for (; *link; link = &(*link)->next)
		if ((*link)->package == package && (*link)->period_ns == period_ns)
			return *link;
	group = malloc(sizeof(*group));
	if (!group)
		return NULL;
	*group = (struct group){
		.package = package, .period_ns = period_ns, .capacity = capacity(), .stride = 1
	};
	*link = group;
	recorder.group_count++;
	return group;
}

/* Each request is tried alone, so that one with a floor does not slow the others down. */
static void form_groups(void)
{
	const uint64_t period_ns = interval_ns();
	struct group *group = NULL;

	for (uint32_t i = 0; i < metric_count; i++) {
		const struct metric *metric = &metrics[i];

		if (!group || metric->package != group->package ||
		    strcmp(metric->request, metric[-1].request))
			group = group_for(metric->package, group_period_for(metric, period_ns));
		if (!group) {
			say_out_of_memory();
			return;
		}
		recorder.tracks[i] = (struct track){ group->tracks, metric };
		group->tracks = &recorder.tracks[i];
	}
}

static void *keep_saving(void *)
{
	struct pollfd fds[1 + recorder.group_count];

	fds[0] = (struct pollfd){ recorder.stop_fd, POLLIN };
	while (!fds[0].revents) {
		struct pollfd *fd = fds + 1;

		for (const struct group *group = recorder.groups; group; group = group->next)
			*fd++ = (struct pollfd){ group_fd(group), POLLIN };
		if (poll(fds, 1 + recorder.group_count, -1) <= 0)
			continue;
		timebase_note(&recorder.timebase);
		fd = fds + 1;
		for (struct group *group = recorder.groups; group; group = group->next)
			if (fd++->revents & POLLIN)
				group_save(group);
	}
	return NULL;
}

static void start_thread(void)
{
	sigset_t all, callers;

	recorder.stop_fd = eventfd(0, EFD_CLOEXEC);
	if (recorder.stop_fd >= 0) {
		/* A thread inherits its mask, and must never take one of the program's signals. */
		sigfillset(&all);
		pthread_sigmask(SIG_SETMASK, &all, &callers);
		recorder.has_thread = !pthread_create(&recorder.thread, NULL, keep_saving, NULL);
		pthread_sigmask(SIG_SETMASK, &callers, NULL);
		if (recorder.has_thread)
			return;
		close(recorder.stop_fd);
	}
	say("cannot start a thread, so only the first second and the totals are kept; see ulimit -u and -n");
}

/* Only one rank of each machine gets here. */
static int32_t add(uint32_t metric)
{
	if (recorder.process)
		return (int32_t)metric;
	recorder.process = getpid();
	form_groups();
	timebase_note(&recorder.timebase);
	for (struct group *group = recorder.groups; group; group = group->next)
		group_start(group);
	start_thread();
	return (int32_t)metric;
}

static void stop_thread(void)
{
	if (!recorder.has_thread)
		return;
	eventfd_write(recorder.stop_fd, 1);
	pthread_join(recorder.thread, NULL);
	close(recorder.stop_fd);
	recorder.has_thread = false;
}

/* The settings have a tenth to spare, since the next run may be a little longer. */
static void say_what_is_missing(void)
{
	const struct group *longest = NULL;
	struct phrase own = {}, hosts = {};
	uint64_t lost = 0, samples;

	for (const struct group *group = recorder.groups; group; group = group->next) {
		lost += group->lost;
		if (group->stride > 1 && (!longest || group->ticks > longest->ticks))
			longest = group;
	}
	if (lost)
		say("%lu samples were skipped, but no counts; raise " INTERVAL " to avoid that",
		    lost);
	if (!longest)
		return;

	samples = longest->ticks + longest->ticks / 10 + FEWEST_POINTS;
	if (samples > own_capacity())
		snprintf(own.text, sizeof(own.text), BUFFER "=%lluM",
			 samples * sizeof(struct point) / MIB + 1);
	if (samples > host_capacity()) {
		hosts = host_setting_for(samples);
		if (!*hosts.text)
			own = (struct phrase){ "a longer " INTERVAL };
	}
	say("only %lu samples fit in each metric, so they are %lu us apart, with the totals kept; to keep all, set %s%s%s",
	    longest->capacity, longest->stride * longest->period_ns / 1000, own.text,
	    *own.text && *hosts.text ? " " : "", hosts.text);
}

static void stop(void)
{
	recorder.has_stopped = true;
	stop_thread();
	for (struct group *group = recorder.groups; group; group = group->next)
		group_stop(group);
	timebase_note(&recorder.timebase);
	for (struct group *group = recorder.groups; group; group = group->next)
		group_decode(group);
	say_what_is_missing();
}

/* A forked child has the host's exit handler, but the measurement is its parent's. */
static bool is_ours(void)
{
	return recorder.process == getpid();
}

static uint64_t collect(int32_t id, struct point **points)
{
	struct track *track = is_ours() ? &recorder.tracks[id] : NULL;

	if (track && !recorder.has_stopped)
		stop();
	if (!track || !track->points) {
		*points = calloc(1, sizeof(**points));
		return 0;
	}
	timebase_convert(&recorder.timebase, track->points, track->count);
	*points = track->points;
	track->points = NULL;
	return track->count;
}

/* A child frees nothing: the thread may have been in the middle of a change when it was forked. */
static void end(void)
{
	if (is_ours()) {
		stop_thread();
		for (struct group *next, *group = recorder.groups; group; group = next) {
			next = group->next;
			group_free(group);
		}
		free(recorder.timebase.pairs);
	}
	memset(&recorder, 0, sizeof(recorder));
}

const struct engine recorder_engine = { .add = add, .collect = collect, .end = end };
