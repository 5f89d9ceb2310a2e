// SPDX-License-Identifier: BSD-3-Clause
/* The upe plugin's asynchronous metrics, under both hosts. */
// machines: haswell
// kernels: newest
#include "tracer-stamps.h"
#include "tracer-test.h"

/* As libpfm4 4.13 spells them out. */
#define PCU_TICKS "hswep_unc_pcu::UNC_P_CLOCKTICKS:e=0:i=0:t=0"
#define CAS_READS "hswep_unc_imc0::UNC_M_CAS_COUNT:RD:e=0:i=0:t=0"
#define RETIRED	  "hsw_ep::INST_RETIRED:ANY_P:e=0:i=0:c=0:t=0:intx=0:intxcp=0:u=1:k=1:mg=0:mh=1"

static void trace(enum tracer_kind kind, const char *list, uint64_t duration_ns)
{
	tracer_begin(kind, "upe", list);
	sleep_ns(duration_ns);
	tracer_end();
}

static double seconds_of(const struct traced *metric)
{
	return (double)(metric->points[metric->count - 1].time - metric->points->time) /
	       TICKS_PER_NS / S;
}

/* The middle point, which no start or stop has cut short. */
static double typical(const struct traced *metric)
{
	return metric->count ? value_of(metric, metric->points[metric->count / 2].value) : NAN;
}

/* Whether the points are @step_ns apart, but for the start and the stop. */
static bool is_spaced(const struct traced *metric, uint64_t step_ns)
{
	/* Under a floor, the first tick may have to wait. */
	for (uint64_t i = 3; i + 1 < metric->count; i++)
		if (!ktap_is_within((double)(metric->points[i].time - metric->points[i - 1].time),
				    (double)step_ns * TICKS_PER_NS, 5))
			return false;
	return metric->count > 4;
}

static void test_old_job_script(enum tracer_kind kind, const char *host, const char *list)
{
	const size_t descriptors = count_paths("/proc/self/fd/*");
	const struct traced *first = tracer.metrics, *second = first + 1;

	sim("set node1 freq.pcu 500e6");
	trace(kind, list, S);
	ktap_ok(has_metrics("Package: 0 Event: " PCU_TICKS "|Package: 1 Event: " PCU_TICKS "|") &&
			plugin_said(""),
		"%s: libpfm4's full name, for each package", host);
	ktap_ok(!tracer.is_synchronous && tracer.is_per_host && !first->is_real &&
			first->mode == (kind == SCOREP ? SCOREP_ACCUMULATED_START :
							 VT_ACCUMULATED | VT_LAST | VT_UNSIGNED),
		"%s: asynchronous integers that accumulate", host);
	ktap_ok(is_spaced(first, 100 * MS) && !first->points->value.integer,
		"%s: from 0, every 100 ms", host);
	ktap_ok(ktap_is_within(last_value(first) / seconds_of(first), 800e6, 0.1) &&
			ktap_is_within(last_value(second) / seconds_of(second), 500e6, 0.1),
		"%s: each package has its own count", host);
	ktap_ok(count_paths("/proc/self/task/*") == 1 &&
			count_paths("/proc/self/fd/*") == descriptors,
		"%s: no thread or descriptor is left", host);
}

static void test_old_names(void)
{
	trace(SCOREP, "INST_RETIRED:ANY_P,UNC_M_CAS_COUNT:RD", 0);
	ktap_ok(has_metrics("Package: 0 Event: " RETIRED "|Package: 1 Event: " RETIRED
			    "|Package: 0 Event: " CAS_READS "|Package: 1 Event: " CAS_READS "|"),
		"a name with no PMU gets the one that PAPI would choose");
}

static void test_manual(enum tracer_kind kind, const char *page, const char *variable)
{
	const char *manual = manual_page(page);
	bool is_listed = true;

	trace(kind, manual_setting(manual, variable), 200 * MS);
	for (int i = 0; i < tracer.count; i += 2)
		is_listed &= strstr(manual, tracer.metrics[i].name) && tracer.metrics[i].count;
	ktap_ok(tracer.count && is_listed && plugin_said(""), "the example in %s", page);
}

