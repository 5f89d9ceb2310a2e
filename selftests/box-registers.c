// SPDX-License-Identifier: BSD-3-Clause
/*
 * A box's registers are read, written and sampled by address, unless the box is someone else's.
 * machines: haswell
 */
#include "raw-box.h"

#define COUNT_READS (ENABLE | CAS_READ)

static struct uad_access select_reads(int channel)
{
	return lease(NODE(0), IMC(channel, IMC_CTL0), 0, COUNT_READS);
}

static int read_as(uid_t user, const char *device, uint64_t address, uint64_t *value)
{
	const int fd = open_as(user, device);
	const int err = read_register(fd, address, value);

	close(fd);
	return err;
}

static bool reads_as(const char *device, uint64_t address, uint64_t expected)
{
	uint64_t value = 0;

	return ktap_is_equal(read_as(ALICE, device, address, &value), 0) &&
	       ktap_is_equal(value, expected);
}

static void test_driver(void)
{
	remember_chip();
	ktap_equal(attempt(ALICE, select_reads(0)), -EADDRINUSE,
		   "Linux's driver has its PCI boxes");
	ktap_equal(attempt(ALICE, lasting(NODE(0), CBOX(1, CBOX_CTL0), 0, ENABLE)), -EADDRINUSE,
		   "and those in MSRs");
	ktap_equal(attempt(ALICE, lasting(CPU(0), CBOX_CTL0 + 0x10, 0, ENABLE)), -EADDRINUSE,
		   "by the MSR's own address too");
	ktap_ok(as_found(), "they are not written");
}

static void test_reads(void)
{
	struct uad_access accesses[] = { { IMC(4, IMC_CTR0), .device = NODE(1) },
					 { CBOX(1, CBOX_CTR0), .device = NODE(1) },
					 { IMC(2, IMC_CTR0), .device = NODE(1) } };
	const struct writer alice = writer(ALICE);

	sim("box node1 imc_4 raw 0 0xfedc87654321");
	sim("box node1 cbox_1 raw 0 0xabcd12345678");
	ktap_ok(reads_as("node1", IMC(4, IMC_CTR0), 0xfedc87654321) &&
			reads_as("cpu3", IMC(4, IMC_CTR0), 0xfedc87654321) &&
			reads_as("node0", IMC(4, IMC_CTR0), 0),
		"pread gives a whole counter of the device's own package");
	ktap_ok(submit_all(alice, accesses, 3) == 1 &&
			ktap_is_equal(accesses[0].value, 0xfedc87654321) &&
			ktap_is_equal(accesses[1].value, 0xabcd12345678) &&
			ktap_is_equal(accesses[2].error, -ENODEV),
		"a batch reads both kinds of box, and names the one that is absent");
	ktap_equal(read_as(CAROL, "node1", IMC(4, IMC_CTR0), NULL), -EACCES, "a rule is needed");
	close(alice.fd);
}

static void test_writes(void)
{
	const struct writer node = writer_on(ALICE, "node1"), bob = writer(BOB);

	remember_chip();
	ktap_ok(!write_register(node, IMC(4, IMC_CTR0), 0x123400005678) &&
			box_holds("node1 imc_4", IMC_CTR0, 0x123400005678),
		"pwrite sets both halves of a counter");
	ktap_ok(!write_register(node, IMC(4, IMC_CTL0), COUNT_READS) &&
			box_holds("node1 imc_4", IMC_CTL0, COUNT_READS),
		"and a select");
	ktap_equal(submit(bob, lease(NODE(1), IMC(4, IMC_CTL3), 0, COUNT_READS)), -EBUSY,
		   "after which the box is that user's");
	ktap_ok(reset_as(ALICE) == 2 && as_found(), "a reset restores both");

	ktap_ok(!submit(bob, lease(CPU(2), CBOX_CTL0 + 0x10, 0xff, 0x34)) &&
			box_holds("node1 cbox_1", CBOX_CTL0, 0x34),
		"a box in MSRs is written by their addresses too");
	ktap_equal(submit(node, lease(0, CBOX(1, CBOX_CTL0), 0xff, 0x35)), -EBUSY,
		   "and is the same register by either");
	close(bob.fd);

	ktap_equal(write_register(node, IMC(4, IMC_CTL0), 1 << 20), -EACCES,
		   "no interrupt is enabled");
	ktap_equal(write_register(node, IMC(4, IMC_CTL0), 1 << 17), -EACCES, "no counter is reset");
	ktap_equal(write_register(node, IMC(4, IMC_BOX_CTL), 0x3), -EACCES, "and no box");
	ktap_equal(write_register(node, IMC(2, IMC_CTL0), 1), -ENODEV, "an absent box is refused");
	close(node.fd);
	ktap_ok(as_found(), "the chip is as it was");
}

