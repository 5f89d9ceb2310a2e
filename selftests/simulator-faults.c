// SPDX-License-Identifier: BSD-3-Clause
/*
 * The simulator's controls do what other tests count on, seen through msr(4), sysfs and perf.
 * machines: haswell
 * kernels: newest
 */
#include <linux/perf_event.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>

#include "sim.h"

#define ENERGY	  0x611
#define SPARE	  0x1234
#define CHANNEL_0 "/sys/bus/pci/devices/0001:7f:14.0"
#define CHANNEL_2 "/sys/bus/pci/devices/0001:7f:15.0"
#define SELECT	  0xd8
#define COUNTER	  0xa0
#define CAS_READS 0x0304
#define ENABLE	  (1 << 22)
#define FAULTED	  0xfa017edULL

static uint64_t read_at(const char *path, off_t offset, size_t size)
{
	const int fd = open(path, O_RDONLY);
	uint64_t value = 0;

	ktap_require(fd >= 0);
	if (pread(fd, &value, size, offset) < 0)
		value = FAULTED;
	close(fd);
	return value;
}

static void write_at(const char *path, off_t offset, const void *data, size_t size)
{
	const int fd = open(path, O_WRONLY);

	ktap_require(fd >= 0 && pwrite(fd, data, size, offset) == (ssize_t)size);
	close(fd);
}

static uint64_t read_msr(int cpu, uint32_t address)
{
	char path[32];

	snprintf(path, sizeof(path), "/dev/cpu/%d/msr", cpu);
	return read_at(path, address, 8);
}

static uint64_t read_config(int offset)
{
	return read_at(CHANNEL_0 "/config", offset, 4);
}

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static void test_energy(void)
{
	uint64_t last = read_msr(0, ENERGY), before;
	const double start = seconds();
	int changes = 0;

	ktap_ok(last >> 32, "energy has junk above 32 bits");
	while (seconds() < start + 0.1) {
		const uint64_t now = read_msr(0, ENERGY);

		changes += now != last;
		last = now;
		usleep(100);
	}
	ktap_within(changes, 102.4, 2, "energy changes 1024 times a second");

	sim("set node0 power.package 0");
	sim("msr node0 %d raw 0xffffff00", ENERGY);
	before = sim("total node0 power.package") * 16384;
	sim("set node0 power.package 200");
	sleep(100);
	sim("set node0 power.package 0");
	last = sim("total node0 power.package") * 16384 - before;
	ktap_within(last / 16384.0, 20000, 0.1, "the total follows the rate");
	ktap_equal((uint32_t)read_msr(1, ENERGY), last - 0x100,
		   "energy wraps, and the total is exact");
}

static void test_definitions(void)
{
	sim("msr cpu1 %d counter 44 0 0xf000000000000fff", SPARE);
	sim("msr cpu1 %d raw 0xfffffffffff", SPARE);
	ktap_equal(read_msr(1, SPARE), 0xf0000fffffffffff, "a new counter has its width and junk");
	sim("msr cpu1 %d counter 44 1e9", SPARE);
	sleep(1);
	sim("msr cpu1 %d counter 44 0", SPARE);
	ktap_equal(read_msr(1, SPARE) + 1, sim("msr cpu1 %d total", SPARE), "it wraps at 44 bits");
	ktap_equal(sim("msr cpu1 %d reads", SPARE), 2, "its reads are counted");
	ktap_equal(sim("msr cpu0 %d reads", SPARE), 0, "and only where they ran");
	sim("msr all %d constant 42", SPARE);
	ktap_equal(read_msr(3, SPARE), 42, "a constant reads back");

	sim("set cpu2 temp.core 71");
	ktap_equal((read_msr(2, 0x1a2) >> 16 & 0xff) - (read_msr(2, 0x19c) >> 16 & 0x7f), 71,
		   "temperature");
}

static void test_faults(void)
{
	double start;

	sim("msr cpu2 %d fault", ENERGY);
	ktap_ok(read_msr(2, ENERGY) == FAULTED && read_msr(3, ENERGY) != FAULTED, "one CPU faults");
	sim("msr node1 %d zero", ENERGY);
	ktap_ok(!read_msr(2, ENERGY) && !read_msr(3, ENERGY) && read_msr(0, ENERGY),
		"one node reads 0");
	sim("msr all %d ok", ENERGY);
	ktap_ok(read_msr(2, ENERGY) > FAULTED, "and recovers");
	ktap_equal(read_msr(0, 0x64d), FAULTED, "a domain that the chip lacks faults");

	sim("delay msr 5000000");
	start = seconds();
	read_msr(0, ENERGY);
	ktap_within(seconds() - start, 0.005, 10, "a read can be slow");
	sim("delay msr 0");
}

static void test_box(void)
{
	const uint32_t select = CAS_READS | ENABLE;
	uint64_t low, before;

	sim("set all mem.read 0");
	write_at(CHANNEL_0 "/config", SELECT, &select, sizeof(select));
	sim("box node0 imc_0 raw 0 0x7fffffff0");
	before = sim("total node0 mem.read");
	sim("box node0 imc_0 carry 2");
	low = read_config(COUNTER);
	ktap_equal(read_config(COUNTER + 4) << 32 | low, 0x8fffffff0, "a carry tears a read");
	ktap_equal(sim("total node0 mem.read") - before, 16 * 64, "and enters the total");
	ktap_ok(sim("pci all reads") >= 2, "config reads are counted");

	sim("box node0 imc_0 raw 0 0xffffffffffff");
	sim("box node0 imc_0 event %d 1000", CAS_READS);
	sleep(1);
	ktap_ok(read_config(COUNTER) - 990 < 20 && !read_config(COUNTER + 4),
		"a counter wraps at 48 bits");

	sim("box node0 imc_0 phantom");
	ktap_equal(read_config(COUNTER), UINT32_MAX, "a phantom reads all ones");
	ktap_ok(access(CHANNEL_2, F_OK), "channel 2 is absent");
	sim("box node0 imc_2 present");
	ktap_ok(!access(CHANNEL_2, F_OK), "until it is added");
	write_at(CHANNEL_0 "/remove", 0, "1", 1);
	ktap_equal(sim("reset"), 1, "a reset reports that boxes came or went");
	ktap_ok(!access(CHANNEL_0, F_OK) && access(CHANNEL_2, F_OK), "and restores them");
	ktap_require(!system(". selftests/lib/sim.sh && sim_reload_uncore"));
}

static void test_core_counters(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_RAW,
		.size = sizeof(attr),
		.config = 0x11,
		.pinned = 1,
	};
	int fitted = 0;

	for (int i = 0; i < 5; i++) {
		const int fd = syscall(SYS_perf_event_open, &attr, -1, 1, -1, 0);
		uint64_t count;

		ktap_require(fd >= 0);
		fitted += read(fd, &count, sizeof(count)) > 0;
	}
	ktap_equal(fitted, 4, "a fifth pinned event is in the error state");
}

static void test_hotplug(void)
{
	write_at("/sys/devices/system/cpu/cpu2/online", 0, "0", 1);
	ktap_ok(read_msr(3, ENERGY) > FAULTED, "a node outlives its first CPU");
	write_at("/sys/devices/system/cpu/cpu2/online", 0, "1", 1);
	ktap_ok(!system("test $(grep -c aperfmperf /proc/cpuinfo) = 4"),
		"a CPU comes back with its features");
}

int main(void)
{
	test_energy();
	test_definitions();
	test_faults();
	test_box();
	test_core_counters();
	test_hotplug();
	return ktap_done();
}
