// SPDX-License-Identifier: BSD-3-Clause
/*
 * The library leaves the program that it is part of as it found it, and explains its failures.
 * machines: haswell
 * kernels: newest
 */
#include <dirent.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "session-test.h"

static int entries_of(const char *path)
{
	DIR *directory = opendir(path);
	int count = -2;

	while (readdir(directory))
		count++;
	closedir(directory);
	return count;
}

struct surroundings {
	cpu_set_t affinity;
	sigset_t mask;
	sighandler_t handlers[NSIG];
};

static void look_around(struct surroundings *found)
{
	memset(found, 0, sizeof(*found));
	sched_getaffinity(0, sizeof(found->affinity), &found->affinity);
	sigprocmask(SIG_BLOCK, NULL, &found->mask);
	for (int number = 1; number < NSIG; number++) {
		struct sigaction action = {};

		sigaction(number, NULL, &action);
		found->handlers[number] = action.sa_handler;
	}
}

static void test_surroundings(void)
{
	const int output = memfd_create("output", 0), out = dup(1), err = dup(2);
	struct surroundings before, during;
	struct uncadapt_session *session;
	int descriptors, threads, nodes;
	cpu_set_t one = {};
	double watts;

	CPU_SET(3, &one);
	ktap_require(!sched_setaffinity(0, sizeof(one), &one));
	look_around(&before);
	descriptors = entries_of("/proc/self/fd");
	dup2(output, 1);
	dup2(output, 2);

	uncadapt_close(uncadapt_open("power.package,power.psys", NULL, MS, NULL, NULL));
	uncadapt_table_free(uncadapt_list(NULL, NULL));
	session = started("power.package,mem.read,freq.busy", NULL, 10 * MS);
	sleep_ns(SECOND);
	threads = entries_of("/proc/self/task");
	look_around(&during);
	stop_and_drain(session);
	watts = total_of(session, 0);
	nodes = uncadapt_event(session, 0)->series_count;
	uncadapt_close(session);

	fflush(NULL);
	dup2(out, 1);
	dup2(err, 2);
	ktap_equal(lseek(output, 0, SEEK_END), 0, "nothing is printed");
	ktap_equal(threads, 1, "no thread is started");
	ktap_ok(!memcmp(&before, &during, sizeof(before)), "affinity and signals are unchanged");
	ktap_equal(entries_of("/proc/self/fd"), descriptors,
		   "no descriptor is left, even after a failure");
	ktap_ok(nodes == 2 && ktap_is_within(watts, 200, 1), "one CPU can read every package");
}

static int status_of_child(void (*body)(void *), void *argument)
{
	int status = -1;

	if (!fork()) {
		body(argument);
		syscall(SYS_exit, 0);
	}
	wait(&status);
	return status;
}

static void close_session(void *session)
{
	uncadapt_close(session);
}

static void copy_without_calls(void *snapshot)
{
	if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT))
		_exit(1);
	uncadapt_snapshot_latest(snapshot);
}

static void test_snapshots(void)
{
	struct uncadapt_session *fast = started("mem.read", "node0", MS);
	struct uncadapt_session *slow = started("mem.read", "node0", SECOND);
	struct uncadapt_snapshot *first = must_have(uncadapt_snapshot_new(fast, &error));
	struct uncadapt_snapshot *second = must_have(uncadapt_snapshot_new(fast, &error));
	struct uncadapt_value value;
	uint64_t before;

	uncadapt_series_between(first, second, 0, &value);
	ktap_ok(!value.flags && isnan(value.value), "a snapshot that was never taken is invalid");
	ktap_equal(status_of_child(copy_without_calls, first), 0,
		   "the latest values need no system call");
	ktap_equal(status_of_child(close_session, fast), 0, "a forked child may close a session");
	uncadapt_close(slow);

	uncadapt_snapshot_latest(first);
	sleep_ns(3 * SECOND);
	uncadapt_snapshot_latest(second);
	uncadapt_series_between(first, second, 0, &value);
	ktap_within(value.value, 10e9, 1, "which, like closing another session, leaves it running");
	ktap_ok(monotonic_ns() - value.time_ns < 5 * MS, "the latest is fresh with the ring full");

	before = monotonic_ns();
	ktap_require(!uncadapt_snapshot_now(second, &error));
	uncadapt_series_between(first, second, 0, &value);
	ktap_ok(before <= value.time_ns && value.time_ns <= monotonic_ns(), "now is stamped now");
	uncadapt_series_between(second, first, 0, &value);
	ktap_ok(!(value.flags & UNCADAPT_VALID), "snapshots in the wrong order are invalid");
	ktap_equal(uncadapt_series_between(first, second, 1, &value), -EINVAL,
		   "so is a series too many");

	uncadapt_snapshot_free(first);
	uncadapt_snapshot_free(second);
	uncadapt_close(fast);
}

