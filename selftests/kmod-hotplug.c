// SPDX-License-Identifier: BSD-3-Clause
/*
 * Streams outlast CPUs, packages, boxes and a suspend, and mark what they could not count.
 * machines: haswell
 */
#include "raw-stream.h"

#define PAUSED_AND_RESUMED \
	(UAD_RECORD_START | UAD_RECORD_PAUSE | UAD_RECORD_RESUME | UAD_RECORD_STOP)

enum {
	ENERGY,
	READS,
	IDLE,
	CHANNELS
};

static struct stream watch(const char *node)
{
	struct uad_channel channels[] = {
		[ENERGY] = msr(PKG_ENERGY),
		[READS] = event("uncore_imc_0", CAS_READ),
		[IDLE] = event("cstate_pkg", 2),
	};

	return stream_start(node, plan(channels, CHANNELS, 10 * MS, 4096));
}

/* Whether it runs again, with all its channels, and counts exactly. */
static bool counts_again(struct stream *stream, const char *node)
{
	struct sample before;
	uint64_t reads;

	if (!stream_reaches(stream, UAD_STATE_RUNNING))
		return false;
	before = stream_read_now(stream);
	reads = read_memory_for(node, 1e9, 30 * MS);
	stream_stop(stream);
	return ktap_is_equal(stream->last.valid, (1 << CHANNELS) - 1) &&
	       ktap_is_equal(stream->last.values[READS] - before.values[READS], reads) &&
	       ktap_is_equal(stream->flags_seen, PAUSED_AND_RESUMED) && stream_adds_up(stream);
}

static bool has_gaps(const struct stream *stream, bool registers, bool events)
{
	return ktap_is_equal(!!stream->last.gaps[UAD_SOURCE_REGISTER], registers) &&
	       ktap_is_equal(!!stream->last.gaps[UAD_SOURCE_EVENT], events);
}

static bool exists(const char *path)
{
	return !access(path, F_OK);
}

/* @cpu is the first of @node's two. */
static void test_cpu(const char *node, int cpu, const char *device)
{
	const long double energy = sim("msr %s %#x total", node, PKG_ENERGY);
	struct stream moved = watch(node),
		      own = stream_start(device, plan(repeated(msr(TSC)), 1, 0, 0));

	sim("msr %s %#x counter 32 1e6", node, PKG_ENERGY);
	set_online(cpu, false);
	count_for(node, PKG_ENERGY, 32, 1e6, 0, 20 * MS);
	ktap_ok(counts_again(&moved, node), "%s goes on without %s", node, device);
	ktap_ok(has_gaps(&moved, false, true), "its events have a gap");
	ktap_equal(moved.last.values[ENERGY], sim("msr %s %#x total", node, PKG_ENERGY) - energy,
		   "its registers lose nothing");
	ktap_ok(own.producer->state == UAD_STATE_PAUSED && !stream_read_now(&own).valid,
		"the CPU's own stream is paused and invalid");
	ktap_equal(read_register(own.fd, TSC, NULL), -ENXIO, "its registers are gone");
	ktap_equal(read_register(moved.fd, TSC, NULL), 0, "the node's are not");

	set_online(cpu, true);
	ktap_ok(stream_reaches(&own, UAD_STATE_RUNNING) && stream_read_now(&own).valid &&
			stream_latest(&own).gaps[UAD_SOURCE_REGISTER],
		"it resumes with the CPU, after a gap");
}

/* The boxes stayed on the node's second CPU, while some PMUs would take either. */
static void test_mixed_owners(void)
{
	struct uad_channel channels[] = { event("cstate_pkg", 2), event("uncore_imc_0", CAS_READ),
					  event("cstate_pkg", 3) };

	ktap_ok(!try_config("node1", plan(channels, 3, 0, 0)) && channels[0].cpu == 3,
		"a node's events still fit in one stream");
}

static void test_package(void)
{
	struct stream stream = watch("node1"), other = watch("node0"), stopped = watch("node1");
	struct stream late = stream_open("node1", plan(repeated(msr(TSC)), 1, 10 * MS, 4096));

	set_online(3, false);
	set_online(2, false);
	ktap_ok(!exists("/dev/uncadapt/node1") && !exists("/dev/uncadapt/cpu3"),
		"a package takes its devices along");
	ktap_ok(stream.producer->state == UAD_STATE_PAUSED && stream.producer->cpu == UAD_NO_CPU &&
			stream_poll(&stream, 0) == POLLIN,
		"its reader is told");
	sleep_ns(100 * MS);
	ktap_ok(!stream_stop(&stopped).valid && stream_adds_up(&stopped),
		"a paused stream can stop");
	ktap_ok(!call(late.fd, UAD_IOC_START, NULL) && late.producer->state == UAD_STATE_PAUSED,
		"a configured one can start");

	set_online(3, true);
	set_online(2, true);
	ktap_ok(exists("/dev/uncadapt/node1"), "the devices come back");
	ktap_ok(counts_again(&stream, "node1") && stream.producer->missed >= 10,
		"the stream too, having missed the ticks between");
	ktap_ok(has_gaps(&stream, true, true), "with a gap in everything");
	ktap_ok(stream_stop(&late).valid && stream_adds_up(&late), "the late one has begun");
	stream_stop(&other);
	ktap_ok(!(other.flags_seen & UAD_RECORD_PAUSE), "the other package was left alone");
}

/* Only as far as the freezer, since the guest's files do not survive a real one. */
static void test_suspend(void)
{
	struct stream stream = watch("node1");

	ktap_require(!write_file("/sys/module/suspend/parameters/pm_test_delay", "0"));
	ktap_require(!write_file("/sys/power/pm_test", "freezer"));
	ktap_require(!write_file("/sys/power/state", "freeze"));
	ktap_require(!write_file("/sys/power/pm_test", "none"));
	ktap_ok(counts_again(&stream, "node1") && has_gaps(&stream, true, true),
		"a suspend is a gap in everything");
}

static void test_box(void)
{
	struct stream stream = watch("node0"), other = watch("node1");
	struct stream plain = stream_start("node0", plan(repeated(msr(TSC)), 1, 10 * MS, 4096));

	sim("box node0 imc_0 absent");
	ktap_ok(counts_again(&other, "node1"), "a box's removal only pauses the other boxes");
	ktap_equal(stream_stop(&stream).valid, 1 << ENERGY | 1 << IDLE,
		   "its own channel is invalid");
	stream_stop(&plain);
	ktap_ok(!(plain.flags_seen & UAD_RECORD_PAUSE), "a stream without boxes is left alone");
}

int main(void)
{
	/* An earlier test may have left the boxes on a node's second CPU. */
	for (int cpu = 1; cpu < 4; cpu += 2) {
		set_online(cpu, false);
		set_online(cpu, true);
	}
	sim("set all mem.read 0");
	sim("msr all %#x counter 32 0", PKG_ENERGY);
	test_cpu("node1", 2, "cpu2");
	test_mixed_owners();
	if (exists("/sys/devices/system/cpu/cpu0/online"))
		test_cpu("node0", 0, "cpu0");
	else
		ktap_skip("node0 goes on without cpu0", "this kernel keeps CPU 0 online");
	test_package();
	test_suspend();
	test_box();
	return ktap_done();
}
