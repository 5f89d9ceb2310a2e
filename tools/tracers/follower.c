// SPDX-License-Identifier: BSD-3-Clause
/*
 * The synchronous engine: each thread reads the CPU that it runs on. When it moves, its totals go
 * on from where they were, so they never jump to another CPU's count.
 */
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "plugin.h"

#define MAX_THREADS (1 << 19)

/* Over less than this, the library gives neither power nor energy. */
#define SHORTEST_SPAN_NS 2000000

/*
 * The monitor of one CPU, for as long as a thread is there. Threads share it, so that descriptors
 * grow with CPUs and not with threads. Taking a snapshot changes nothing in it.
 */
struct station {
	struct station *next;
	struct uncadapt_session *session; /* NULL if the CPU cannot be measured */
	int cpu;
	uint32_t users;
};

struct slot {
	union number value;
	union number carried; /* of a total: what was counted on earlier CPUs */
	const uint64_t *integer; /* since the arrival; UINT64_MAX if it takes a formula */
	uint32_t series;
	uint8_t kind;
	bool is_integer;
	bool is_here; /* this CPU has the metric */
	bool is_valid;
	bool is_read;
};

struct follower {
	int32_t first_id;
	int cpu;
	struct station *station;
	/* At the arrival, at the end of the last means, and the newest. NULL with no session. */
	struct uncadapt_snapshot *arrival, *mark, *now;
	uint64_t *integers; /* by series */
	bool has_means;
	bool has_gap;
	struct slot slots[];
};

/* An id leads here, not the thread: Score-P passes the ids of one that has ended to the next. */
static struct follower *followers[MAX_THREADS];
static uint32_t follower_count;
static struct station *stations;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_mean(enum uncadapt_kind kind)
{
	return kind == UNCADAPT_RATE || kind == UNCADAPT_RATIO;
}

static void take_lock(void)
{
	pthread_mutex_lock(&lock);
}

static void release_lock(void)
{
	pthread_mutex_unlock(&lock);
}

[[gnu::constructor]] static void guard_forks(void)
{
	pthread_atfork(take_lock, release_lock, release_lock);
}

static struct uncadapt_session *open_monitor(int cpu)
{
	char *events = metric_requests(ANY_PACKAGE);
	struct uncadapt_session *session;
	struct uncadapt_error error;
	const struct phrase device = device_name("cpu", cpu);

	session = uncadapt_open_monitor(events ?: "", device.text, &error);
	free(events);
	if (!session)
		say("nothing is counted while a thread runs on %s: %s", device.text, error.message);
	else if (is_first_rank())
		say_notices(session);
	return session;
}

static struct station *enter_station(int cpu)
{
	struct station *station;

	take_lock();
	for (station = stations; station && station->cpu != cpu;)
		station = station->next;
	if (!station) {
		station = malloc(sizeof(*station));
		if (station) {
			*station = (struct station){ stations, open_monitor(cpu), cpu };
			stations = station;
		} else {
			say_out_of_memory();
		}
	}
	if (station)
		station->users++;
	release_lock();
	return station;
}

static void drop_snapshots(struct follower *follower)
{
	uncadapt_snapshot_free(follower->arrival);
	uncadapt_snapshot_free(follower->mark);
	uncadapt_snapshot_free(follower->now);
	free(follower->integers);
	follower->integers = NULL;
	follower->arrival = NULL;
	follower->mark = NULL;
	follower->now = NULL;
}

static void leave(struct follower *follower)
{
	struct station *station = follower->station, **link = &stations;

	drop_snapshots(follower);
	take_lock();
	if (station && !--station->users) {
		while (*link != station)
			link = &(*link)->next;
		*link = station->next;
		uncadapt_close(station->session);
		free(station);
	}
	release_lock();
}

