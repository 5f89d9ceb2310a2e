// SPDX-License-Identifier: BSD-3-Clause
/*
 * With no driver, the module programs a box for an event, shares it, and leaves it as it was.
 * machines: haswell
 */
#include <sys/prctl.h>

#include "raw-box.h"

#define LLC_LOOKUP 0x1134
#define STATE_MISS (1 << 17)
#define STATE_HIT  (1 << 18)

static struct uad_channel reads(void)
{
	return event("uncore_imc_0", CAS_READ);
}

static struct uad_channel lookups(uint64_t filter)
{
	struct uad_channel channel = event("uncore_cbox_0", LLC_LOOKUP);

	channel.config[1] = filter;
	return channel;
}

static bool follows_memory(const struct stream *stream, const char *node)
{
	const uint64_t before = stream_read_now(stream).values[0];

	return has_counted(stream, before + read_memory_for(node, 10e9, 10 * MS));
}

static int try_read_only(struct uad_channel channel)
{
	struct uad_stream_config config = plan(&channel, 1, 0, 0);
	int fd, err;

	become(ALICE);
	fd = open("/dev/uncadapt/node0", O_RDONLY);
	err = call(fd, UAD_IOC_CONFIGURE, &config);
	become(ROOT);
	close(fd);
	return err;
}

static void test_rights(void)
{
	struct stream stream;

	ktap_equal(try_read_only(reads()), -EBADF, "a read-only descriptor programs nothing");
	ktap_equal(try_as(CAROL, "node0", reads()), -EACCES, "an event needs its rule");
	grant("events", "for user 2003\nevent uncore_imc*");
	ktap_equal(try_as(CAROL, "node0", reads()), -EROFS, "and rules to write its box");
	ktap_equal(try_as(ROOT, "node0", reads()), -EROFS, "for root too");
	stream = start_as(ALICE, "node0", reads(), 0);
	ktap_equal(try_as(CAROL, "node0", reads()), -EROFS, "even if it is being counted already");
	stream_close(&stream);

	grant_boxes("carol", "user 2003 cpus 0-2");
	ktap_equal(try_as(CAROL, "node1", reads()), -EROFS, "on the whole package");
	stream = start_as(CAROL, "node0", reads(), MS);
	ktap_ok(follows_memory(&stream, "node0"), "with which it counts exactly");
	drop("carol");
	ktap_ok(stream.producer->revoked && as_found(),
		"their withdrawal stops the stream and restores the box");
	stream_close(&stream);

	grant("carol", "for user 2003\nwrite IMC_CTL0:19:0 values 0x304");
	ktap_require(!attempt(CAROL, lasting(NODE(0), IMC(0, IMC_CTL0), 0xfffff, CAS_READ)));
	drop("events");
	ktap_ok(box_holds("node0 imc_0", IMC_CTL0, CAS_READ),
		"a write under a rule with values outlasts another set's end");
	drop("carol");
}

static void test_sharing(void)
{
	struct uad_channel three[] = { event("uncore_imc_0", 1), event("uncore_imc_0", 2),
				       event("uncore_imc_0", 3) };
	struct stream first = start_as(ALICE, "node0", reads(), 0), second;
	struct stream others = start_all_as(ALICE, "node0", three, COUNT(three));

	ktap_equal(try_as(BOB, "node0", event("uncore_imc_0", 4)), -EBUSY, "a fifth event is busy");
	read_memory_for("node0", 10e9, MS);
	second = start_as(BOB, "node0", reads(), 0);
	ktap_ok(has_counted(&second, 0), "an equal one shares a counter, and starts from 0");
	ktap_equal(attempt(BOB, lease(NODE(0), IMC(0, IMC_CTR3), 0, 0)), -EBUSY,
		   "nobody can write that counter");
	stream_close(&first);
	stream_close(&others);
	ktap_ok(follows_memory(&second, "node0"), "it goes on when its first user has gone");
	ktap_equal(try_as(BOB, "node0", event("uncore_imc_0", 4)), 0, "and the others are free");
	stream_close(&second);
	ktap_ok(as_found(), "the last to go restores the box");

	first = start_as(ALICE, "node0", lookups(STATE_MISS), 0);
	ktap_equal(try_as(BOB, "node0", lookups(STATE_HIT)), -EBUSY, "a box has one filter");
	stream_close(&first);
	ktap_ok(!try_as(BOB, "node0", lookups(STATE_HIT)) && as_found(), "which is given back too");
}

