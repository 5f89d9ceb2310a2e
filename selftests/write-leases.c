// SPDX-License-Identifier: BSD-3-Clause
/*
 * Every write is undone when its time is up, and writers do not disturb each other.
 * machines: haswell
 */
#include <pthread.h>
#include <sys/prctl.h>

#include "raw-write.h"

#define BOTH_USERS "for user 2001,2002\n" TUNING_RULES
#define FIRST	   0xc1e

static bool ratios_are(uint64_t value)
{
	return holds("node1", RATIO_LIMIT, value);
}

static struct uad_access lease_max(uint64_t ratio)
{
	return lease(NODE(1), RATIO_LIMIT, RATIO_MAX, ratio);
}

static void write_max(uid_t user, uint64_t ratio)
{
	ktap_require(!attempt(user, lasting(NODE(1), RATIO_LIMIT, RATIO_MAX, ratio)));
}

struct job {
	pid_t pid, child;
	int orders;
};

/* Alice's process, with a lease and a running stream on one file, and a child that has both. */
static void run_job(int reports, int orders)
{
	struct uad_access access = lease(UAD_DEVICE_SELF, RATIO_LIMIT, RATIO_MAX, 20);
	struct stream stream;
	char order = 0;
	pid_t child;

	ktap_require(!setresgid(2101, 2101, 2101) && !setresuid(ALICE, ALICE, ALICE));
	stream = stream_start("node1", plan(repeated(msr(PKG_C3)), 1, MS, 64));
	ktap_require(!batch(stream.fd, &access, 1));
	child = fork_holder();
	ktap_require(write(reports, &child, sizeof(child)) > 0 && read(orders, &order, 1) > 0);
	if (order == 'c')
		ktap_require(!fcntl(stream.fd, F_SETFD, FD_CLOEXEC));
	if (order != 'x')
		execlp("sh", "sh", "-c", "kill -STOP $$", NULL);
	_exit(0);
}

static struct job start_job(void)
{
	int reports[2], orders[2];
	struct job job;

	ktap_require(!pipe(reports) && !pipe(orders));
	job = (struct job){ .pid = fork(), .orders = orders[1] };
	if (!job.pid)
		run_job(reports[1], orders[0]);
	close(reports[1]);
	ktap_require(read(reports[0], &job.child, sizeof(job.child)) > 0 && ratios_are(0xc14));
	return job;
}

/* Returns once the job has exited, or has become another program. */
static void order(struct job job, char what)
{
	ktap_require(write(job.orders, &what, 1) > 0 && waitpid(job.pid, NULL, WUNTRACED) > 0);
}

static bool hardware_is_read(void)
{
	const long double before = sim("msr all %#x reads", PKG_C3);

	sleep_ns(20 * MS);
	return sim("msr all %#x reads", PKG_C3) != before;
}

static void test_end_of_process(void)
{
	struct job job = start_job();

	kill_and_reap(job.pid);
	ktap_ok(as_found() && !hardware_is_read() && !kill(job.child, 0),
		"SIGKILL ends lease and timer, though a child has the descriptor and the ring");
	kill_and_reap(job.child);

	job = start_job();
	order(job, 'x');
	ktap_ok(as_found(), "so does an exit");
	kill_and_reap(job.child);

	job = start_job();
	order(job, 'c');
	ktap_ok(as_found(), "and an exec that closes the descriptor");
	kill_and_reap(job.pid);
	kill_and_reap(job.child);

	job = start_job();
	order(job, 'e');
	ktap_ok(ratios_are(0xc14), "an exec that keeps it keeps the lease");
	kill_and_reap(job.pid);
	ktap_ok(as_found(), "until the new program ends");
	kill_and_reap(job.child);
}

static void *lease_in_thread(void *who)
{
	struct uad_access access = lease_max(20);

	ktap_require(!batch(((struct writer *)who)->fd, &access, 1));
	return NULL;
}

