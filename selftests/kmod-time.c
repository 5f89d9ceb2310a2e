// SPDX-License-Identifier: BSD-3-Clause
/*
 * Ticks fall on multiples of the period on CLOCK_MONOTONIC, for any number of streams.
 * machines: haswell
 */
#include "raw-stream.h"

#define STREAMS 48

/* The emulated CPUs take turns, which makes a timer somewhat late. */
#define MAX_LATENESS (500 * US)

static void test_stamps(void)
{
	const uint64_t before = now_ns();
	struct stream stream = stream_start("node1", plan(repeated(msr(PKG_C3)), 1, S, 4));
	const uint64_t started = now_ns(), stamp = stream_read_now(&stream).time_ns;
	const uint64_t after = now_ns();

	stream_stop(&stream);
	ktap_ok(before < stream.first.time_ns && stream.first.time_ns < started,
		"the start's stamp");
	ktap_ok(started < stamp && stamp < after, "read-now's stamp");
	ktap_ok(after < stream.last.time_ns && stream.last.time_ns < now_ns(), "the stop's stamp");
	ktap_ok(stream.first.valid == 1 && !stream.first.values[0], "totals start at 0");
}

static void test_period(uint64_t period)
{
	struct stream stream = stream_start("cpu2", plan(repeated(msr(PKG_C3)), 1, period, 16));
	bool punctual = true;

	sleep_ns(5 * period + period / 2 - now_ns() % period);
	while (stream_next(&stream))
		punctual &= stream.last.flags || stream.last.time_ns % period < MAX_LATENESS;
	stream_stop(&stream);
	ktap_ok(punctual && stream_adds_up(&stream) && !stream.producer->missed &&
			stream.delivered >= 5,
		"every tick of %lu ms is taken on its multiple", period / 1000000);
}

static void test_many(void)
{
	static struct stream streams[STREAMS];
	bool right = true;

	for (int i = 0; i < STREAMS; i++)
		streams[i] = stream_start("node1", plan(repeated(msr(PKG_C3)), 1 + i % 5,
							(1 + i % 7) * MS, 4 << i % 8));
	/* Each stop leaves the others running. */
	for (int i = 0; i < STREAMS; i++) {
		const struct stream *stream = &streams[i];

		sleep_ns(10 * MS);
		stream_stop(&streams[i]);
		right &= stream_adds_up(stream) && stream->delivered &&
			 ktap_is_within(stream->last.values[i % 5],
					stream->last.time_ns - stream->first.time_ns, 1);
	}
	ktap_ok(right, "%d streams on one device keep their own periods and totals", STREAMS);
}

int main(void)
{
	static const uint64_t periods[] = { 7 * MS, 999 * MS, S, 1001 * MS, 5 * S, 25 * S };

	sim("msr all %#x counter 64 1e9", PKG_C3);
	test_stamps();
	for (size_t i = 0; i < COUNT(periods); i++)
		test_period(periods[i]);
	test_many();
	return ktap_done();
}
