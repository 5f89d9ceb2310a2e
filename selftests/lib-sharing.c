// SPDX-License-Identifier: BSD-3-Clause
/*
 * Many programs count the same events on four counters, and a fifth event says who has them.
 * machines: haswell
 * kernels: newest
 */
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "session-test.h"

#define EVENTS	  "mem.read,mem.write,power.package"
#define PROCESSES 64
#define BOX(n)	  "uncore_imc_0/config=" #n "/"

static bool has_right_rates(const struct uncadapt_session *session)
{
	return ktap_is_within(total_of(session, 0), 20e9, 1) &&
	       ktap_is_within(total_of(session, 1), 10e9, 1) &&
	       ktap_is_within(total_of(session, 2), 200, 1);
}

/* Says that it runs by closing @ready, and measures until @done is closed. */
static void measure(int ready, int done)
{
	struct uncadapt_session *session = started(EVENTS, NULL, SECOND);
	char byte;

	close(ready);
	ktap_require(!read(done, &byte, 1));
	stop_and_drain(session);
	_exit(!has_right_rates(session));
}

static void test_crowd(void)
{
	struct uncadapt_session *daemon = started(EVENTS, NULL, 100 * MS);
	int ready[2], done[2], right = 0, status;
	char byte;

	ktap_require(!pipe(ready) && !pipe(done));
	for (int i = 0; i < PROCESSES; i++) {
		if (!fork()) {
			close(done[1]);
			measure(ready[1], done[0]);
		}
	}
	close(ready[1]);
	ktap_require(!read(ready[0], &byte, 1));
	sleep_ns(3 * SECOND);
	close(done[1]);
	while (wait(&status) > 0)
		right += !status;
	ktap_equal(right, PROCESSES, "each of %d processes gets the right rates", PROCESSES);

	stop_and_drain(daemon);
	ktap_ok(has_right_rates(daemon), "and so does the daemon beside them");
	uncadapt_close(daemon);
}

static void test_busy(void)
{
	char holder[64], byte;
	int ready[2];
	pid_t hog;

	ktap_require(!pipe(ready));
	hog = fork();
	if (!hog) {
		prctl(PR_SET_NAME, "hog");
		started(BOX(1) "," BOX(2) "," BOX(3), "node1", SECOND);
		close(ready[1]);
		pause();
	}
	close(ready[1]);
	ktap_require(!read(ready[0], &byte, 1));

	snprintf(holder, sizeof(holder), "held by process %d (hog)", hog);
	ktap_ok(!uncadapt_open_monitor("mem.read,mem.write", NULL, &error) &&
			!strncmp(error.message, "mem.write", 9) &&
			failed_with(UNCADAPT_ERR_BUSY, holder),
		"an event that does not fit is named, with who holds the counters");
	uncadapt_close(must_have(uncadapt_open_monitor("mem.read,mem.write", "node0", &error)));
	ktap_ok(!uncadapt_open_monitor(BOX(5) "," BOX(6) "," BOX(7) "," BOX(8) "," BOX(9), "node0",
				       &error) &&
			failed_with(UNCADAPT_ERR_BUSY, "this process, for 4 other events"),
		"or with the caller, who asked for too many");

	kill(hog, SIGKILL);
	wait(NULL);
	ktap_ok(uncadapt_open_monitor("mem.read,mem.write", NULL, &error),
		"a killed holder's counters are free again");
}

int main(void)
{
	test_crowd();
	test_busy();
	return ktap_done();
}
