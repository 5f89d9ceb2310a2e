// SPDX-License-Identifier: BSD-3-Clause
/*
 * Borrowed events share counters, and stay exact through wraps, torn reads and dead boxes.
 * machines: haswell
 */
#include "raw-stream.h"

#define COUNTERS 4

static struct stream watch_reads(const char *device)
{
	return stream_start(device, plan(repeated(event("uncore_imc_0", CAS_READ)), 1, 0, 0));
}

static uint64_t reads_so_far(void)
{
	return sim("box node1 imc_0 total %#x", CAS_READ);
}

static bool is_exact(struct sample sample, uint64_t total)
{
	return ktap_is_equal(sample.valid, 1) && ktap_is_equal(sample.gaps[UAD_SOURCE_EVENT], 0) &&
	       ktap_is_equal(sample.values[0], total);
}

static void test_refusals(void)
{
	struct uad_channel channel = event("uncore_imc_0", CAS_READ);

	ktap_equal(try_channel("node1", event("uncore_imc_2", CAS_READ)), -ENOENT, "an absent box");
	ktap_equal(try_channel("node1", event("power", 0x7f)), -ENOENT, "an unknown event");
	ktap_equal(try_channel("node1", event("msr", 0)), -EXDEV, "a CPU's event on a node");
	ktap_ok(try_config("cpu3", plan(&channel, 1, 0, 0)) == -EXDEV && channel.cpu == 2,
		"an event that lives on another CPU names it");
}

static void test_sharing(void)
{
	struct stream first = watch_reads("node1"), others[COUNTERS - 1], second;
	struct uad_holders query = { "uncore_imc_0", UAD_DEVICE_NODE(1) };
	uint64_t early = read_memory_for("node1", 1e9, 10 * MS), late;

	for (int i = 0; i < COUNTERS - 1; i++)
		others[i] =
			stream_open("node1", plan(repeated(event("uncore_imc_0", i + 1)), 1, 0, 0));
	ktap_equal(try_channel("node1", event("uncore_imc_0", 9)), -EBUSY, "a fifth event is busy");
	ktap_equal(try_channel("node0", event("uncore_imc_0", 9)), 0, "but not on the other node");
	ktap_ok(!call(open_device("all"), UAD_IOC_HOLDERS, &query) && query.count == 1 &&
			query.holders[0].pid == getpid() && query.holders[0].channels == COUNTERS,
		"the holder is named");

	second = watch_reads("node1");
	late = read_memory_for("node1", 1e9, 10 * MS);
	ktap_ok(early && is_exact(stream_stop(&first), early + late), "an equal event is shared");
	late += read_memory_for("node1", 1e9, 10 * MS);
	ktap_ok(is_exact(stream_read_now(&second), late), "each user has its own total");
	ktap_equal(try_channel("node1", event("uncore_imc_0", 9)), -EBUSY,
		   "the last user keeps it");
	ktap_ok(system("rmmod intel_uncore 2>/dev/null"), "and its driver");
	stream_stop(&second);
	ktap_equal(try_channel("node1", event("uncore_imc_0", 9)), 0, "until it stops");
	for (int i = 0; i < COUNTERS - 1; i++)
		stream_close(&others[i]);
}

static void test_wraps(void)
{
	struct stream stream;
	uint64_t total;

	sim("box node1 imc_0 raw 0 %#llx", (1ULL << 48) - 1000);
	stream = watch_reads("node1");
	total = read_memory_for("node1", 10e9, 10 * MS);
	ktap_ok(total > 1000 && is_exact(stream_read_now(&stream), total),
		"48 bits cross their limit");
	total += read_memory_for("node1", 200e9, 70 * S);
	ktap_ok(total >> 32 > 3 && is_exact(stream_stop(&stream), total),
		"steps of more than 2^32 are not taken for torn reads");
}

/* After a large step, a sample reads the counter several times, and any of those can tear. */
static void test_tearing(bool large_step)
{
	const uint64_t before = reads_so_far();
	struct stream stream = watch_reads("node1");
	bool exact = true;

	for (int access = 1; access <= 8; access++) {
		read_memory_for("node1", 1e9, MS);
		stream_read_now(&stream);
		if (large_step)
			read_memory_for("node1", 2000e9, 1500 * MS);
		sim("box node1 imc_0 carry %d", access);
		/* The carry comes before, during or after a sample, which may end on either side. */
		for (int i = 0; i < 4; i++) {
			const uint64_t least = reads_so_far() - before;
			const struct sample sample = stream_read_now(&stream);

			exact &= sample.values[0] == least ?
					 is_exact(sample, least) :
					 is_exact(sample, reads_so_far() - before);
		}
	}
	ktap_ok(exact && reads_so_far() - before > 7 * 0x1p32, "a carry before any access%s",
		large_step ? ", after a large step" : "");
	stream_stop(&stream);
}

static void test_all_ones(void)
{
	struct stream stream = watch_reads("node1");
	uint64_t total = read_memory_for("node1", 1e9, 10 * MS);

	stream_read_now(&stream);
	sim("box node1 imc_0 phantom");
	ktap_ok(!stream_read_now(&stream).valid && stream_latest(&stream).values[0] == total,
		"a box that reads all ones is invalid");
	ktap_equal(try_channel("node1", event("uncore_imc_0", CAS_READ)), -EIO, "and is refused");
	sim("box node1 imc_0 present");
	total += read_memory_for("node1", 1e9, 10 * MS);
	ktap_ok(is_exact(stream_stop(&stream), total), "its total is exact once it is back");
}

int main(void)
{
	sim("set all mem.read 0");
	test_refusals();
	test_sharing();
	test_wraps();
	test_tearing(false);
	test_tearing(true);
	test_all_ones();
	return ktap_done();
}