static void bind_slot(struct follower *follower, uint32_t index,
		      const struct uncadapt_session *session)
{
	static const uint64_t none = UINT64_MAX;
	const struct metric *metric = &metrics[index];
	const int32_t event = session ? metric_event(metric, session) : -1;
	struct slot *slot = &follower->slots[index];

	slot->is_here = event >= 0;
	if (slot->is_here) {
		slot->series = uncadapt_event(session, event)->first_series;
		slot->is_here = metric->package == ANY_PACKAGE ||
				metric->package == uncadapt_series(session, slot->series)->node;
	}
	slot->integer = slot->is_here ? &follower->integers[slot->series] : &none;
}

/* Totals go on from the newest reading. */
static void carry_on(struct follower *follower)
{
	for (struct slot *slot = follower->slots; slot < follower->slots + metric_count; slot++)
		if (slot->kind == UNCADAPT_AMOUNT)
			slot->carried = slot->value;
	uncadapt_snapshot_latest(follower->arrival);
	follower->has_gap = false;
}

static bool begin_reading(struct follower *follower, struct uncadapt_session *session)
{
	struct uncadapt_error error = { .message = "out of memory" };

	follower->arrival = uncadapt_snapshot_new(session, &error);
	follower->mark = uncadapt_snapshot_new(session, &error);
	follower->now = uncadapt_snapshot_new(session, &error);
	follower->integers = calloc(uncadapt_info(session)->series_count, sizeof(uint64_t));
	if (follower->arrival && follower->mark && follower->now && follower->integers &&
	    !uncadapt_snapshot_now(follower->mark, &error)) {
		carry_on(follower);
		return true;
	}
	say("%s", error.message);
	drop_snapshots(follower);
	return false;
}

static void arrive(struct follower *follower, struct station *station, int cpu)
{
	struct uncadapt_session *session = station ? station->session : NULL;

	follower->station = station;
	follower->cpu = cpu;
	if (session && !begin_reading(follower, session))
		session = NULL;
	for (uint32_t i = 0; i < metric_count; i++)
		bind_slot(follower, i, session);
}

/* A total stays as it was. */
static void invalidate(struct slot *slot)
{
	slot->is_valid = false;
	if (slot->kind != UNCADAPT_AMOUNT && !slot->is_integer)
		slot->value.real = NAN;
}

/* While the time since the mark is too short for one of the means, all of them wait. */
static void update_means(struct follower *follower)
{
	struct slot *const end = follower->slots + metric_count;
	struct uncadapt_snapshot *mark = follower->mark;
	bool is_early = false;

	for (struct slot *slot = follower->slots; slot < end; slot++) {
		struct uncadapt_value value;

		if (!slot->is_here || !is_mean(slot->kind))
			continue;
		uncadapt_series_between(mark, follower->now, slot->series, &value);
		slot->is_valid = value.flags & UNCADAPT_VALID;
		if (slot->is_valid || value.interval_ns >= SHORTEST_SPAN_NS)
			slot->value.real = value.value;
		else if (value.interval_ns && slot->kind == UNCADAPT_RATE)
			is_early = true;
	}
	if (is_early) {
		for (struct slot *slot = follower->slots; slot < end; slot++)
			slot->is_valid &= !is_mean(slot->kind);
	} else {
		follower->mark = follower->now;
		follower->now = mark;
	}
}

/*
 * For a slot with no value. After a suspend or a CPU's removal, nothing can be subtracted from the
 * arrival any more; but a counter that just cannot be read now has lost nothing.
 */
static bool is_cut_off(const struct follower *follower, const struct slot *slot)
{
	struct uncadapt_value value;

	uncadapt_series_between(follower->now, follower->now, slot->series, &value);
	/* Energy has no value over no time, so it cannot tell. */
	return slot->kind == UNCADAPT_AMOUNT && (value.flags & UNCADAPT_VALID || !slot->is_integer);
}

