// SPDX-License-Identifier: BSD-3-Clause
/*
 * A tracer gets every value once, in order, with exact totals, however it drains.
 * machines: haswell
 */
#include <poll.h>

#include "session-test.h"

#define MAX_VALUES 4096

static struct uncadapt_value values[MAX_VALUES];

static int drain_all(struct uncadapt_session *session, int at_a_time)
{
	int count = 0, got;

	while (count + at_a_time <= MAX_VALUES &&
	       (got = uncadapt_drain(session, values + count, at_a_time, &error)) > 0)
		count += got;
	return count;
}

static void test_order(int at_a_time)
{
	const uint64_t before = monotonic_ns();
	struct uncadapt_session *session = started("power.package,freq.busy", NULL, 10 * MS);
	const struct uncadapt_info *info = uncadapt_info(session);
	const uint64_t after = monotonic_ns();
	bool ordered = true, joined = true, on_ticks = true;
	const int series = info->series_count;
	int count;

	sleep_ns(205 * MS);
	uncadapt_stop(session, &error);
	count = drain_all(session, at_a_time);

	for (int i = 0; i < count; i++) {
		ordered &= (int)values[i].series == i % series &&
			   values[i].frame == values[0].frame + i / series;
		joined &= i < series ||
			  values[i].time_ns - values[i].interval_ns == values[i - series].time_ns;
		on_ticks &= i >= count - series || values[i].time_ns % (10 * MS) < 500 * US;
	}
	ktap_equal(count, info->delivered + series,
		   "%d at a time: a value for each tick, and the stop", at_a_time);
	ktap_ok(count >= 21 * series && ordered, "by frame, then by series");
	ktap_ok(joined, "each interval begins where the last one ended");
	ktap_ok(on_ticks, "stamps fall on multiples of the period");
	ktap_ok(before <= info->start_ns && info->start_ns <= after &&
			info->end_ns <= monotonic_ns(),
		"the start and end are on the caller's clock");
	ktap_ok(info->finished && uncadapt_wait(session, -1, &error) == 1,
		"a finished session does not block");
	uncadapt_close(session);
}

static void test_steady_power(uint64_t period_ns)
{
	struct uncadapt_session *session = started("power.package", "node0", period_ns);
	int count, invalid = 0;
	double worst = 0;

	sleep_ns(period_ns < MS ? 100 * MS : 300 * period_ns);
	uncadapt_stop(session, &error);
	count = drain_all(session, 64);
	for (int i = 0; i < count; i++) {
		if (!(values[i].flags & UNCADAPT_VALID))
			invalid++;
		else if (i > 8 || period_ns < MS)
			worst = fmax(worst, fabs(values[i].value - 100));
	}
	ktap_ok(count > 100 && (invalid - 1) * (int64_t)period_ns <= (int64_t)MS && worst < 10,
		"100 W sampled every %d us is never off by more than %.1f W", (int)(period_ns / US),
		worst);
	uncadapt_close(session);
}

static void test_full_ring(void)
{
	const struct uncadapt_options small = { sizeof(small), .buffer_ns = MS };
	struct uncadapt_session *session;
	double before;

	sim("set all mem.read 0");
	before = sim("total all mem.read");
	session = must_have(uncadapt_open("uncore_imc/config=0x304/", NULL, MS, &small, &error));
	uncadapt_start(session, &error);
	sim("set all mem.read 7e9");
	sleep_ns(SECOND);
	sim("set all mem.read 0");
	stop_and_drain(session);

	ktap_ok(uncadapt_info(session)->lost > 1000, "a reader who is late is told of lost ticks");
	ktap_within(64 * total_of(session, 0), sim("total all mem.read") - before, 1e-4,
		    "and loses no counts");
	uncadapt_close(session);
	sim("reset");
}