static void test_metrics(void)
{
	/* A package's frequency is weighted by the time that each CPU is busy. */
	sim("set cpu0 busy 90");
	sim("set cpu1 busy 10");
	sim("set cpu1 freq.busy 1e9");
	sim("set node1 power.package 70");
	setenv("SCOREP_TOTAL_MEMORY", "64M", 1);
	trace(SCOREP,
	      "power.package, energy.dram,mem.read,freq.busy,temp.package,aperf,uncore_imc_0/event=4,umask=3/,hswep_unc_imc[0,1]::UNC_M_CAS_COUNT:RD",
	      S);
	unsetenv("SCOREP_TOTAL_MEMORY");
	ktap_ok(plugin_said(""), "our own names are taken");
	ktap_within(typical(metric_of(1, "power.package")), 70, 1, "power");
	ktap_ok(!strcmp(metric_of(0, "power.package")->unit, "W") &&
			metric_of(0, "power.package")->mode == SCOREP_ABSOLUTE_LAST &&
			metric_of(0, "temp.package")->mode == SCOREP_ABSOLUTE_POINT,
		"a rate is of the interval before its stamp, and a level of that moment");
	ktap_within(last_value(metric_of(0, "energy.dram")),
		    20 * seconds_of(metric_of(0, "energy.dram")), 1, "energy accumulates");
	ktap_within(typical(metric_of(0, "mem.read")), 10e9, 1, "memory bandwidth");
	ktap_within(typical(metric_of(0, "temp.package")), 60, 0, "temperature");
	ktap_within(typical(metric_of(0, "freq.busy")), 2.8e9, 1, "a ratio is formed from sums");
	ktap_within(last_value(metric_of(0, "aperf")), 2.8e9 * seconds_of(metric_of(0, "aperf")), 1,
		    "a core's event is summed over the package");
	ktap_within(last_value(metric_of(1, "uncore_imc_0/event=4,umask=3/")),
		    last_value(metric_of(1, CAS_READS)), 0.1, "names with commas in them");
	sim("reset");
}

static void test_short_interval(void)
{
	const struct traced *metric = tracer.metrics;
	int in_step = 0;

	setenv("UPE_INTERVAL_US", "10", 1);
	trace(SCOREP, "msr:0x3f9", 5 * MS);
	/* The simulator's registers are slow, so the kernel skips some ticks. */
	for (uint64_t i = 1; i < metric->count; i++)
		in_step += llabs((int64_t)(metric->points[i].time - metric->points[i - 1].time) /
					 TICKS_PER_NS -
				 10000) < 2000;
	ktap_ok(in_step > 100, "UPE_INTERVAL_US=10 gives samples 10 us apart");
	unsetenv("UPE_INTERVAL_US");
}

/* The traffic starts late, changes, and stops early, so the simulator's total is the run's. */
static void run_with_traffic(void)
{
	sim("set all mem.read 0");
	sim("set all busy 0");
	tracer_begin(SCOREP, "upe", CAS_READS ",aperf,mem.read");
	for (int i = 1; i <= 4; i++) {
		sim("set all mem.read %de9", i);
		sim("set all busy %d", 20 * i);
		sleep_ns(250 * MS);
	}
	sim("set all mem.read 0");
	sim("set all busy 0");
	sleep_ns(10 * MS);
	tracer_end();
}

static double integral(const struct traced *rate)
{
	double sum = 0;

	for (uint64_t i = 1; i < rate->count; i++)
		sum += rate->points[i].value.real *
		       (double)(rate->points[i].time - rate->points[i - 1].time) / TICKS_PER_NS / S;
	return sum;
}

