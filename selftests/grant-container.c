// SPDX-License-Identifier: BSD-3-Clause
/*
 * A user's container measures with only /dev/uncadapt, by the host's ids and on its own clock.
 * machines: haswell
 */
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "grant.h"

/* No multiple of any period. */
#define CLOCK_OFFSET "monotonic 100000 3333333"

static void map_to_root(const char *path, unsigned int id)
{
	char line[32];

	snprintf(line, sizeof(line), "0 %u 1", id);
	ktap_require(!write_file(path, line));
}

static void hide(const char *directory)
{
	ktap_require(!mount("none", directory, "tmpfs", 0, NULL));
}

/* Returns in the container's first process. The caller exits as that does. */
static void enter_container(uid_t user)
{
	pid_t child;

	become(user);
	ktap_require(!setresuid(user, user, user) && !prctl(PR_SET_DUMPABLE, 1));
	ktap_require(!unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWPID |
			      CLONE_NEWTIME));
	ktap_require(!write_file("/proc/self/setgroups", "deny"));
	map_to_root("/proc/self/uid_map", user);
	map_to_root("/proc/self/gid_map", user + 100);
	ktap_require(!write_file("/proc/self/timens_offsets", CLOCK_OFFSET));

	hide("/sys");
	ktap_require(!mkdir("/sys/uncadapt", 0755) &&
		     !mount("/dev/uncadapt", "/sys/uncadapt", NULL, MS_BIND, NULL) &&
		     !mount("/sys", "/dev", NULL, MS_BIND | MS_REC, NULL));
	hide("/sys");
	hide("/proc");
	child = fork();
	if (child)
		_exit(reap(child));
}

/* The value in the last row of a command's CSV. */
static double last_value(const char *command)
{
	FILE *output = popen(command, "r");
	double value = NAN;
	char line[512];

	while (fgets(line, sizeof(line), output))
		if (sscanf(line, "%*f,%*[^,],%*[^,],%lf", &value) != 1 && !strstr(line, "time_s"))
			printf("# %s", line);
	return pclose(output) ? NAN : value;
}

static void test_library(void)
{
	struct uncadapt_session *session =
		uncadapt_open("mem.read", "node1", 10 * MS, NULL, &error);
	const uint64_t before = now_ns();
	struct uncadapt_value values[128], total;
	bool inside = before > 100000 * S;
	int count;

	ktap_require(session && !uncadapt_start(session, &error));
	ktap_equal(uncadapt_wait(session, 1000, &error), 1, "the library is woken");
	ktap_require(!uncadapt_stop(session, &error));
	count = uncadapt_drain(session, values, COUNT(values), &error);
	for (int i = 0; i < count; i++)
		inside &= values[i].time_ns > before && values[i].time_ns < now_ns();
	ktap_ok(count > 2 && inside && uncadapt_info(session)->start_ns >= before,
		"its stamps are on the container's clock");
	ktap_require(!uncadapt_event_total(session, 0, &total));
	ktap_within(total.value, 10e9, 1, "and its total is right");
}

int main(void)
{
	pid_t outsider;

	grant("test", "for user 0,2001\nprofile monitor");
	outsider = fork();
	if (!outsider) {
		enter_container(BOB);
		_exit(-read_register(open_device("cpu0"), APERF, NULL));
	}
	ktap_equal(reap(outsider), EACCES, "a grant to user 0 is not for a container's root");

	enter_container(ALICE);
	ktap_require(getpid() == 1 && !getuid() && !chdir(getenv("TMPDIR")));
	test_library();
	ktap_within(last_value("uncadapt stat --csv -d node0 -e power.package -- sleep 1 2>&1"),
		    100, 1, "stat works");
	ktap_within(
		last_value("uncadapt stat --csv -d cpu3 -e freq.busy -I 100ms -- sleep 0.25 2>&1"),
		3e9, 1, "with intervals too");
	ktap_ok(!system("uncadapt record -d node0 -e mem.write -o run.unc -- sleep 0.1 2>log"),
		"record works");
	ktap_within(last_value("uncadapt report --csv run.unc | head -n 5"), 5e9, 1,
		    "and so does report");
	return ktap_done();
}