static void test_close(void)
{
	struct writer alice = leaser(ALICE, lease_max(20));
	pthread_t thread;
	pid_t child;

	kill_and_reap(fork_holder());
	close(open_as(ALICE, "all"));
	ktap_ok(ratios_are(0xc14), "neither a child's exit nor another file's close ends a lease");
	child = fork_holder();
	close(dup(alice.fd));
	ktap_ok(as_found(), "closing any descriptor of its file does");
	ktap_ok(!submit(alice, lease_max(21)) && !submit(alice, lease_max(22)) && ratios_are(0xc16),
		"the file can lease again, and change its lease");
	close(alice.fd);
	ktap_ok(as_found(), "the first value comes back");
	kill_and_reap(child);

	alice = writer(ALICE);
	ktap_require(!pthread_create(&thread, NULL, lease_in_thread, &alice) &&
		     !pthread_join(thread, NULL));
	ktap_ok(ratios_are(0xc14), "a lease outlives the thread that took it");
	child = fork();
	if (!child)
		_exit(submit(alice, lease(NODE(0), RATIO_LIMIT, RATIO_MAX, 20)));
	ktap_ok(!reap(child) && holds("node0", RATIO_LIMIT, FIRST) && ratios_are(0xc14),
		"a child's lease on an inherited file ends with the child, and ours does not");
	close(alice.fd);
	ktap_ok(as_found(), "the chip is as it was");
}

static void test_sharing(void)
{
	const struct job job = start_job();
	const struct writer bob = writer(BOB), alice = writer(ALICE);
	const struct writer node = writer_on(BOB, "node1");
	struct uad_access access = lease(CPU(3), RATIO_LIMIT, 0x140, 0x140);

	ktap_ok(submit_all(bob, &access, 1) == 1 && ktap_is_equal(access.error, -EBUSY),
		"a lease that overlaps another in one bit is busy, through another device too");
	ktap_ok(ktap_is_equal(UAD_HOLDER_PID(access.value), job.pid) &&
			ktap_is_equal(UAD_HOLDER_UID(access.value), ALICE),
		"and names the holder");
	ktap_equal(submit(alice, lease_max(21)), -EBUSY,
		   "the same user's other process is no better");
	ktap_equal(write_register(node, RATIO_LIMIT, 0xc15), -EBUSY, "nor is a lasting write");
	ktap_ok(reset_as(ALICE) == 0 && reset_as(ROOT) == 0 && ratios_are(0xc14),
		"a reset leaves leases alone");
	ktap_ok(!submit(bob, lease(NODE(1), RATIO_LIMIT, RATIO_MIN, 0x1000)) && ratios_are(0x1014),
		"the register's other bits are free");
	ktap_ok(!submit(bob, lease(NODE(0), RATIO_LIMIT, RATIO_MAX, 21)),
		"so is the other package");
	kill_and_reap(job.pid);
	kill_and_reap(job.child);
	ktap_ok(ratios_are(0x101e), "a lease gives back its own bits only");
	ktap_ok(!submit(alice, lease_max(21)), "which are then free");
	close(bob.fd);
	ktap_ok(ratios_are(0xc15), "in either order");

	sim("msr node1 %#x constant 0x815", RATIO_LIMIT);
	close(alice.fd);
	close(node.fd);
	ktap_ok(ratios_are(0x81e), "what another program did to other bits stays");
	sim("msr node1 %#x constant %#x", RATIO_LIMIT, FIRST);
	ktap_ok(as_found(), "the chip is as it was");
}

/* The module cannot know that CPUs 2 and 3 have one register between them. */
static void test_hidden_sharing(void)
{
	for (int first = 0; first < 2; first++) {
		const uid_t users[] = { ALICE, BOB };
		const struct writer both[] = { writer(ALICE), writer(BOB) };

		ktap_require(!submit(both[0], lease(CPU(2), ENERGY_BIAS, 0xf, 0)));
		ktap_require(!submit(both[1], lease(CPU(3), ENERGY_BIAS, 0xf, 0xf)));
		close(both[first].fd);
		ktap_ok(holds("node1", ENERGY_BIAS, first ? 0 : 0xf),
			"of two leases on a shared register, number %d ends and the other shows",
			first);
		close(both[!first].fd);
		ktap_ok(as_found(), "they leave nothing");

		for (int i = 0; i < 2; i++)
			ktap_require(
				!attempt(users[i], lasting(CPU(2 + i), ENERGY_BIAS, 0xf, 10 + i)));
		reset_as(users[first]);
		reset_as(users[!first]);
		ktap_ok(as_found(), "nor do lasting writes");
	}
}

