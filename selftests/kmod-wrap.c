// SPDX-License-Identifier: BSD-3-Clause
/*
 * A register's total is exact whatever its width, the period and the reader do, or it is marked.
 * machines: haswell
 */
#include "raw-stream.h"

static uint64_t limit_of(int width)
{
	return UINT64_MAX >> (64 - width);
}

/* On a register that stands still at @raw. */
static struct stream watch(int address, int width, uint64_t raw, uint64_t period_ns)
{
	struct uad_channel channels[] = { msr(address), msr(TSC) };

	/* The energy counter's width is left to the module's table. */
	channels[0].width = address == PKG_ENERGY ? 0 : width;
	count_for("node1", address, width, 0, 0, 0);
	sim("msr node1 %#x raw %#lx", address, raw);
	return stream_start("node1", plan(channels, 2, period_ns, period_ns ? 4 : 0));
}

static bool ends_at(struct stream *stream, uint64_t total)
{
	const struct sample last = stream_stop(stream);

	stream_close(stream);
	return ktap_is_equal(last.valid, 3) && ktap_is_equal(last.gaps[UAD_SOURCE_REGISTER], 0) &&
	       ktap_is_equal(last.values[0], total);
}

static void test_three_wraps(const char *name, uint64_t period_ns)
{
	struct stream stream = watch(PKG_ENERGY, 32, 0, period_ns);
	const uint64_t total = count_for("node1", PKG_ENERGY, 32, 0x1p32 / 12, 0, 40 * S);

	ktap_ok(total >> 32 == 3 && ends_at(&stream, total), "3 wraps %s", name);
}

static void test_width(int address, int width)
{
	struct stream stream = watch(address, width, limit_of(width) - 1000, MS);
	const uint64_t junk = 0xa5a5a5a5a5a5a5a5 & ~limit_of(width);
	const uint64_t total = count_for("node1", address, width, 1e6, junk, 10 * MS);

	ktap_ok(total > 1000 && ends_at(&stream, total), "%d bits cross their limit, under junk",
		width);
}

static uint64_t random_bits(void)
{
	return (uint64_t)mrand48() << 32 ^ (uint32_t)mrand48();
}

/* Any field of a register, moved by any steps below its range, among any other bits. */
static bool extends_a_field(void)
{
	const int width = 1 + lrand48() % 64, shift = lrand48() % (65 - width);
	const uint64_t limit = limit_of(width);
	struct uad_channel channel = msr(PKG_C6);
	uint64_t total = 0;
	struct stream stream;

	channel.shift = shift;
	channel.width = width;
	sim("msr node1 %#x constant 0", PKG_C6);
	stream = stream_start("node1", plan((struct uad_channel[]){ channel, msr(TSC) }, 2, 0, 0));
	for (int i = 0; i < 10; i++) {
		total += i % 4 ? random_bits() & limit : limit;
		sim("msr node1 %#x constant %#lx", PKG_C6,
		    (total & limit) << shift | (random_bits() & ~(limit << shift)));
		stream_read_now(&stream);
	}
	return ends_at(&stream, total);
}

static void test_fields(void)
{
	int seed;

	for (seed = 0; seed < 100; seed++) {
		srand48(seed);
		if (!extends_a_field())
			break;
	}
	ktap_equal(seed, 100, "random fields and steps, by seed");
}

static void test_fault(void)
{
	struct stream stream = watch(PKG_ENERGY, 32, limit_of(32) - 1000, S);
	uint64_t total = count_for("node1", PKG_ENERGY, 32, 1e5, 0, 5 * MS);
	struct sample sample = stream_read_now(&stream);

	sim("msr node1 %#x fault", PKG_ENERGY);
	ktap_equal(try_channel("node1", msr(PKG_ENERGY)), -EIO, "a faulting register is refused");
	total += count_for("node1", PKG_ENERGY, 32, 1e5, 0, 3 * S);
	ktap_equal(stream_latest(&stream).valid, 2, "in a running stream it alone is invalid");
	ktap_equal(stream_latest(&stream).values[0], sample.values[0], "and keeps its last total");
	sim("msr node1 %#x ok", PKG_ENERGY);
	ktap_ok(ends_at(&stream, total), "the total is exact after it recovers");

	stream = watch(PKG_ENERGY, 32, 0, 0);
	sim("msr node1 %#x fault", PKG_ENERGY);
	sleep_ns(45 * S);
	sim("msr node1 %#x ok", PKG_ENERGY);
	sample = stream_stop(&stream);
	ktap_ok(sample.valid == 3 && sample.gaps[UAD_SOURCE_REGISTER] &&
			!sample.gaps[UAD_SOURCE_EVENT],
		"an outage that could hide a wrap is a gap");
}

int main(void)
{
	test_three_wraps("with no read between", 0);
	test_three_wraps("within one period", 3600 * S);
	test_three_wraps("with the ring full", 500 * MS);
	test_width(PKG_ENERGY, 32);
	test_width(PKG_C6, 44);
	test_width(PKG_C6, 48);
	test_width(PKG_C6, 64);
	test_fields();
	test_fault();
	return ktap_done();
}