static void test_thinning(void)
{
	long double cas, aperf, bytes;
	const struct traced *reads = tracer.metrics;
	uint64_t end;

	sim("set all mem.read 0");
	sim("set all busy 0");
	cas = sim("box node0 imc_0 total 0x304");
	aperf = sim("msr node0 0xe8 total");
	bytes = sim("total node0 mem.read");
	setenv("UPE_INTERVAL_US", "1000", 1);
	setenv("UPE_BUF_SIZE", "2K", 1);
	run_with_traffic();
	ktap_ok(reads->count <= 128 && is_spaced(reads, 16 * MS) &&
			is_spaced(metric_of(1, "aperf"), 16 * MS) && seconds_of(reads) > 1,
		"a full buffer thins the whole run evenly");
	ktap_equal(last_value(reads), sim("box node0 imc_0 total 0x304") - cas, "no count is lost");
	ktap_equal(last_value(metric_of(0, "aperf")), sim("msr node0 0xe8 total") - aperf,
		   "nor of a sum over CPUs");
	ktap_within(integral(metric_of(0, "mem.read")), sim("total node0 mem.read") - bytes, 1,
		    "a thinned rate is the mean");
	ktap_ok(plugin_said("16000 us apart") && plugin_said("set UPE_BUF_SIZE=1M\n"),
		"the message has the setting that keeps all");

	setenv("UPE_BUF_SIZE", "1M", 1);
	run_with_traffic();
	ktap_ok(reads->count > 1000 && plugin_said(""), "which it does");
	unsetenv("UPE_BUF_SIZE");

	setenv("VT_BUFFER_SIZE", "100K", 1);
	tracer_begin(VAMPIRTRACE, "upe", "upe_msr#0x3f9");
	sleep_ns(500 * MS);
	end = tracer_clock();
	tracer_end();
	ktap_ok(is_spaced(reads, 2 * MS) && plugin_said("set VT_MAX_FLUSHES=0"),
		"samples are thinned to what the host can store");
	ktap_ok(reads->points[reads->count - 1].time >= end, "the last one is from the stop");
	unsetenv("VT_BUFFER_SIZE");
	unsetenv("UPE_INTERVAL_US");
	sim("reset");
}

static void test_wrap(void)
{
	setenv("UPE_INTERVAL_US", "60000000", 1);
	sim("set all power.package 2000");
	trace(SCOREP, "energy.package", 200 * S);
	ktap_within(last_value(tracer.metrics), 400e3, 0.1, "energy is right across a wrap");
	unsetenv("UPE_INTERVAL_US");
	sim("reset");
}

static void test_offline(void)
{
	const struct traced *aperf = tracer.metrics;

	tracer_begin(SCOREP, "upe", "aperf");
	sleep_ns(S);
	set_online(1, false);
	sleep_ns(S);
	set_online(1, true);
	sleep_ns(S);
	tracer_end();
	ktap_ok(aperf->count < 24 && seconds_of(aperf) > 3 &&
			ktap_is_within(last_value(aperf), 2 * 3e9, 10) &&
			plugin_said("cpu1 was offline"),
		"a package with a CPU missing has a gap, and then goes on");
}

