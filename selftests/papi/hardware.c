// SPDX-License-Identifier: BSD-3-Clause
/* Knows only PAPI. papi-hardware.sh runs it with the adapter preloaded. */
#include <sde_lib.h>
#include <sys/wait.h>

#include "sets.h"
#include "sim.h"

#define READS OURS "mem.read:node0"

/* Returns the bytes, which then stand still. */
static double read_memory(void)
{
	const long double before = sim("total node0 mem.read");

	sim("set node0 mem.read 8e9");
	usleep(200000);
	sim("set node0 mem.read 0");
	return (double)(sim("total node0 mem.read") - before);
}

static void *count_reads(void *bytes)
{
	const int set = START(READS);

	*(double *)bytes = read_memory();
	ktap_within(stop_set(set).of[0], *(double *)bytes, 0.01,
		    "another thread has its own start");
	return NULL;
}

static void test_origins(void)
{
	double bytes, in_other;
	long long sum = 0;
	int set;

	read_memory();
	set = START(READS, OURS "hswep_unc_imc::UNC_M_CAS_COUNT:RD:node0",
		    OURS "uncore_imc/cas_count_read/:node0");
	bytes = read_memory();
	ktap_within(read_set(set).of[0], bytes, 0.01, "bytes count from PAPI_start");
	ktap_within(read_set(set).of[1], bytes / 64, 0.01, "so does an event by libpfm4's name");
	ktap_within(read_set(set).of[2], bytes, 0.01, "and one that perf gives in MiB");
	in_thread(count_reads, &in_other);
	ktap_within(stop_set(set).of[0], bytes + in_other, 0.01, "which leaves ours alone");

	set = START(READS);
	read_memory();
	ktap_require(!PAPI_reset(set));
	bytes = read_memory();
	ktap_require(!PAPI_accum(set, &sum));
	bytes += read_memory();
	ktap_require(!PAPI_accum(set, &sum));
	ktap_within(sum, bytes, 0.01, "PAPI_reset and PAPI_accum");
	stop_set(set);
}

static void test_short_regions(void)
{
	long double joules;
	long long sum = 0;
	int set;

	sim("set node0 power.package 0");
	set = START(OURS "power.package:node0");
	usleep(10000);
	joules = sim("total node0 power.package");
	sim("set node0 power.package 100");
	for (int i = 0; i < 100; i++) {
		usleep(900);
		ktap_require(!PAPI_accum(set, &sum));
	}
	sim("set node0 power.package 0");
	usleep(10000);
	sum += stop_set(set).of[0];
	joules = sim("total node0 power.package") - joules;
	ktap_within(sum, joules * 1e6, 3, "energy adds up over regions of 1 ms");
}

static void test_wraps(void)
{
	const int set = START(OURS "energy.package:node1");

	/* The counter wraps at 262 kJ. */
	sim("set node1 power.package 10000");
	sleep(60);
	ktap_within(stop_set(set).of[0], 600e9, 1, "energy is right across wraps, with no reads");
}

static void test_fault(void)
{
	const int set = START(OURS "temp.package:node0", READS);
	const double bytes = read_memory();
	struct reading first, second;

	sim("msr node0 0x1b1 fault");
	first = read_set(set);
	second = read_set(set);
	ktap_ok(first.of[0] < 0 && second.of[0] < first.of[0],
		"what cannot be read is negative, and so is a difference of two");
	ktap_within(second.of[1], bytes, 0.01, "the set's other events go on");
	sim("msr node0 0x1b1 ok");
	ktap_equal(stop_set(set).of[0], 60000000, "and it comes back");
}

static void set_second_package(bool is_online)
{
	char command[128];

	snprintf(command, sizeof(command),
		 "echo %d | tee /sys/devices/system/cpu/cpu[23]/online >/dev/null", is_online);
	ktap_require(!system(command));
}

static void test_gap(void)
{
	const int set = START(OURS "mem.write");

	usleep(100000);
	set_second_package(false);
	ktap_ok(read_set(set).of[0] < 0, "a sum that lacks a package is negative");
	set_second_package(true);
	ktap_ok(read_set(set).of[0] < 0, "and stays so, since counts were missed");
	ktap_require(!PAPI_reset(set));
	sleep(1);
	ktap_within(stop_set(set).of[0], 10e9, 6, "until the next reset");
}

static void test_fork(void)
{
	const int set = START(READS);
	const double bytes = read_memory();
	const pid_t child = fork();

	if (!child) {
		stop_set(set);
		PAPI_shutdown();
		exit(0);
	}
	ktap_require(waitpid(child, NULL, 0) == child);
	ktap_within(stop_set(set).of[0], bytes, 0.01, "a child's exit leaves the counts alone");
}

static void test_other_library(void)
{
	static long long steps = 100;
	struct reading reading;
	double bytes;
	int set;

	papi_sde_register_counter(papi_sde_init("other"), "steps", PAPI_SDE_RO | PAPI_SDE_DELTA,
				  PAPI_SDE_long_long, &steps);
	set = START("sde:::other::steps", READS);
	steps += 8;
	bytes = read_memory();
	reading = stop_set(set);
	ktap_equal(reading.of[0], 8, "another library's event is left alone");
	ktap_within(reading.of[1], bytes, 0.01, "and shares a set with ours");
}

static void test_second_init(void)
{
	double bytes;
	int set;

	PAPI_shutdown();
	begin_papi();
	set = START(READS, OURS "UNC_M_CAS_COUNT:RD:node0");
	bytes = read_memory();
	ktap_within(read_set(set).of[0], bytes, 0.01, "after PAPI_shutdown, it starts again");
	ktap_within(stop_set(set).of[1], bytes / 64, 0.01, "and libpfm4 still knows names");
}

int main(void)
{
	begin_papi();
	test_origins();
	test_short_regions();
	test_wraps();
	test_fault();
	test_fork();
	test_other_library();
	test_second_init();
	test_gap();
	return ktap_done();
}
