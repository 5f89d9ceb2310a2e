// SPDX-License-Identifier: BSD-3-Clause
/*
 * The LDMS sampler's metric set has the values that were set, and NaN where it could read none.
 * machines: haswell knl
 * kernels: newest
 */
#include <sched.h>

#include "ldms/harness.h"

#define USER	    2001
#define FOUR_EVENTS "imc/event=1/,imc/event=2/,imc/event=5/,imc/event=6/"

static void test_arrays(void)
{
	cpu_set_t first = { { 1 } }, all;

	sim("set node1 mem.read 3e9");
	sim("set cpu3 freq.busy 2e9");
	ktap_require(!sched_getaffinity(0, sizeof(all), &all) &&
		     !sched_setaffinity(0, sizeof(first), &first));
	must_configure(.events = "mem.read,freq.busy,temp.package,cpu/event=0xc0,umask=0/");
	ktap_require(!sched_setaffinity(0, sizeof(all), &all));
	ktap_ok(set_starts(
			"mem.read[2]B/s freq.busy[4]Hz temp.package[2]degC cpu/event=0xc0_umask=0/[4]count interval_seconds[]s"),
		"arrays over packages and CPUs, with no comma in a name");
	ktap_ok(isnan(value("mem.read", 0)), "NaN before the first sample");
	sample_after(2, 0);
	ktap_within(value("mem.read", 0), 10e9, 1, "the first package's bandwidth");
	ktap_within(value("mem.read", 1), 3e9, 1, "the second's");
	ktap_within(value("freq.busy", 3), 2e9, 1, "a CPU that the daemon may not run on");
	ktap_within(value("temp.package", 1), 60, 0, "a level");
	sim("set node1 mem.read 5e9");
	sample_after(3, 0);
	ktap_within(value("mem.read", 1), 5e9, 1, "a rate is of the last interval");
	ktap_within(value("cpu/event=0xc0_umask=0/", 0),
		    sim("get cpu0 instructions") * value("interval_seconds", 0), 1,
		    "and so is a count");
	ktap_ok(is_as_expected(log_text, !*log_text), "nothing is logged");

	sim("msr all 0x1a0 constant 0x4000000000000001");
	must_configure(.events = "msr:0x1a0,msr:0x1a0:3:0,INST_RETIRED:ANY_P:cpu=2");
	sample_after(2, 0);
	ktap_ok(isnan(value("msr:0x1a0", 0)) && value("msr:0x1a0:3:0", 0) == 1,
		"a register that a double would round is NaN, and its field is not");
	ktap_ok(isnan(value("INST_RETIRED:ANY_P:cpu=2", 0)) &&
			value("INST_RETIRED:ANY_P:cpu=2", 2) > 0,
		"a chosen CPU keeps its index");
}

static void test_cumulative(void)
{
	must_configure(.events = "energy.package,power.package", .cumulative = "1");
	sample_after(10, 0);
	sample_after(10, 0);
	ktap_within(value("energy.package", 0), 2000, 1, "cumulative=1 adds up an amount");
	ktap_within(value("power.package", 0), 100, 1, "and leaves a rate alone");
	sim("msr node0 0x611 fault");
	sample_after(10, 0);
	ktap_ok(isnan(value("energy.package", 0)) && isnan(value("power.package", 0)),
		"a register that faults is NaN");
	ktap_within(value("energy.package", 1), 3000, 1, "on its own package only");
	sim("msr node0 0x611 ok");
	sample_after(10, 0);
	ktap_within(value("energy.package", 0), 4000, 1, "its count is whole afterwards");
}

static void test_too_few_counters(void)
{
	struct uncadapt_session *holder;

	ktap_ok(!configure(.events = "mem.read," FOUR_EVENTS) && logged("no free counter"),
		"more events than counters are refused");
	holder = must_have(uncadapt_open_monitor(FOUR_EVENTS, NULL, &error));
	ktap_ok(!configure(.events = "mem.read,aperf") && logged("no free counter"),
		"and so is a set that would differ from the other hosts' while a counter is busy");
	uncadapt_close(holder);
}

static void test_hotplug(void)
{
	const double rate = sim("get cpu0 aperf");

	set_online(3, false);
	must_configure(.events = "aperf," FOUR_EVENTS, .cumulative = "1");
	sample_after(10, 0);
	ktap_ok(isnan(value("aperf", 3)), "an offline CPU is NaN");
	set_online(3, true);
	sample_after(10, 0);
	sample_after(10, 0);
	ktap_within(value("aperf", 3), sim("get cpu3 aperf") * 10, 2, "and counts once it is back");
	ktap_within(value("aperf", 0), rate * 30, 3, "the others' counts go on");

	set_online(3, false);
	set_online(3, true);
	sample_after(10, 0);
	ktap_ok(isnan(value("aperf", 3)), "a CPU that left between two samples is NaN");
	sample_after(10, 0);
	ktap_within(value("aperf", 3), sim("get cpu3 aperf") * 20, 2, "and then counts on");
}

static void sample_as_user(void)
{
	ktap_require(!seteuid(USER));
	sample_after(2, 0);
	ktap_require(!seteuid(0));
}

static void grant_monitor(void)
{
	struct uncadapt_policy *policy =
		must_have(uncadapt_policy_new("ldms", "2001", NULL, NULL, &error));

	ktap_require(!uncadapt_policy_add(policy, "monitor", &error) &&
		     !uncadapt_policy_load(policy, &error));
	uncadapt_policy_free(policy);
}

static void test_grant(void)
{
	size_t log_length;

	ktap_require(!seteuid(USER));
	ktap_ok(!configure(.events = "mem.read") && logged("policy"), "no grant, no sampler");
	ktap_require(!seteuid(0));
	grant_monitor();
	ktap_require(!seteuid(USER));
	must_configure(.events = "mem.read");
	sample_as_user();
	ktap_within(value("mem.read", 0), 10e9, 10, "a daemon needs only a grant");

	ktap_require(!uncadapt_policy_drop("ldms", &error));
	sample_as_user();
	ktap_ok(isnan(value("mem.read", 0)) && logged("withdrawn"), "NaN once that is withdrawn");
	log_length = strlen(log_text);
	sample_as_user();
	ktap_equal(strlen(log_text), log_length, "which is not logged for each sample");
	grant_monitor();
	sample_as_user();
	sample_as_user();
	ktap_within(value("mem.read", 0), 10e9, 10, "values return with the grant");
}

static void test_knights_landing(void)
{
	must_configure(.events = "mem.total,hbm.*,knl_unc_edc_eclk[0-7]::UNC_E_RPQ_INSERTS");
	sample_after(2, 0);
	ktap_within(value("mem.total", 0), 15e9, 1, "DDR");
	ktap_within(value("hbm.read", 0), 80e9, 1, "MCDRAM reads");
	ktap_within(value("hbm.write", 0), 40e9, 1, "MCDRAM writes");
	ktap_ok(value("knl_unc_edc_eclk7::UNC_E_RPQ_INSERTS", 0) > 0, "a range has each box");
}

int main(void)
{
	if (strcmp(getenv("UNCADAPT_MACHINE") ?: "", "knl")) {
		test_arrays();
		test_cumulative();
		test_too_few_counters();
		test_hotplug();
		test_grant();
	} else {
		test_knights_landing();
	}
	sampler_close(sampler);
	return ktap_done();
}