[[gnu::noinline]] static void update_by_formula(struct follower *follower, struct slot *slot)
{
	struct uncadapt_value value;

	if (!slot->is_here) {
		invalidate(slot);
		return;
	}
	if (is_mean(slot->kind))
		return;
	uncadapt_series_between(follower->arrival, follower->now, slot->series, &value);
	slot->is_valid = true;
	if (!(value.flags & UNCADAPT_VALID)) {
		invalidate(slot);
		follower->has_gap |=
			value.interval_ns >= SHORTEST_SPAN_NS && is_cut_off(follower, slot);
	} else if (slot->is_integer) { /* The library scales Xeon Phi's APERF, so it is not raw. */
		slot->value.integer =
			slot->carried.integer + (value.integer ?: (uint64_t)value.value);
	} else {
		slot->value.real = slot->carried.real + value.value;
	}
}

static void update(struct follower *follower)
{
	struct slot *const end = follower->slots + metric_count;
	struct uncadapt_error error;

	if (!follower->now || uncadapt_snapshot_now(follower->now, &error)) {
		if (follower->now)
			say("%s", error.message);
		for (struct slot *slot = follower->slots; slot < end; slot++) {
			slot->is_read = false;
			invalidate(slot);
		}
		return;
	}

	uncadapt_integers_between(follower->arrival, follower->now, follower->integers);
	for (struct slot *slot = follower->slots; slot < end; slot++) {
		const uint64_t integer = *slot->integer;

		slot->is_read = false;
		if (integer == UINT64_MAX) {
			update_by_formula(follower, slot);
		} else {
			slot->value.integer = slot->carried.integer + integer;
			slot->is_valid = true;
		}
	}
	if (follower->has_gap)
		carry_on(follower);
	if (follower->has_means)
		update_means(follower);
}

/* Nothing tells when a thread moved, so the time since its last read goes to the CPU it left. */
[[gnu::noinline]] static void refresh(struct follower *follower)
{
	const int cpu = sched_getcpu();
	const bool has_moved = cpu != follower->cpu;
	/* Opening takes a while, which should not fall between the two CPUs' readings. */
	struct station *station = has_moved ? enter_station(cpu) : NULL;

	update(follower);
	if (has_moved) {
		leave(follower);
		arrive(follower, station, cpu);
	}
}

/* The host asks for its metrics one by one, so a repeated one begins the next round. */
static bool read_metric(int32_t id, uint64_t *value)
{
	struct follower *follower = followers[(uint32_t)id / MAX_METRICS];
	struct slot *slot = &follower->slots[(uint32_t)id % MAX_METRICS];

	if (slot->is_read)
		refresh(follower);
	slot->is_read = true;
	*value = slot->value.integer;
	return slot->is_valid;
}

static struct follower *new_follower(void)
{
	struct follower *follower =
		calloc(1, sizeof(*follower) + metric_count * sizeof(struct slot));
	const int cpu = sched_getcpu();
	bool has_room;

	if (!follower) {
		say_out_of_memory();
		return NULL;
	}
	for (uint32_t i = 0; i < metric_count; i++) {
		follower->slots[i] = (struct slot){ .kind = metrics[i].kind,
						    .is_integer = metrics[i].is_integer,
						    .is_read = true };
		follower->has_means |= is_mean(metrics[i].kind);
	}

	take_lock();
	has_room = follower_count < MAX_THREADS;
	if (has_room) {
		follower->first_id = follower_count * MAX_METRICS;
		followers[follower_count++] = follower;
	}
	release_lock();
	if (!has_room) {
		say("threads after the first %d are not measured", MAX_THREADS);
		free(follower);
		return NULL;
	}
	arrive(follower, enter_station(cpu), cpu);
	return follower;
}

/* The host adds all the metrics for each thread, in order. */
static int32_t add(uint32_t metric)
{
	static thread_local const struct follower *newest;

	if (!metric)
		newest = new_follower();
	return newest ? newest->first_id + (int32_t)metric : -1;
}

static void end(void)
{
	while (follower_count) {
		struct follower *follower = followers[--follower_count];

		leave(follower);
		free(follower);
	}
}

const struct engine follower_engine = { .add = add, .read = read_metric, .end = end };