static void test_strangers(void)
{
	const long writes = sim("box node0 imc_0 writes");
	struct writer bob;
	struct stream stream;

	sim("box node0 imc_0 write %#x %#x", IMC_CTL0, ENABLE | CAS_WRITE);
	ktap_equal(try_as(ALICE, "node0", reads()), -EADDRINUSE, "a live foreign counter is busy");
	ktap_equal(sim("box node0 imc_0 writes"), writes, "and its box is untouched");
	sim("box node0 imc_0 write %#x 0", IMC_CTL0);
	bob = leaser(BOB, lease(NODE(0), IMC(0, IMC_BOX_CTL), FREEZE, FREEZE));
	ktap_equal(try_as(ALICE, "node0", reads()), -EADDRINUSE,
		   "so is a box under a user's lease");
	close(bob.fd);
	ktap_require(!attempt(BOB, lasting(NODE(0), IMC(0, IMC_CTR0), 0, 5)));
	ktap_equal(try_as(ALICE, "node0", reads()), -EADDRINUSE,
		   "or with a lasting write, even to a counter that would not be used");
	ktap_ok(reset_as(BOB) == 1 && as_found(), "which can therefore be undone");

	sim("box node0 imc_0 write %#x %#x", IMC_BOX_CTL, FREEZE);
	for (int counter = 0; counter < 4; counter++) {
		sim("box node0 imc_0 write %#x %#x", IMC_CTL0 + 4 * counter, 0x7800000 | CAS_WRITE);
		sim("box node0 imc_0 raw %d 0x123456789a", counter);
	}
	remember_chip();
	stream = start_as(ALICE, "node0", reads(), 0);
	ktap_ok(follows_memory(&stream, "node0"),
		"a frozen box with disabled counters does not block");
	stream_close(&stream);
	ktap_ok(as_found(), "and is left as it was");
	sim("power-on all");
	remember_chip();
}

/* Another program writes @value to a register of our counter, which is sampled for @ns more. */
static void test_overwrite(const char *name, int offset, uint64_t value, uint64_t ns)
{
	struct stream stream = start_as(ALICE, "node0", reads(), MS);
	const uint64_t total = read_memory_for("node0", 10e9, 20 * MS);
	uint64_t highest = 0;

	sleep_ns(2 * MS);
	sim("box node0 imc_0 write %#x %#lx", offset, value);
	sleep_ns(ns);
	if (ns)
		ktap_equal(stream_latest(&stream).valid, 0, "%s is flagged by a tick", name);
	ktap_require(!call(stream.fd, UAD_IOC_STOP, NULL));
	while (stream_next(&stream))
		if (stream.last.valid && stream.last.values[0] > highest)
			highest = stream.last.values[0];
	ktap_equal(stream.last.valid, 0, "%s is flagged at the stop", name);
	ktap_equal(highest, total, "before any record has a wrong total");
	stream_close(&stream);
}

static void test_overwrites(void)
{
	test_overwrite("a select that was just overwritten", IMC_CTL3, ENABLE | CAS_WRITE, 0);
	sim("power-on all");
	test_overwrite("an overwritten select", IMC_CTL3, ENABLE | CAS_WRITE, 1010 * MS);
	ktap_ok(box_holds("node0 imc_0", IMC_CTL3, ENABLE | CAS_WRITE), "the new setting stays");
	sim("power-on all");
	test_overwrite("a counter that is set back", IMC_CTR3, 0, 2 * MS);
	ktap_ok(as_found(), "the chip is as it was");
}

static void test_totals(void)
{
	struct stream stream = start_as(ALICE, "node0", reads(), 0);
	const uint64_t base = sim("box node0 imc_0 total %#x", CAS_READ);

	ktap_ok(is_exact_across_carries(&stream, base, 10 * MS),
		"a total is exact with a carry before any access");
	ktap_ok(is_exact_across_carries(&stream, base, 0), "also when readings follow closely");
	stream_close(&stream);

	stream = start_as(ALICE, "node0", event("uncore_imc_1", 0x55), 0);
	sim("box node0 imc_1 event 0x55 900e9");
	sleep_ns(1000 * S);
	sim("box node0 imc_1 event 0x55 0");
	ktap_ok(has_counted(&stream, sim("box node0 imc_1 total 0x55")) &&
			stream_latest(&stream).values[0] >> 48 == 3,
		"and across three wraps with no read between");
	stream_close(&stream);
}

