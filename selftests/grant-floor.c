// SPDX-License-Identifier: BSD-3-Clause
/*
 * No mix of paths, devices, streams and users gives two readings closer than the floor.
 * machines: haswell
 */
#include "grant.h"

#define FLOOR (20 * MS)

/* PKG_C3 is made to count microseconds, so that a reading tells when it was taken. */
#define COUNTS(ns) ((ns) / US)

struct viewer {
	int node, cpu;
	struct stream on_demand, ticking[2];
	uint64_t seen[8192];
	size_t count;
};

static void see(struct viewer *viewer, uint64_t count)
{
	ktap_require(viewer->count < COUNT(viewer->seen));
	viewer->seen[viewer->count++] = count;
}

static struct uad_channel raw_count(void)
{
	struct uad_channel channel = msr(PKG_C3);

	channel.flags = UAD_CHANNEL_GAUGE;
	return channel;
}

static void open_viewer(struct viewer *viewer, uid_t user, uint64_t floor)
{
	viewer->count = 0;
	viewer->node = open_as(user, "node0");
	viewer->cpu = open_as(user, "cpu1");
	viewer->on_demand = start_as(user, "cpu0", raw_count(), 0);
	viewer->ticking[0] = start_as(user, "node0", raw_count(), floor);
	viewer->ticking[1] = start_as(user, "cpu1", raw_count(), floor + 3 * MS);
}

static void look(struct viewer *viewer, int step)
{
	struct uad_access access = { PKG_C3 };
	const int fd = step % 2 ? viewer->node : viewer->cpu;
	char text[256] = "";
	uint64_t value = 0;

	switch (step / 2 % 4) {
	case 0:
		ktap_require(!read_register(fd, PKG_C3, &value));
		break;
	case 1:
		ktap_require(!batch(fd, &access, 1));
		value = access.value;
		break;
	case 2:
		ktap_require(pread(fd, text, sizeof(text) - 1, 0) > 0 &&
			     sscanf(text, "%*s 0x000003f8 %lx", &value) == 1);
		break;
	default:
		value = stream_read_now(step % 2 ? &viewer->on_demand : viewer->ticking).values[0];
	}
	see(viewer, value);
}

/* Ends the viewer's streams, and returns the smallest step between any two of its readings. */
static uint64_t closest(struct viewer *viewer)
{
	uint64_t best = UINT64_MAX;

	for (int i = 0; i < 2; i++) {
		ktap_require(!call(viewer->ticking[i].fd, UAD_IOC_STOP, NULL));
		while (stream_next(&viewer->ticking[i]))
			see(viewer, viewer->ticking[i].last.values[0]);
	}
	for (size_t i = 0; i < viewer->count; i++)
		for (size_t j = 0; j < viewer->count; j++)
			if (viewer->seen[i] > viewer->seen[j] &&
			    viewer->seen[i] - viewer->seen[j] < best)
				best = viewer->seen[i] - viewer->seen[j];
	return best;
}

static bool keeps_to(uint64_t step, uint64_t floor)
{
	ktap_note("the closest readings are %lu us apart", step);
	return step >= COUNTS(floor) * 0.99 && step < 2 * COUNTS(floor);
}

static void test_invariant(void)
{
	static struct viewer alice, bob, carol;
	const int roots = open_device("node0");

	grant("test", "for user 2001,2002\nread 0x3f8 every 20ms\n"
		      "for user 2003\nread 0x3f8 every 7ms");
	open_viewer(&alice, ALICE, FLOOR);
	open_viewer(&bob, BOB, FLOOR);
	open_viewer(&carol, CAROL, 7 * MS);
	for (int step = 0; step < 400; step++) {
		look(&alice, step);
		sleep_ns(500 * US);
		look(&bob, step + 3);
		look(&carol, step + 5);
		ktap_require(!read_register(roots, PKG_C3, NULL));
	}
	ktap_ok(keeps_to(closest(&carol), 7 * MS), "the shorter floor holds on every path");
	ktap_ok(keeps_to(closest(&bob), FLOOR), "so does the longer, beside it");
	for (size_t i = 0; i < bob.count; i++)
		see(&alice, bob.seen[i]);
	ktap_ok(keeps_to(closest(&alice), FLOOR), "two users together get no more than one");
}

