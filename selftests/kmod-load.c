// SPDX-License-Identifier: BSD-3-Clause
/*
 * Neither ticks nor floods of requests take more than their share of a CPU.
 * machines: haswell
 */
#include "raw-stream.h"

#define PARAMETERS "/sys/module/uncore_adapt/parameters/"
#define SLOW_NS	   (20 * US)
#define WIDTH	   32

static int all;

static struct uad_stream_config slow_channels(uint64_t period_ns, uint32_t records)
{
	return plan(repeated(msr(PKG_C3)), WIDTH, period_ns, records);
}

/* The percentage of a CPU that goes on slow reads while @step is repeated. */
static double load_of(void (*step)(int fd), int fd)
{
	long double reads = 0;
	uint64_t began = 0;

	/* The first pass uses up the allowance for bursts. */
	for (int pass = 1; pass <= 2; pass++) {
		reads = sim("msr all %#x reads", PKG_C3);
		began = now_ns();
		while (now_ns() - began < pass * 25 * MS)
			step(fd);
	}
	reads = sim("msr all %#x reads", PKG_C3) - reads;
	return 100 * reads * SLOW_NS / (now_ns() - began);
}

static void check_load(const char *name, double load, double share)
{
	if (!ktap_ok(load > share / 2 && load < share * 1.25, "%s", name))
		ktap_note("took %.1f %% of the CPU, for a share of %.0f %%", load, share);
}

static void idle(int)
{
	sleep_ns(5 * MS);
}

static void read_now(int fd)
{
	ktap_require(!call(fd, UAD_IOC_READ_NOW, NULL));
}

static void read_twice(int fd)
{
	ktap_require(!read_streams(all, (int[]){ fd, fd }, 2));
}

static void read_one(int fd)
{
	ktap_require(!read_register(fd, PKG_C3, NULL));
}

static void read_batch(int fd)
{
	struct uad_access accesses[WIDTH];

	for (int i = 0; i < WIDTH; i++)
		accesses[i] = (struct uad_access){ PKG_C3 };
	ktap_require(!batch(fd, accesses, WIDTH));
}

static void configure(int)
{
	ktap_require(!try_config("cpu2", slow_channels(0, 0)));
}

static void test_ticks(int count, int share)
{
	struct stream streams[count];
	uint64_t throttled = 0;
	bool counted = true;

	for (int i = 0; i < count; i++)
		streams[i] = stream_start("cpu2", slow_channels(100 * US, 1024));
	check_load("slow ticks keep to their share", load_of(idle, -1), share);
	for (int i = 0; i < count; i++) {
		stream_stop(&streams[i]);
		counted &= stream_adds_up(&streams[i]) && streams[i].delivered > 2 &&
			   streams[i].producer->throttled <= streams[i].producer->missed;
		throttled += streams[i].producer->throttled;
	}
	ktap_ok(counted && throttled > 500U * count, "each goes on, and is told what was skipped");
	sleep_ns(200 * MS);
}

static void test_requests(void)
{
	struct stream light = stream_start("cpu2", plan(repeated(msr(TSC)), 1, MS, 1024));
	const int fd = stream_start("cpu2", slow_channels(0, 0)).fd;

	check_load("a flood of read-now", load_of(read_now, fd), 25);
	check_load("a flood of READ_STREAMS", load_of(read_twice, fd), 25);
	check_load("a flood of batches", load_of(read_batch, fd), 25);
	check_load("a flood of pread", load_of(read_one, fd), 25);
	/* No lower bound: on PREEMPT_RT each close waits for RCU. */
	ktap_ok(load_of(configure, fd) < 25 * 1.25, "a flood of new streams");
	stream_stop(&light);
	ktap_equal(light.producer->throttled, 0, "requests throttle nobody's ticks");
	pin(2);
	check_load("a task may spend its own CPU", load_of(read_now, fd), 100);
}

static void test_refusal(void)
{
	const struct uad_stream_config wide = plan(repeated(msr(TSC)), UAD_MAX_CHANNELS, 0, 0);
	struct uad_machine machine;

	for (int i = 0; i < 65536 / UAD_MAX_CHANNELS; i++)
		stream_open("cpu3", wide);
	ktap_equal(try_channel("cpu3", msr(TSC)), -E2BIG, "a device's channels are limited");
	ktap_equal(try_channel("cpu1", msr(TSC)), 0, "which leaves the other devices alone");

	ktap_require(!write_file(PARAMETERS "min_period_ns", "1000000"));
	ktap_equal(try_config("cpu1", slow_channels(MS - 1, 4)), -ERANGE, "min_period_ns holds");
	ktap_ok(!call(all, UAD_IOC_MACHINE, &machine) && machine.min_period_ns == MS &&
			machine.max_load_percent == 10,
		"the limits can be asked for");
}

int main(void)
{
	pin(0);
	all = open_device("all");
	sim("delay msr %llu", SLOW_NS);
	test_ticks(1, 25);
	test_ticks(3, 25);
	test_requests();
	ktap_require(!write_file(PARAMETERS "max_load_percent", "10"));
	test_ticks(1, 10);
	sim("delay msr 0");
	test_refusal();
	return ktap_done();
}
