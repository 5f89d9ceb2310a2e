// SPDX-License-Identifier: BSD-3-Clause
/* The pcstates plugin, and the upe plugin when it is synchronous, under both hosts. */
// machines: haswell
// kernels: newest
#include <pthread.h>

#include "tracer-test.h"

#define APERF_NAME "aperf (actual frequency)"
#define MPERF_NAME "mperf (constant frequency)"

#define SPAN_NS (200 * MS)

/* How fast each metric grows in this thread. NaN if a reading is missing. */
struct rates {
	double of[MAX_TRACED];
};

static struct rates measure(struct location *location, void (*meanwhile)(void))
{
	struct location before;
	struct rates rates;
	uint64_t start_ns;

	tracer_read(location);
	before = *location;
	start_ns = now_ns();
	meanwhile();
	tracer_read(location);
	for (int i = 0; i < tracer.count; i++)
		rates.of[i] = before.is_new[i] && location->is_new[i] ?
				      (value_of(&tracer.metrics[i], location->values[i]) -
				       value_of(&tracer.metrics[i], before.values[i])) *
					      S / (double)(now_ns() - start_ns) :
				      NAN;
	return rates;
}

static void stay(void)
{
	sleep_ns(SPAN_NS);
}

static void move_about(void)
{
	for (int cpu = 3; cpu >= 0; cpu--) {
		pin(cpu);
		tracer_read(&tracer.first);
		sleep_ns(SPAN_NS);
	}
}

static void expect_names(const char *list, const char *names)
{
	tracer_begin(SCOREP, "pcstates", list);
	tracer_end();
	ktap_ok(has_metrics(names) && plugin_said(""), "the metrics of '%s'", list);
}

static void test_names(void)
{
	expect_names("aperf:C6:C7", APERF_NAME "|C6|C7|");
	expect_names("mperf,PC3, pc6:PC7,mperf", MPERF_NAME "|PC3|PC6|PC7|");
	expect_names(manual_setting(manual_page("scorep.md"), "SCOREP_METRIC_PCSTATES_PLUGIN"),
		     APERF_NAME "|" MPERF_NAME "|C6|");
	expect_names("C*", "C3|C6|C7|");
	expect_names("PC*", "PC2|PC3|PC6|PC7|");
	expect_names("*", APERF_NAME "|" MPERF_NAME "|C3|C6|C7|PC2|PC3|PC6|PC7|");
	ktap_ok(!strcmp(tracer.metrics[0].unit, "actual cycles") &&
			!strcmp(tracer.metrics[1].unit, "reference cycles") &&
			!strcmp(tracer.metrics[2].unit, "cycles"),
		"their units");
	ktap_ok(tracer.is_synchronous && !tracer.is_per_host && !tracer.metrics->is_real &&
			tracer.metrics->mode == SCOREP_ACCUMULATED_START,
		"they are each thread's integers, and accumulate");
	tracer_begin(VAMPIRTRACE, "pcstates", "pcstates_*");
	tracer_end();
	ktap_ok(has_metrics(APERF_NAME "|" MPERF_NAME "|C3|C6|C7|PC2|PC3|PC6|PC7|"),
		"VampirTrace: the metrics of 'pcstates_*'");

	sim("msr all 0x3fe fault");
	expect_names("C*", "C3|C6|");
	tracer_begin(SCOREP, "pcstates", "C9:C7:C6");
	tracer_end();
	ktap_ok(has_metrics("C6|") && plugin_said("C9 is left out") &&
			plugin_said("C7 is left out") && plugin_said("aperf,mperf,C3,C6,PC2,"),
		"a bad name is left out, with the choices");
	sim("msr all 0x3fe ok");

	/* Only the first rank complains. */
	setenv("OMPI_COMM_WORLD_LOCAL_RANK", "1", 1);
	expect_names("C9:C6", "C6|");
	unsetenv("OMPI_COMM_WORLD_LOCAL_RANK");
}

static void test_values(enum tracer_kind kind, const char *host, const char *list)
{
	const size_t descriptors = count_paths("/proc/self/fd/*");
	struct rates rates;

	pin(2);
	tracer_begin(kind, "pcstates", list);
	rates = measure(&tracer.first, stay);
	ktap_ok(ktap_is_within(rates.of[0], 1.5e9, 1) && ktap_is_within(rates.of[1], 0.3e9, 1) &&
			ktap_is_within(rates.of[2], 0.1e9, 1),
		"%s: the values are those of the thread's CPU and package", host);
	rates = measure(&tracer.first, move_about);
	ktap_within(rates.of[0], 1.25e9, 1, "%s: a thread that moves gets each CPU's for its stay",
		    host);
	tracer_end();
	ktap_ok(plugin_said("") && count_paths("/proc/self/fd/*") == descriptors,
		"%s: no descriptor is left", host);
}