static void test_rules(void)
{
	char text[128];

	snprintf(text, sizeof(text), "for user 2003 cpus 0-2\nwrite %#llx\nwrite %#llx",
		 IMC(1, IMC_CTL0), IMC(1, 0x10));
	grant("carol", text);
	ktap_equal(attempt(CAROL, select_reads(1)), 0, "a rule can name one box");
	ktap_equal(attempt(CAROL, select_reads(0)), -EACCES, "and then gives no other");
	ktap_equal(attempt(CAROL, lease(NODE(1), IMC(1, IMC_CTL0), 0, 1)), -EDOM,
		   "a box needs its whole package");
	ktap_equal(attempt(CAROL, lease(NODE(0), IMC(1, 0x10), 0, 1)), -ENODEV,
		   "no rule opens the rest of its configuration space");
	ktap_equal(read_as(CAROL, "node0", IMC(1, 0x10), NULL), -ENODEV, "even for reading");
	snprintf(text, sizeof(text), "for user 2003\nread %#llx every 1s", IMC(1, IMC_CTR0));
	ktap_ok(try_grant("carol", text) && said("floor"), "a box's register can have no floor");
	drop("carol");
}

static void test_strangers(void)
{
	struct writer alice;
	long writes;

	sim("box node0 imc_0 write %#x %#x", IMC_CTL3, ENABLE | CAS_WRITE);
	sim("box node0 imc_1 write %#x %#x", IMC_CTL0, CAS_WRITE);
	remember_chip();
	writes = sim("box node0 imc_0 writes");
	ktap_equal(attempt(ALICE, select_reads(0)), -EADDRINUSE, "a live foreign counter is busy");
	ktap_equal(attempt(ALICE, lease(NODE(0), IMC(0, IMC_BOX_CTL), FREEZE, FREEZE)), -EADDRINUSE,
		   "and cannot be frozen");
	ktap_equal(sim("box node0 imc_0 writes"), writes, "its box is untouched");
	ktap_ok(!attempt(ALICE, select_reads(1)) && as_found(),
		"a disabled one does not block, and gets its setting back");
	sim("box node0 imc_0 write %#x 0", IMC_CTL3);

	alice = leaser(ALICE, select_reads(0));
	sim("box node0 imc_0 write %#x %#x", IMC_CTL0, ENABLE | CAS_WRITE);
	close(alice.fd);
	ktap_ok(box_holds("node0 imc_0", IMC_CTL0, ENABLE | CAS_WRITE),
		"a lease's end leaves a counter that another program has taken since");
	sim("power-on all");
}

static void test_broken_boxes(void)
{
	sim("box node0 imc_2 phantom");
	sim("box node0 imc_3 deaf");
	sim("box node0 cbox_1 phantom");
	remember_chip();
	ktap_ok(ktap_is_equal(read_as(ALICE, "node0", IMC(2, IMC_CTR0), NULL), -EIO) &&
			ktap_is_equal(read_as(ALICE, "node0", CBOX(1, CBOX_CTR0), NULL), -EIO),
		"all ones is an error, not a count");
	ktap_equal(try_as(ALICE, "node0", msr(IMC(2, IMC_CTR0))), -EIO, "for a stream too");
	ktap_equal(attempt(ALICE, select_reads(2)), -EIO, "and for a write");
	ktap_equal(attempt(ALICE, select_reads(3)), -EROFS,
		   "a write that does not stay is reported");
	ktap_ok(as_found(), "the chip is as it was");
	sim("box node0 imc_2 absent");
	sim("box node0 imc_3 absent");
	sim("box node0 cbox_1 present");
}