static void refused(const char *events, const char *devices, uint64_t period_ns,
		    enum uncadapt_code code, const char *words)
{
	ktap_ok(!uncadapt_open(events, devices, period_ns, NULL, &error) &&
			failed_with(code, words),
		"refused: %s", words);
}

static void test_refusals(void)
{
	const struct uncadapt_options huge = { sizeof(huge), .buffer_ns = 3600 * SECOND };
	struct rlimit files, few;

	refused("power.pakage", NULL, MS, UNCADAPT_ERR_UNKNOWN_NAME, "'power.package'");
	refused("a\nb", NULL, MS, UNCADAPT_ERR_UNKNOWN_NAME, "a?b");
	refused("aperf,,mperf", NULL, MS, UNCADAPT_ERR_INVALID, "empty name");
	refused("msr:0xc0000082", NULL, MS, UNCADAPT_ERR_POLICY, "outside the policy");
	refused("power.psys", NULL, MS, UNCADAPT_ERR_UNAVAILABLE, "power.psys is unavailable");
	refused("aperf", "cpu9", MS, UNCADAPT_ERR_NO_DEVICE, "cpu9");
	refused("aperf", NULL, 0, UNCADAPT_ERR_LIMIT, "period is 0");
	refused("aperf", NULL, US, UNCADAPT_ERR_LIMIT, "min_period_ns");
	ktap_ok(!uncadapt_open("aperf", NULL, 10 * US, &huge, &error) &&
			failed_with(UNCADAPT_ERR_LIMIT, "MiB"),
		"refused: a ring too large");

	getrlimit(RLIMIT_NOFILE, &files);
	few = (struct rlimit){ entries_of("/proc/self/fd") + 1, files.rlim_max };
	setrlimit(RLIMIT_NOFILE, &few);
	refused("aperf", NULL, MS, UNCADAPT_ERR_SYSTEM, "ulimit -n");
	setrlimit(RLIMIT_NOFILE, &files);

	ktap_require(!seteuid(65534));
	refused("aperf", NULL, MS, UNCADAPT_ERR_POLICY, "CAP_PERFMON");
	ktap_require(!seteuid(0) && !chmod("/dev/uncadapt/all", 0600) && !seteuid(65534));
	refused("aperf", NULL, MS, UNCADAPT_ERR_FILE_MODE, "file mode");
	ktap_require(!seteuid(0) && !syscall(SYS_delete_module, "uncore_adapt", 0));
	refused("aperf", NULL, MS, UNCADAPT_ERR_NO_MODULE, "modprobe");
}

static void test_calls_out_of_order(void)
{
	struct uncadapt_session *session =
		must_have(uncadapt_open("aperf", NULL, MS, NULL, &error));
	struct uncadapt_session *monitor = must_have(uncadapt_open_monitor("aperf", NULL, &error));
	struct uncadapt_value value;

	ktap_equal(uncadapt_drain(session, &value, 1, &error), 0, "nothing comes before the start");
	ktap_ok(uncadapt_stop(session, &error) &&
			failed_with(UNCADAPT_ERR_INVALID, "not been started"),
		"refused: a stop before the start");
	uncadapt_start(session, &error);
	ktap_ok(uncadapt_start(session, &error) && failed_with(UNCADAPT_ERR_INVALID, "once"),
		"refused: a second start");
	ktap_ok(uncadapt_record(session, 1, &error) && failed_with(UNCADAPT_ERR_INVALID, "before"),
		"refused: recording after the start");
	ktap_ok(uncadapt_drain(monitor, &value, 1, &error) < 0 &&
			failed_with(UNCADAPT_ERR_INVALID, "no samples"),
		"refused: draining a monitor");
	uncadapt_close(session);
	uncadapt_close(monitor);
}

int main(void)
{
	test_snapshots();
	test_calls_out_of_order();
	test_surroundings();
	test_refusals();
	return ktap_done();
}