static void test_wake_ups(void)
{
	const struct uncadapt_options options = { sizeof(options), .latency_ns = 100 * MS };
	struct uncadapt_session *session =
		must_have(uncadapt_open("aperf", "cpu1", MS, &options, &error));
	struct pollfd watch = { uncadapt_fd(session), POLLIN };
	const uint64_t start = monotonic_ns();
	int wake_ups = 0, count = 0;

	uncadapt_start(session, &error);
	ktap_equal(uncadapt_wait(session, 10, &error), 0, "waiting times out below the watermark");
	while (monotonic_ns() - start < SECOND && poll(&watch, 1, 1000) == 1) {
		wake_ups++;
		uncadapt_wait(session, 0, &error);
		count += drain_all(session, 64);
	}
	ktap_ok(wake_ups >= 10 && wake_ups <= 11 && count >= 990,
		"the caller's own poll() wakes as often as it asked: %d times", wake_ups);
	uncadapt_close(session);
}

static void test_fault(void)
{
	struct uncadapt_session *session = started("energy.package", "node0", 10 * MS);
	int count, invalid = 0, zeros = 0;
	struct uncadapt_value total;

	sleep_ns(100 * MS);
	sim("msr node0 0x611 fault");
	sleep_ns(100 * MS);
	sim("msr node0 0x611 ok");
	sleep_ns(105 * MS);
	uncadapt_stop(session, &error);
	count = drain_all(session, 64);
	for (int i = 0; i < count; i++) {
		invalid += !(values[i].flags & UNCADAPT_VALID) && isnan(values[i].value);
		zeros += values[i].value == 0 && values[i].interval_ns > 2 * MS;
	}
	uncadapt_series_total(session, 0, &total);
	ktap_ok(invalid >= 9 && invalid <= 11 && !zeros, "a register that faults gives NaN, not 0");
	ktap_within(total.value, 100 * (total.interval_ns / 1e9), 1,
		    "its total is whole afterwards");
	ktap_ok(total.flags == UNCADAPT_VALID && total.interval_ns > 300 * MS,
		"and covers the run");
	uncadapt_close(session);
}

static void count_values(void *counts, const struct uncadapt_value *batch, int count)
{
	((int *)counts)[0] += count;
	((int *)counts)[1] += gettid() == getpid();
	values[0] = batch[count - 1];
}

static void test_thread(void)
{
	struct uncadapt_session *session = started("mem.read", "node1", MS);
	const struct uncadapt_info *info = uncadapt_info(session);
	int counts[2] = {};

	ktap_require(!uncadapt_drain_in_thread(session, count_values, counts, &error));
	sleep_ns(3 * SECOND);
	ktap_require(!uncadapt_stop(session, &error));
	ktap_ok(counts[0] >= 3000 && counts[0] == (int)info->delivered + 1 && !info->lost &&
			!counts[1],
		"a thread that was asked for drains more than the ring holds");
	ktap_ok(values[0].time_ns == info->end_ns && info->finished, "stopping delivers the rest");
	uncadapt_close(session);
}

static void test_total_units(void)
{
	static const char *const expected[] = { "J", "J", "B", "count", "none", "none" };
	struct uncadapt_session *session =
		started("power.package,energy.dram,mem.read,l3.miss,ipc,temp.core", NULL, MS);

	for (size_t i = 0; i < sizeof(expected) / sizeof(*expected); i++) {
		const struct uncadapt_event *event = uncadapt_event(session, i);

		ktap_ok(!strcmp(event->total_unit ?: "none", expected[i]), "%s adds up to: %s",
			event->name, expected[i]);
	}
	uncadapt_close(session);
}

int main(void)
{
	static const uint64_t periods[] = { 50 * US, 100 * US, 333 * US, MS, 1500 * US, 3 * MS };

	test_order(64);
	test_order(1);
	for (size_t i = 0; i < sizeof(periods) / sizeof(*periods); i++)
		test_steady_power(periods[i]);
	test_full_ring();
	test_wake_ups();
	test_fault();
	test_thread();
	test_total_units();
	return ktap_done();
}