static void test_lasting(void)
{
	struct writer bob;

	write_max(ALICE, 20);
	ktap_ok(ratios_are(0xc14), "a lasting write outlives its descriptor");
	ktap_ok(reset_as(BOB) == 0 && ratios_are(0xc14), "and another user's reset");
	bob = leaser(BOB, lease_max(21));
	ktap_ok(ratios_are(0xc15), "a lease can lie over it");
	close(bob.fd);
	ktap_ok(ratios_are(0xc14), "and gives way to it");
	bob = leaser(BOB, lease_max(21));
	ktap_ok(reset_as(ALICE) == 1 && ratios_are(0xc15),
		"a reset beneath a lease leaves the lease");
	close(bob.fd);
	ktap_ok(as_found(), "which then gives way to the first value");

	write_max(ALICE, 20);
	write_max(BOB, 21);
	ktap_ok(reset_as(BOB) == 1 && ratios_are(0xc14),
		"undoing the later of two shows the earlier");
	write_max(BOB, 21);
	ktap_ok(reset_as(ALICE) == 1 && ratios_are(0xc15), "undoing the earlier keeps the later");
	ktap_ok(reset_as(BOB) == 1 && as_found(), "and then both are gone");

	write_max(ALICE, 20);
	write_max(BOB, 21);
	ktap_ok(reset_as(ROOT) == 2 && as_found(), "root's reset undoes everyone's");
	ktap_equal(reset_as(ROOT), 0, "once");
}

static void test_end_of_grant(void)
{
	struct writer alice, bob;

	drop("test");
	grant("job1", "for user 2001\n" TUNING_RULES);
	grant("job2", "for user 2002\n" TUNING_RULES);
	alice = leaser(ALICE, lease(CPU(0), PREFETCH, 0xf, 0xf));
	bob = leaser(BOB, lease(CPU(1), PREFETCH, 0xf, 0xf));
	write_max(BOB, 21);
	write_max(ALICE, 20);
	grant("job1", "for user 2001\nread APERF\n" TUNING_RULES);
	ktap_ok(holds("cpu0", PREFETCH, 0xf) && ratios_are(0xc14),
		"a grant that is loaded again keeps its writes");
	drop("job1");
	ktap_ok(holds("cpu0", PREFETCH, 0x2) && ratios_are(0xc15) && holds("cpu1", PREFETCH, 0xf),
		"its end undoes its leases and writes, and no others");
	ktap_equal(submit(alice, lease_max(20)), -EACCES, "and the open file can write no more");
	grant("job2", "for user 2002\nwrite 0x1a4 mask 0xf\nwrite 0x620:6:0 values 22-30");
	ktap_ok(ratios_are(FIRST) && holds("cpu1", PREFETCH, 0xf),
		"a value that is no longer allowed is undone");
	grant("job2", "for user 2002 cpus 2-3\nwrite 0x1a4 mask 0xf");
	ktap_ok(as_found(), "so is a lease on a CPU that is no longer granted");
	drop("job2");

	grant("test", BOTH_USERS);
	ktap_require(!submit(bob, lease(CPU(0), PREFETCH, 0xf, 0x5)));
	close(alice.fd);
	ktap_ok(holds("cpu0", PREFETCH, 0x5), "a withdrawn lease is not undone again at its close");
	close(bob.fd);
	ktap_ok(as_found(), "the chip is as it was");
}

static void test_unloading(void)
{
	const struct writer alice = writer(ALICE);

	write_max(ALICE, 20);
	write_max(BOB, 21);
	for (int cpu = 0; cpu < 4; cpu++)
		ktap_require(!submit(alice, lasting(CPU(cpu), ENERGY_BIAS, 0xf, cpu)));
	close(alice.fd);
	ktap_ok(!unload_module() && as_found(), "unloading undoes all lasting writes");
}

int main(void)
{
	/* A job's children become ours when it ends, so that we can wait for them. */
	ktap_require(!prctl(PR_SET_CHILD_SUBREAPER, 1));
	remember_chip();
	grant("reads", "for user 2001\nread 0x3f8");
	grant("test", BOTH_USERS);
	test_end_of_process();
	test_close();
	test_sharing();
	test_hidden_sharing();
	test_lasting();
	test_end_of_grant();
	test_unloading();
	return ktap_done();
}
