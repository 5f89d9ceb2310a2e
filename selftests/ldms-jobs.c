// SPDX-License-Identifier: BSD-3-Clause
/*
 * The LDMS sampler's totals are of the whole job, or else NaN.
 * machines: haswell
 * kernels: newest
 */
#include "ldms/harness.h"

static void test_totals(void)
{
	must_configure(.events = "power.package,mem.read,l3.miss,aperf,freq.busy,temp.package");
	ktap_ok(!strcmp(field("job_total.power.package")->unit, "J") &&
			!strcmp(field("job_total.mem.read")->unit, "B") &&
			!strcmp(field("job_total.l3.miss")->unit, "count") &&
			!strcmp(field("job_mean.freq.busy")->unit, "Hz"),
		"units of totals");
	sample_after(1, 0);
	ktap_ok(!*field("job_total_id")->id && isnan(value("job_total.mem.read", 0)),
		"no totals before the first job");
	sample_after(10, 41);
	sim("set all power.package 200");
	sim("set all temp.package 80");
	sample_after(30, 41);
	sample_after(10, 0);
	ktap_equal(*field("job_total_id")->id, 41, "the totals outlast their job");
	ktap_within(value("job_total_seconds", 0), 40, 1, "its time");
	ktap_within(value("job_total.power.package", 0), 2 * (1000 + 6000), 1, "its energy");
	ktap_within(value("job_total.mem.read", 0), 2 * 40 * 10e9, 1, "its bytes");
	ktap_within(value("job_total.aperf", 0), 40 * 4 * sim("get cpu0 aperf"), 1, "its counts");
	ktap_within(value("job_mean.freq.busy", 0), 3e9, 1, "the mean of a ratio");
	ktap_within(value("job_mean.temp.package", 0), 75, 1, "the mean of a level");

	sample_after(10, 41);
	ktap_within(value("job_total.mem.read", 0), 2 * 60 * 10e9, 1, "a next step adds to them");
	sample_after(10, 42);
	ktap_within(value("job_total.power.package", 0), 2 * 2000, 1, "the next job starts from 0");
	ktap_within(value("job_mean.temp.package", 0), 80, 1, "and so do its means");
	ktap_ok(is_as_expected(log_text, !*log_text), "nothing is logged");
}

static bool has_no_totals(const char *reason)
{
	return isnan(value("job_total.mem.read", 0)) && isnan(value("job_total_seconds", 0)) &&
	       logged(reason);
}

static void test_parts_of_jobs(void)
{
	must_configure(.events = "mem.read");
	sample_after(1, 1);
	sample_after(10, 1);
	ktap_ok(has_no_totals("job 1 has no totals: its start"), "a job older than the sampler");
	sample_after(10, 2);
	sample_after(10, 1);
	ktap_ok(has_no_totals("job 1 has no totals: another job"), "a job that shares the host");
	sample_after(60, 3);
	ktap_ok(has_no_totals("job 3 has no totals: its start"), "a job begun while stopped");

	set_online(3, false);
	sample_after(10, 4);
	sample_after(10, 4);
	ktap_within(value("job_total.mem.read", 0), 2 * 10e9 * value("job_total_seconds", 0), 1,
		    "a job whose prolog took a CPU offline has totals");
	set_online(3, true);
	sample_after(10, 4);
	sample_after(10, 4);
	ktap_ok(has_no_totals("job 4 has no totals: counting was"), "a change in its middle");
}

static void test_faults(void)
{
	sim("set all power.package 100");
	must_configure(.events = "energy.package");
	sample_after(10, 0);
	sample_after(10, 5);
	sim("msr node0 0x611 fault");
	sample_after(10, 5);
	ktap_ok(isnan(value("job_total.energy.package", 0)), "no total without one package");
	sim("msr node0 0x611 ok");
	sample_after(10, 5);
	ktap_within(value("job_total.energy.package", 0), 30 * 2 * 100, 1,
		    "and a whole one when that can be read again");
}

int main(void)
{
	test_totals();
	test_parts_of_jobs();
	test_faults();
	sampler_close(sampler);
	return ktap_done();
}
