// SPDX-License-Identifier: BSD-3-Clause
/*
 * The LDMS sampler takes syspapi's config line and file, and says what is wrong with bad ones.
 * machines: haswell
 * kernels: newest
 */
#include "ldms/harness.h"

static const struct {
	const char *text;
	const char *complaint;
} bad_files[] = {
	{ "", "saved:1: not JSON" },
	{ "{\"events\": [\"aperf\"", "unexpected end of data" },
	{ "{\n\"events\": [\"aperf\" \"mperf\"]}", "saved:2: not JSON" },
	{ "{\"events\": [\"aperf\"]} {}", "text after the end" },
	{ "[\"aperf\"]", "has no list of \"events\"" },
	{ "{\"events\": \"aperf\"}", "has no list of \"events\"" },
	{ "{\"events\": [\"aperf\", 2]}", "event 2 is not a name" },
	{ "{\"events\": []}", "no event is named" },
	{ "{\"events\": [\"aperf\"], \"schema\": 1}", "\"schema\" is not a name" },
};

static const struct {
	struct config_line line;
	const char *complaint;
} bad_lines[] = {
	{ {}, "no event is named" },
	{ { .events = "aperf", .cumulative = "yes" }, "write 0 or 1" },
	{ { .events = "mem.raed" }, "did you mean 'mem.read'" },
	{ { .cfg_file = "/tmp/absent.json" }, "No such file" },
	{ { .cfg_file = "/tmp" }, "Is a directory" },
	{ { .cfg_file = "/dev/zero" }, "larger than 1 MiB" },
};

static void test_syspapi(void)
{
	must_configure(
		saved("{\"schema\": \"file\", \"events\": [\"PAPI_TOT_INS\", \"PAPI_TOT_CYC\"]}"),
		.events = "mem.read", .cumulative = "0");
	ktap_ok(set_starts("PAPI_TOT_INS[4]count PAPI_TOT_CYC[4]count mem.read[2]B/s interval"),
		"the file's events come first");
	ktap_ok(!strcmp(sampler_schema(sampler), "file"), "it names the schema");
	sample_after(10, 0);
	ktap_within(value("PAPI_TOT_INS", 2), sim("get cpu2 instructions") * 10, 1, "instructions");
	ktap_within(value("PAPI_TOT_CYC", 2), sim("get cpu2 cycles") * 10, 1, "cycles");
	ktap_ok(is_as_expected(log_text, !*log_text), "nothing is logged");

	sim("box all cpu event 0x01c4 7e6");
	must_configure(.events = "PAPI_BR_CN,PAPI_BR_NTK,PAPI_LD_INS,PAPI_SR_INS,PAPI_L1_TCM");
	sample_after(1, 0);
	ktap_within(value("PAPI_BR_CN", 1), 7e6 * value("interval_seconds", 0), 3,
		    "more presets than counters take turns");
	ktap_ok(logged("warning: PAPI_BR_CN is an estimate"), "and the log says so");
}

static void test_untidy(void)
{
	must_configure(
		saved("\xef\xbb\xbf{\r\n\t\"Events\": [\r\n\r\n\t\t\" aperf \",\r\n\t\t\"mperf\",\r\n\t]\r\n}\r\n"),
		.events = ",APERF,");
	ktap_ok(set_starts("aperf[4]count mperf[4]count interval"), "an untidy file");
	ktap_ok(logged("warning: APERF is named twice"), "a name that is repeated");

	must_configure(saved("{\"events\": [\"hbm.read\", \"=mem.read\\n\\\"\", \"mem.read\"]}"));
	sample_after(2, 0);
	ktap_ok(set_starts("hbm.read[4]count _mem.read__[4]count mem.read[2]B/s interval"),
		"bad events keep their places, under names that a CSV header can hold");
	ktap_ok(isnan(value("hbm.read", 0)) && logged("error: hbm.read will be NaN: "),
		"they are NaN, and the log says why");
	ktap_within(value("mem.read", 0), 10e9, 1, "the good one is counted");
}

static void test_refusals(void)
{
	char names[2 * (MAX_EVENTS + 1) + 1] = "";

	for (size_t i = 0; i < sizeof(bad_files) / sizeof(*bad_files); i++)
		ktap_ok(!configure(saved(bad_files[i].text)) && logged(bad_files[i].complaint),
			"bad file %zu: %s", i + 1, bad_files[i].complaint);
	for (size_t i = 0; i < sizeof(bad_lines) / sizeof(*bad_lines); i++)
		ktap_ok(!configure_line(&bad_lines[i].line) && logged(bad_lines[i].complaint),
			"bad line %zu: %s", i + 1, bad_lines[i].complaint);
	for (size_t i = 0; i < sizeof(names) - 1; i++)
		names[i] = "a,"[i % 2];
	ktap_ok(!configure(.events = names) && logged("more than 1024 events"), "too many");
}

int main(void)
{
	test_syspapi();
	test_untidy();
	test_refusals();
	return ktap_done();
}
