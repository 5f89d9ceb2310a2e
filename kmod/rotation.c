// SPDX-License-Identifier: GPL-2.0-only
/*
 * More events than counters: perf rotates them every few milliseconds. While an
 * event is off its counter, it is taken to go on at the rate of its last turn.
 */
#include <linux/math64.h>
#include <linux/sched/clock.h>

#include "compat.h"
#include "rotation.h"

/* A rate from less than this would be mostly noise. */
#define MIN_TURN_NS NSEC_PER_MSEC
/* Longer without a turn, and something else has taken the counters. */
#define MAX_WAIT_NS NSEC_PER_SEC

/* perf brings an event's times up to date only when its state changes. */
static u64 time_running(const struct perf_event *perf, u64 now)
{
	if (perf->state != PERF_EVENT_STATE_ACTIVE)
		return perf->total_time_running;
	return perf->total_time_running + uad_perf_context_time(perf->ctx, now) - perf->tstamp;
}

static void advance(struct uad_rotation *rotation, u64 counts, u64 ran_ns, u64 elapsed_ns)
{
	rotation->estimate += counts;
	rotation->idle_ns += elapsed_ns - min(ran_ns, elapsed_ns);
	rotation->starved_ns = ran_ns ? 0 : rotation->starved_ns + elapsed_ns;

	rotation->next_rate.counts += counts;
	rotation->next_rate.ns += ran_ns;
	if (rotation->next_rate.ns >= MIN_TURN_NS) {
		rotation->rate = rotation->next_rate;
		memset(&rotation->next_rate, 0, sizeof(rotation->next_rate));
	}
}

/*
 * In two parts, since x86 traps on a quotient above 64 bits, and a counter that
 * another tool resets gives a rate that is large enough.
 */
static u64 idle_counts(const struct uad_rotation *rotation)
{
	u64 rest;
	const u64 whole = div64_u64_rem(rotation->rate.counts, rotation->rate.ns, &rest);

	return rotation->idle_ns * whole +
	       mul_u64_u64_div_u64(rotation->idle_ns, rest, rotation->rate.ns);
}

/* Interrupts off, on the event's CPU. Zero @rotation whenever @perf is a new event. */
bool uad_rotation_read(struct uad_rotation *rotation, struct perf_event *perf, u64 *estimate)
{
	u64 now, count, running;

	if (perf->cpu != smp_processor_id() || perf->state < PERF_EVENT_STATE_INACTIVE)
		return false;
	if (perf->state == PERF_EVENT_STATE_ACTIVE)
		perf->pmu->read(perf);
	now = local_clock();
	count = local64_read(&perf->count);
	running = time_running(perf, now);

	if (rotation->time)
		advance(rotation, count - rotation->count,
			max_t(s64, running - rotation->running, 0), now - rotation->time);
	rotation->time = now;
	rotation->count = count;
	rotation->running = running;

	if (rotation->idle_ns) {
		if (!rotation->rate.ns || rotation->starved_ns > MAX_WAIT_NS)
			return false;
		rotation->estimate += idle_counts(rotation);
		rotation->idle_ns = 0;
	}
	*estimate = rotation->estimate;
	return true;
}