static void test_bad_input(void)
{
	trace(SCOREP,
	      "power.pakage,hswep_unc_pcu::NO_SUCH,hswep_unc_qpi0::UNC_Q_TXR_BL_NCS_CREDIT_ACQUIRED,mem.read,cpu/event=1",
	      200 * MS);
	ktap_ok(has_metrics("Package: 0 Event: mem.read|Package: 1 Event: mem.read|") &&
			tracer.metrics->count,
		"bad events are left out, and the rest is measured");
	ktap_ok(plugin_said("power.pakage is left out") && plugin_said("power.dram,"),
		"the message lists the metrics");
	ktap_ok(plugin_said("hswep_unc_pcu::UNC_P_CLOCKTICKS"), "or the box's events");
	ktap_ok(plugin_said("VN0") && plugin_said("VN1"), "or the unit masks");
	ktap_ok(plugin_said("cpu/event=1 is left out: it lacks a closing /"), "an unfinished name");

	setenv("UPE_SEP", "+", 1);
	setenv("UPE_INTERVAL_US", "fast", 1);
	setenv("UPE_BUF_SIZE", "-1", 1);
	unsetenv("SCOREP_ENABLE_PROFILING");
	trace(SCOREP, "hswep_unc_imc0++UNC_M_CAS_COUNT+RD", 500 * MS);
	ktap_ok(is_spaced(metric_of(0, CAS_READS), 100 * MS), "UPE_SEP stands for a colon");
	ktap_ok(plugin_said("UPE_INTERVAL_US=fast is not") && plugin_said("UPE_BUF_SIZE=-1 is not"),
		"bad settings are named");
	ktap_ok(plugin_said("SCOREP_ENABLE_PROFILING=false"), "so is what Score-P needs");
	enable_tracing();
	unsetenv("UPE_SEP");
	unsetenv("UPE_INTERVAL_US");
	unsetenv("UPE_BUF_SIZE");

	trace(SCOREP,
	      "hswep_unc_imc[0-7]::UNC_M_CAS_COUNT:RD,hswep_unc_imc[0-7]::UNC_M_CAS_COUNT:WR", 0);
	ktap_ok(tracer.count == 8 && plugin_said("set SCOREP_TOTAL_MEMORY=32M"),
		"metrics that would make Score-P abort are left out");
}

static void test_fork(void)
{
	pid_t child;

	tracer_begin(SCOREP, "upe", "mem.read");
	child = fork();
	if (!child) {
		tracer_end();
		_exit(tracer.metrics->count != 0);
	}
	ktap_equal(reap(child), 0, "a forked child ends with no samples");
	sleep_ns(S);
	tracer_end();
	ktap_ok(tracer.metrics->count >= 10 && is_spaced(tracer.metrics, 100 * MS),
		"and its parent's go on");
}

static void test_grants(void)
{
	become(ALICE);
	trace(SCOREP, "mem.read", 0);
	ktap_ok(!tracer.count && plugin_said("policy load"),
		"with no grant, it says how to get one");
	become(ROOT);

	grant("job", "for user 2001 cpus 2-3\nprofile monitor\n");
	become(ALICE);
	setenv("UPE_INTERVAL_US", "10000", 1);
	trace(SCOREP, "mem.read,power.package", S);
	unsetenv("UPE_INTERVAL_US");
	become(ROOT);
	ktap_ok(has_metrics("Package: 1 Event: mem.read|Package: 1 Event: power.package|"),
		"a user gets the packages of the grant");
	ktap_ok(is_spaced(tracer.metrics, 10 * MS) && is_spaced(tracer.metrics + 1, 160 * MS) &&
			plugin_said("power.package is sampled every 160000 us"),
		"a floor slows down only its own event");
	drop("job");
}

static void test_stamps(void)
{
	const double error_ns = stamp_error_ns(4 * MS, 2 * S);

	ktap_ok(error_ns < 10 * US, "stamps are within 10 us of the host's clock: %.0f ns",
		error_ns);
}

int main(void)
{
	keep_libpfm();
	enable_tracing();
	test_old_job_script(SCOREP, "Score-P", "hswep_unc_pcu::UNC_P_CLOCKTICKS");
	test_old_job_script(VAMPIRTRACE, "VampirTrace", "upe_hswep_unc_pcu##UNC_P_CLOCKTICKS");
	test_old_names();
	test_manual(SCOREP, "scorep.md", "SCOREP_METRIC_UPE_PLUGIN");
	test_manual(VAMPIRTRACE, "vampirtrace.md", "VT_PLUGIN_CNTR_METRICS");
	test_metrics();
	test_short_interval();
	test_thinning();
	test_wrap();
	test_offline();
	test_bad_input();
	test_fork();
	test_grants();
	test_stamps();
	return ktap_done();
}