static void *run_thread(void *argument)
{
	double *cpu_then_rate = argument;
	struct location location = {};

	pin((int)*cpu_then_rate);
	tracer_add_thread(&location);
	*cpu_then_rate = measure(&location, stay).of[0];
	return NULL;
}

static void test_threads(void)
{
	double results[] = { 1, 3, 3 };
	pthread_t threads[COUNT(results)];

	tracer_begin(SCOREP, "pcstates", "aperf,C6");
	for (size_t i = 0; i < COUNT(results); i++)
		ktap_require(!pthread_create(&threads[i], NULL, run_thread, &results[i]));
	for (size_t i = 0; i < COUNT(results); i++)
		pthread_join(threads[i], NULL);
	tracer_end();
	ktap_ok(ktap_is_within(results[0], 1e9, 2) && ktap_is_within(results[1], 2e9, 2) &&
			ktap_is_within(results[2], 2e9, 2),
		"each thread has its own values");
}

static void test_faults(void)
{
	const struct location *location = &tracer.first;
	uint64_t before;

	pin(1);
	tracer_begin(SCOREP, "pcstates", "aperf,C6");
	measure(&tracer.first, stay);
	before = location->values[1].integer;
	sim("msr cpu1 0x3fd fault");
	tracer_read(&tracer.first);
	ktap_ok(location->is_new[0] && !location->is_new[1] &&
			location->values[1].integer == before,
		"a register that faults has no new value");
	sim("msr cpu1 0x3fd ok");
	ktap_within(measure(&tracer.first, stay).of[0], 1e9, 1, "the others go on");
	ktap_within(measure(&tracer.first, stay).of[1], 0.3e9, 1, "and it comes back");
	ktap_within(location->values[1].integer, 3.0 * before, 2, "with its total");

	pin(0);
	set_online(1, false);
	set_online(1, true);
	pin(1);
	measure(&tracer.first, stay);
	ktap_within(measure(&tracer.first, stay).of[0], 1e9, 1,
		    "values go on after a CPU was offline");
	tracer_end();
}

static void test_grant(void)
{
	grant("job", "for user 2001 cpus 2-3\nprofile monitor\n");
	become(ALICE);
	pin(0);
	tracer_begin(SCOREP, "pcstates", "aperf");
	tracer_read(&tracer.first);
	ktap_ok(tracer.count == 1 && !tracer.first.is_new[0],
		"there is no value outside the grant");
	pin(3);
	tracer_read(&tracer.first);
	ktap_within(measure(&tracer.first, stay).of[0], 2e9, 1, "but inside it");
	become(ROOT);
	drop("job");
	tracer_read(&tracer.first);
	tracer_end();
	ktap_ok(!tracer.first.is_new[0] && plugin_said("withdrawn"), "nor once it is withdrawn");
}

static void test_upe(void)
{
	const struct location *location = &tracer.first;
	struct rates rates;

	sim("set node1 power.package 70");
	setenv("UPE_MODE", "sync", 1);
	pin(2);
	tracer_begin(SCOREP, "upe", "hswep_unc_pcu::UNC_P_CLOCKTICKS,power.package,energy.package");
	ktap_ok(tracer.is_synchronous && !tracer.is_per_host && tracer.count == 6,
		"UPE_MODE=sync gives each thread the metrics");
	stay();
	rates = measure(&tracer.first, stay);
	ktap_within(rates.of[1], 800e6, 1, "a box's count");
	ktap_within(location->values[3].real, 70, 1, "power since the last reading");
	ktap_within(rates.of[5], 70, 1, "energy");
	ktap_ok(!location->is_new[0] && !location->is_new[2], "the other package has no value");
	tracer_read(&tracer.first);
	ktap_ok(location->is_new[1] && !location->is_new[3], "nor has power, a moment later");
	tracer_end();

	tracer_begin(VAMPIRTRACE, "upe", "upe_power.package");
	measure(&tracer.first, stay);
	tracer_end();
	ktap_ok(isnan(location->values[0].real) && ktap_is_within(location->values[1].real, 70, 1),
		"VampirTrace gets NaN for no value");
}

int main(void)
{
	/* Totals that are far apart, so that a jump between them would show. */
	for (int cpu = 0; cpu < 4; cpu++)
		sim("set cpu%d freq.busy %de9", cpu, cpu + 1);
	sleep_ns(5 * S);

	test_names();
	test_values(SCOREP, "Score-P", "aperf:C6:PC6");
	test_values(VAMPIRTRACE, "VampirTrace", "pcstates_aperf:pcstates_C6:pcstates_PC6");
	test_threads();
	test_faults();
	test_grant();
	keep_libpfm();
	test_upe();
	return ktap_done();
}
