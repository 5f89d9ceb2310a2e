// SPDX-License-Identifier: BSD-3-Clause
/* Linked with the adapter, and run by papi-software.sh. */
#include <sde_lib.h>
#include <time.h>
#include <uncadapt.h>

#include "sets.h"

static uint32_t cells;

static uint32_t declare(const char *name, uint32_t kind)
{
	const uint32_t handle = uncadapt_counter_declare(name, NULL, kind, NULL);

	ktap_require(handle);
	return handle;
}

static void *count_cells(void *counted)
{
	const int set = START(OURS "sw:cells");

	uncadapt_counter_add(cells, 30);
	*(long long *)counted = stop_set(set).of[0];
	return NULL;
}

static void test_sum(void)
{
	long long counted, sum = 1000;
	int set;

	uncadapt_counter_add(cells, 7);
	set = START(OURS "sw:cells");
	uncadapt_counter_add(cells, 12);
	ktap_equal(read_set(set).of[0], 12, "a sum counts from PAPI_start");
	in_thread(count_cells, &counted);
	ktap_equal(counted, 30, "another thread counts from its own start");
	ktap_equal(read_set(set).of[0], 42, "which leaves ours alone, and adds to it");
	ktap_require(!PAPI_accum(set, &sum));
	uncadapt_counter_add(cells, 5);
	ktap_require(!PAPI_accum(set, &sum));
	ktap_equal(sum, 1047, "PAPI_accum counts everything once");
	uncadapt_counter_add(cells, 9);
	ktap_require(!PAPI_reset(set));
	uncadapt_counter_add(cells, (1LL << 60) + 1);
	ktap_equal(stop_set(set).of[0], (1LL << 60) + 1, "PAPI_reset restarts it, and it is exact");
}

static void test_levels(void)
{
	const uint32_t queue = declare("queue length", UNCADAPT_GAUGE);
	const uint32_t depth = declare("depth", UNCADAPT_HIGH_WATER);
	struct reading reading;
	int set;

	uncadapt_counter_set(queue, 4);
	uncadapt_counter_raise(depth, 50);
	set = START(OURS "sw:queue length", OURS "sw:depth");
	uncadapt_counter_set(queue, 6);
	uncadapt_counter_raise(depth, 20);
	reading = stop_set(set);
	ktap_equal(reading.of[0], 6, "a gauge is its value");
	ktap_equal(reading.of[1], 50, "so is a high-water mark");
}

static void test_timer(void)
{
	const uint32_t timer = declare("waiting", UNCADAPT_TIMER);
	const int set = START(OURS "sw:waiting");
	const long long before_ns = PAPI_get_real_nsec();
	const uint64_t start = uncadapt_timer_start();
	double ns, around_ns;

	nanosleep(&(struct timespec){ 0, 50000000 }, NULL);
	uncadapt_timer_stop(timer, start);
	around_ns = (double)(PAPI_get_real_nsec() - before_ns);
	ns = (double)stop_set(set).of[0];
	ktap_ok(ns > 49e6 && ns < around_ns * 1.02, "a timer is in nanoseconds");
}

static void test_late_and_unavailable(void)
{
	const int set = START(OURS "sw:late");
	uint32_t late;

	ktap_ok(read_set(set).of[0] < 0, "a counter that is not declared is negative");
	late = declare("late", UNCADAPT_SUM);
	uncadapt_counter_add(late, 3);
	ktap_equal(read_set(set).of[0], 3, "and counts once it is");
	uncadapt_counter_unavailable(late);
	ktap_ok(stop_set(set).of[0] < 0, "one that is unavailable is negative");
}

static void test_other_library(void)
{
	static long long theirs;
	struct reading reading;
	int set;

	papi_sde_register_counter(papi_sde_init("other"), "steps", PAPI_SDE_RO | PAPI_SDE_DELTA,
				  PAPI_SDE_long_long, &theirs);
	theirs = 100;
	set = START("sde:::other::steps", OURS "sw:cells");
	theirs += 8;
	uncadapt_counter_add(cells, 2);
	reading = stop_set(set);
	ktap_ok(reading.of[0] == 8 && reading.of[1] == 2, "another library's event shares a set");
}

static void test_longest_name(void)
{
	char name[sizeof(OURS "sw:") + 127] = OURS "sw:";
	char *const own = name + strlen(name);
	uint32_t counter;
	int set;

	memset(own, 'x', 127);
	counter = declare(own, UNCADAPT_SUM);
	set = START(name);
	uncadapt_counter_add(counter, 11);
	ktap_equal(stop_set(set).of[0], 11, "the longest name");
}

static void test_listing(void)
{
	int code = PAPI_NATIVE_MASK;
	PAPI_event_info_t info;

	ktap_require(
		!PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, PAPI_get_component_index("sde")) &&
		!PAPI_get_event_info(code, &info));
	ktap_ok(!strcmp(info.symbol, OURS "sw:cells") && strstr(info.long_descr, "[cells]"),
		"PAPI lists a counter, with its unit");
}

int main(void)
{
	cells = uncadapt_counter_declare("cells", "cells", UNCADAPT_SUM, NULL);
	begin_papi();
	test_listing();
	test_sum();
	test_levels();
	test_timer();
	test_late_and_unavailable();
	test_other_library();
	test_longest_name();
	return ktap_done();
}
