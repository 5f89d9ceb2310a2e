// SPDX-License-Identifier: BSD-3-Clause
/*
 * Eight memory channels take turns on four counters, and give a labelled estimate at any period.
 * machines: zen2
 */
#include "session-test.h"

static void test_period(uint64_t period_ns, int periods)
{
	struct uncadapt_session *session = started("mem.total", NULL, period_ns);
	struct uncadapt_value value;
	int valid = 0, wrong = 0;

	sleep_ns(periods * period_ns);
	uncadapt_stop(session, &error);
	while (uncadapt_drain(session, &value, 1, &error) > 0) {
		if (!(value.flags & UNCADAPT_VALID) || value.interval_ns < period_ns / 2)
			continue;
		valid++;
		wrong += !ktap_is_within(value.value, 15e9, 5);
	}
	ktap_ok(valid > periods * 0.8 && !wrong, "steady at a period of %d ms",
		(int)(period_ns / MS));
	ktap_within(total_of(session, 0), 15e9, 1, "and right in total");
	uncadapt_close(session);
}

int main(void)
{
	struct uncadapt_session *session = started("mem.total,power.package", NULL, SECOND);

	ktap_ok(uncadapt_event(session, 0)->is_estimate && !uncadapt_event(session, 1)->is_estimate,
		"only the rotated event is an estimate");
	ktap_ok(uncadapt_notice(session, 0) && strstr(uncadapt_notice(session, 0), "estimate"),
		"and a notice says so");
	sleep_ns(SECOND);
	sim("set all mem.read 40e9");
	sleep_ns(SECOND);
	stop_and_drain(session);
	ktap_within(total_of(session, 0), 30e9, 5, "a change of rate within a period is seen");
	uncadapt_close(session);

	sim("set all mem.read 10e9");
	test_period(MS, 300);
	test_period(100 * MS, 10);
	return ktap_done();
}