static void test_broken_boxes(void)
{
	struct uad_channel channels[] = { reads(), event("uncore_imc_1", CAS_READ),
					  event("uncore_imc_4", CAS_READ),
					  event("uncore_imc_5", CAS_READ) };
	const long double before = sim("total node1 mem.read");
	struct stream stream;
	struct sample sample;

	sim("box node1 imc_2 phantom");
	sim("box node1 imc_3 deaf");
	sim("box node1 cbox_0 phantom");
	sim("box node1 pcu deaf");
	ktap_equal(try_as(ALICE, "node1", event("uncore_imc_6", CAS_READ)), -ENOENT,
		   "an absent box");
	ktap_ok(ktap_is_equal(try_as(ALICE, "node1", event("uncore_imc_2", CAS_READ)), -EIO) &&
			ktap_is_equal(try_as(ALICE, "node1", event("uncore_cbox_0", 0)), -EIO),
		"one that reads all ones");
	ktap_ok(ktap_is_equal(try_as(ALICE, "node1", event("uncore_imc_3", CAS_READ)), -EIO) &&
			ktap_is_equal(try_as(ALICE, "node1", event("uncore_pcu", 0)), -EIO),
		"one that fails read-back");

	stream = start_all_as(ALICE, "node1", channels, COUNT(channels));
	read_memory_for("node1", 10e9, 100 * MS);
	sample = stream_read_now(&stream);
	ktap_equal(64 * (sample.values[0] + sample.values[1] + sample.values[2] + sample.values[3]),
		   sim("total node1 mem.read") - before, "channels 0, 1, 4 and 5 have all traffic");
	sim("box node1 imc_4 phantom");
	ktap_equal(stream_read_now(&stream).valid, 0xb, "one that turns to all ones is invalid");
	sim("box node1 imc_4 present");
	ktap_equal(stream_read_now(&stream).valid, 0xf, "until it answers again");
	stream_close(&stream);
	ktap_ok(as_found(), "the chip is as it was");

	stream = start_all_as(ALICE, "node1", channels, COUNT(channels));
	sim("box node1 imc_5 absent");
	ktap_ok(stream_reaches(&stream, UAD_STATE_RUNNING) &&
			ktap_is_equal(stream_read_now(&stream).valid, 0x7),
		"a box that is removed is invalid, and the rest go on");
	stream_close(&stream);
}

static void test_kill(void)
{
	struct uad_channel unstarted = event("uncore_imc_1", CAS_READ);
	pid_t job, child;
	int report[2];
	long accesses;

	ktap_require(!prctl(PR_SET_CHILD_SUBREAPER, 1) && !pipe(report));
	job = fork();
	if (!job) {
		start_as(ALICE, "node0", reads(), MS);
		start_as(ALICE, "node0", lookups(STATE_MISS), MS);
		become(ALICE);
		stream_open("node0", plan(&unstarted, 1, 0, 0));
		become(ROOT);
		child = fork_holder();
		_exit(write(report[1], &child, sizeof(child)) < 0 || pause());
	}
	close(report[1]);
	ktap_require(read(report[0], &child, sizeof(child)) > 0);
	ktap_require(read_memory_for("node0", 10e9, 5 * MS) &&
		     sim("box node0 imc_0 read %#x", IMC_CTR3));
	kill_and_reap(job);
	accesses = sim("box node0 imc_0 reads");
	sleep_ns(20 * MS);
	ktap_ok(as_found() && ktap_is_equal(sim("box node0 imc_0 reads"), accesses),
		"SIGKILL restores the boxes, though a child has the descriptors and the rings");
	kill_and_reap(child);
}

static void test_hotplug(void)
{
	struct stream stream = start_as(ALICE, "node1", reads(), 10 * MS);

	set_online(2, false);
	ktap_ok(stream_reaches(&stream, UAD_STATE_RUNNING) && follows_memory(&stream, "node1"),
		"counting moves to another CPU");
	set_online(3, false);
	ktap_ok(as_found(), "a package's last CPU restores the box");
	set_online(2, true);
	set_online(3, true);
	ktap_ok(stream_reaches(&stream, UAD_STATE_RUNNING) && follows_memory(&stream, "node1"),
		"and its first programs it again");

	sim_reload_uncore();
	ktap_ok(stream_reaches(&stream, UAD_STATE_RUNNING) && follows_memory(&stream, "node1") &&
			box_holds("node1 imc_0", IMC_CTL3, 0),
		"when Linux's driver loads, the stream borrows its event");
	stream_close(&stream);
}

int main(void)
{
	sim("set all mem.read 0");
	sim("set all mem.write 0");
	sim_unload_uncore();
	remember_chip();
	grant_boxes("boxes", "user 2001,2002");
	test_rights();
	test_sharing();
	test_strangers();
	test_overwrites();
	test_totals();
	test_kill();
	test_hotplug();
	sim_unload_uncore();
	remember_chip();
	test_broken_boxes();
	return ktap_done();
}