/* Runs a stream at its floor for 200 periods, while @rival reads too, unless it is root. */
static void test_ticks(const char *name, uid_t rival, uint64_t least)
{
	struct stream stream = start_as(ALICE, "node0", msr(PKG_C3), FLOOR);
	const int fd = open_as(rival, "cpu1");
	const uint64_t end = now_ns() + 200 * FLOOR;
	struct sample previous;
	bool right = true;

	while (now_ns() < end) {
		sleep_ns(rival ? 2 * MS : 200 * FLOOR);
		ktap_require(!read_register(fd, PKG_C3, NULL));
	}
	ktap_require(stream_next(&stream));
	for (previous = stream.last; right && stream_next(&stream); previous = stream.last)
		right = stream.last.time_ns - previous.time_ns >= FLOOR &&
			ktap_is_within(stream.last.values[0] - previous.values[0],
				       COUNTS(stream.last.time_ns - previous.time_ns), 1);
	ktap_ok(right, "%s, each record has a new reading, and the time of it", name);
	ktap_note("%lu ticks were delivered", stream.delivered);
	ktap_ok(stream.delivered >= least, "and few ticks are lost");
	stream_close(&stream);
}

static void test_which_floor(void)
{
	struct uad_channel two[] = { msr(PKG_ENERGY), msr(PKG_ENERGY) };
	struct uad_stream_config config = plan(two, 2, FLOOR, 4);

	grant("test", "for user 2001\nread 0x611 every 20ms");
	ktap_equal(floor_for(ALICE, "node0", two[0]), FLOOR, "a shorter period is refused");
	ktap_equal(call(open_as(ALICE, "node0"), UAD_IOC_CONFIGURE, &config), -EDOM,
		   "a floored channel needs a stream to itself");
	grant("more",
	      "for user 2001\nread 0x611 mask 0xffff\nread 0x611 mask 0xffff0000 every 5ms");
	ktap_equal(floor_for(ALICE, "node0", msr(PKG_ENERGY)), 5 * MS,
		   "a rule with a longer floor takes nothing from the others");
	drop("more");

	grant("test", "for user 2001 cpus 0-2\nread 0x611\nevent power");
	ktap_equal(floor_for(ALICE, "node0", msr(PKG_ENERGY)), 0,
		   "a whole package has fast energy");
	ktap_equal(floor_for(ALICE, "node1", msr(PKG_ENERGY)), 100 * MS, "a part of one has not");
	ktap_equal(floor_for(ALICE, "cpu2", msr(PKG_ENERGY)), 100 * MS, "nor through its CPU");
	ktap_equal(floor_for(ALICE, "node0", event("power", 2)), 0, "the power PMU needs it whole");
	ktap_equal(floor_for(ALICE, "node1", event("power", 2)), -EACCES, "and a part gets none");
	set_online(3, false);
	ktap_equal(floor_for(ALICE, "node1", msr(PKG_ENERGY)), 100 * MS,
		   "an offline CPU is still a part of its package");
	set_online(3, true);
}

static void test_event(void)
{
	struct stream streams[2];
	uint64_t last = 0, changes = 0, began;

	grant("test", "for user 2001,2002\nevent uncore_imc_0 every 20ms");
	ktap_equal(floor_for(ALICE, "node0", event("uncore_imc_0", CAS_READ)), FLOOR,
		   "an event can have a floor");
	for (int i = 0; i < 2; i++)
		streams[i] = start_as(ALICE + i, "node0", event("uncore_imc_0", CAS_READ), 0);
	began = now_ns();
	for (int step = 0; step < 200; step++) {
		const uint64_t taken = stream_read_now(&streams[step % 2]).time_ns;

		changes += taken != last;
		last = taken;
		sleep_ns(MS);
	}
	ktap_ok(changes > 5 && changes <= (now_ns() - began) / FLOOR + 2,
		"which holds over two users' streams");
}

static void test_power(void)
{
	struct uncadapt_session *session;
	struct uncadapt_value values[64];
	int count;

	sim("set node1 power.package 95");
	grant("test", "for user 2001\nprofile monitor");
	become(ALICE);
	ktap_ok(!uncadapt_open("power.package", NULL, 10 * MS, NULL, &error) &&
			said("only every 100ms"),
		"the library names the floor");
	session = uncadapt_open("power.package,mem.read", "node1", 100 * MS, NULL, &error);
	ktap_require(session && !uncadapt_start(session, &error));
	sleep_ns(950 * MS);
	ktap_require(!uncadapt_stop(session, &error));
	count = uncadapt_drain(session, values, COUNT(values), &error);
	ktap_require(count > 0 && !uncadapt_event_total(session, 0, values));
	ktap_within(values[0].value, 95, 1, "power is right under a floor");
}

int main(void)
{
	sim("msr node0 %#x counter 64 1e6", PKG_C3);
	test_invariant();
	test_ticks("alone", ROOT, 196);
	test_ticks("beside reads with that floor", BOB, 196);
	test_ticks("beside reads with a shorter one", CAROL, 150);
	test_which_floor();
	test_event();
	test_power();
	return ktap_done();
}