static void test_tearing(void)
{
	const struct writer alice = leaser(ALICE, select_reads(0));
	struct stream stream;
	bool exact = true;

	for (int reads = 1; reads <= 3; reads++) {
		uint64_t value;

		sim("box node0 imc_0 raw 0 0x7fffffff0");
		sim("box node0 imc_0 carry %d", reads);
		ktap_require(!read_as(ALICE, "node0", IMC(0, IMC_CTR0), &value));
		exact &= value == 0x7fffffff0 || ktap_is_equal(value, 0x800000000);
	}
	ktap_ok(exact, "pread is exact with a carry before any of its accesses");

	stream = start_as(ALICE, "node0", msr(IMC(0, IMC_CTR0)), 0);
	ktap_ok(is_exact_across_carries(&stream, sim("box node0 imc_0 total %#x", CAS_READ), 0),
		"so is a stream");
	stream_close(&stream);
	close(alice.fd);
}

static void test_sampling(void)
{
	struct uad_access accesses[] = { lease(NODE(0), IMC(0, IMC_CTR0), 0, 0xffffffff0000),
					 select_reads(0) };
	struct uad_channel enable = msr(IMC(0, IMC_CTL0));
	const struct writer alice = writer(ALICE);
	struct stream counter, gauge;
	uint64_t total;

	remember_chip();
	enable.flags = UAD_CHANNEL_GAUGE;
	enable.shift = 22;
	enable.width = 1;
	ktap_require(!submit_all(alice, accesses, COUNT(accesses)));
	counter = start_as(ALICE, "node0", msr(IMC(0, IMC_CTR0)), MS);
	gauge = start_as(ALICE, "node0", enable, 0);
	total = read_memory_for("node0", 10e9, 50 * MS);
	ktap_ok(total > 0x10000 && ktap_is_equal(stream_stop(&counter).values[0], total) &&
			stream_adds_up(&counter),
		"a counter is sampled exactly across 2^48");
	ktap_ok(has_counted(&gauge, 1), "a field of a select is a gauge");
	close(alice.fd);
	ktap_ok(has_counted(&gauge, 0) && as_found(),
		"the lease's end restores select and counter");
	stream_close(&counter);
	stream_close(&gauge);
}

static void test_endings(void)
{
	const struct writer alice = leaser(ALICE, lease(NODE(0), CBOX(0, CBOX_CTL0), 0xff, 0x34));

	sim_reload_uncore();
	sim("box node0 cbox_0 write %#x 0x35", CBOX_CTL0);
	close(alice.fd);
	ktap_ok(box_holds("node0 cbox_0", CBOX_CTL0, 0x35),
		"loading Linux's driver ends a lease for good");
	sim_unload_uncore();

	remember_chip();
	ktap_require(!attempt(ALICE, lasting(NODE(1), IMC(5, IMC_CTL0), 0, COUNT_READS)));
	ktap_ok(!unload_module() && as_found(), "unloading undoes a lasting write to a box");
}

int main(void)
{
	sim("set all mem.read 0");
	sim("set all mem.write 0");
	grant_boxes("boxes", "user 2001,2002");
	grant("msrs", "for user 2001,2002\nwrite 0xe11 mask 0xffefffff\nread 0xe11");
	test_driver();
	sim_unload_uncore();
	test_reads();
	test_writes();
	test_rules();
	test_strangers();
	test_broken_boxes();
	test_tearing();
	test_sampling();
	test_endings();
	return ktap_done();
}
