// SPDX-License-Identifier: BSD-3-Clause
/*
 * A write changes what the rules allow and nothing beside it, or is refused whole.
 * machines: haswell
 */
#include <sys/prctl.h>

#include "raw-write.h"

#define UNKNOWN 0x1a6
#define ALICES	"for user 2001\n"
#define RANGE	ALICES "read 0x620\nwrite 0x620:6:0 values 12-20,24,26"

static long writes_to(int address)
{
	return sim("msr all %#x writes", address);
}

/* RATIO_LIMIT starts as 0xc1e. */
static const struct rule_case {
	const char *name, *rules;
	uint64_t mask, value;
	int result;
} rule_cases[] = {
	{ "a whole register", ALICES "write 0x620", 0, 0x1015 },
	{ "a field", ALICES "write 0x620", RATIO_MAX, 0x15 },
	{ "two rules' bits", RANGE "\nwrite 0x620 mask 0x7f00", 0, 0x1014 },
	{ "bits that cannot even be read", ALICES "write 0x620 mask 0x7f", 0, 0xc14, -EACCES },
	{ "other bits that keep their value", RANGE, 0, 0xc14 },
	{ "other bits that would change", RANGE, 0, 0xd14, -EACCES },
	{ "another field", ALICES "read 0x620\nwrite 0x620 mask 0x7f", RATIO_MIN, 0x1000, -EACCES },
	{ "the lowest of a range", RANGE, RATIO_MAX, 12 },
	{ "the highest", RANGE, RATIO_MAX, 20 },
	{ "a listed value", RANGE, RATIO_MAX, 26 },
	{ "a value below the range", RANGE, RATIO_MAX, 11, -ERANGE },
	{ "one above it", RANGE, RATIO_MAX, 21, -ERANGE },
	{ "one between two listed", RANGE, RATIO_MAX, 25, -ERANGE },
	{ "one bit that makes the value forbidden", RANGE, 0x2, 0, -ERANGE },
	{ "a forbidden value that stays", RANGE "\nwrite 0x620 mask 0x7f00", 0, 0x101e },
	{ "one good field and one bad", RANGE "\nwrite 0x620:14:8 values 8", 0, 0x914, -ERANGE },
	{ "a register that may only be read", ALICES "read 0x620", RATIO_MAX, 20, -EACCES },
	{ "another register", ALICES "write 0x610 mask 0xffff", RATIO_MAX, 20, -EACCES },
	{ "another user's register", "for user 2002\nwrite 0x620", RATIO_MAX, 20, -EACCES },
	{ "another user's values", RANGE "\nfor user 2002\nwrite 0x620", RATIO_MAX, 9, -ERANGE },
	{ "the whole package", "for user 2001 cpus 2-3\nwrite 0x620", RATIO_MAX, 20 },
	{ "half of the package", "for user 2001 cpus 0-2\nwrite 0x620", RATIO_MAX, 20, -EDOM },
	{ "the other package", "for user 2001 cpus 0-1\nwrite 0x620", RATIO_MAX, 20, -EACCES },
};

static void test_rule(const struct rule_case *c)
{
	static const char *const ways[] = { "pwrite", "a write", "a lease" };
	const uint64_t before = value_at("node1", RATIO_LIMIT);
	const uint64_t after = c->mask ? (before & ~c->mask) | c->value : c->value;

	grant("test", c->rules);
	for (size_t way = 0; way < COUNT(ways); way++) {
		const struct writer alice = writer_on(ALICE, way ? "all" : "node1");
		const long writes = writes_to(RATIO_LIMIT);
		const int err =
			way ? submit(alice, (way == 1 ? lasting : lease)(NODE(1), RATIO_LIMIT,
									 c->mask, c->value)) :
			      write_register(alice, RATIO_LIMIT, after);
		const bool right = ktap_is_equal(err, c->result) &&
				   holds("node1", RATIO_LIMIT, err ? before : after) &&
				   holds("node0", RATIO_LIMIT, before) &&
				   ktap_is_equal(writes_to(RATIO_LIMIT) - writes, !err);

		close(alice.fd);
		reset_as(ALICE);
		ktap_ok(right && as_found(), "%s by %s", c->name, ways[way]);
	}
}

static void test_scopes(void)
{
	struct writer alice = writer(ALICE);

	grant("test", "for user 2001 cpus 1-3\n" TUNING_RULES);
	ktap_ok(!submit(alice, lease(CPU(1), PREFETCH, 0x5, 0x5)) && holds("cpu1", PREFETCH, 0x7) &&
			holds("cpu0", PREFETCH, 0x2),
		"a core's register needs only the core, and changes only there");
	ktap_equal(submit(alice, lease(CPU(0), PREFETCH, 0x1, 0x1)), -EACCES, "not another core's");
	ktap_equal(submit(alice, lease(CPU(1), RATIO_LIMIT, RATIO_MAX, 20)), -EDOM,
		   "a package's register is no easier through one of its CPUs");
	ktap_equal(submit(alice, lease(CPU(1), ENERGY_BIAS, 0xf, 0)), -EDOM,
		   "a CPU's register that may act on the package needs the package");
	ktap_ok(!submit(alice, lease(CPU(3), MISC_ENABLE, NO_TURBO, NO_TURBO)) &&
			holds("cpu3", MISC_ENABLE, value_at("cpu2", MISC_ENABLE) | NO_TURBO),
		"with which it is written on that CPU");
	ktap_ok(!submit(alice, lease(CPU(3), RATIO_LIMIT, RATIO_MAX, 20)) &&
			holds("node1", RATIO_LIMIT, 0xc14),
		"a CPU's device reaches its package's register");
	ktap_equal(submit(alice, lease(NODE(1), PREFETCH, 0x1, 0x1)), -EXDEV,
		   "a node's does not reach a core's");
	ktap_equal(submit(alice, lease(CPU(99), PREFETCH, 0x1, 0x1)), -ENXIO, "no such CPU");
	close(alice.fd);

	drop("test");
	alice = writer(ROOT);
	ktap_equal(submit(alice, lasting(NODE(0), RATIO_LIMIT, RATIO_MAX, 20)), -EACCES,
		   "root too needs a rule");
	close(alice.fd);
	ktap_ok(as_found(), "the chip is as it was");
}

static void test_descriptors(void)
{
	struct writer alice = { ALICE };
	uint64_t two[2] = { 0xc14, 0xc14 };

	grant("test", ALICES TUNING_RULES);
	become(ALICE);
	alice.fd = open("/dev/uncadapt/node0", O_RDONLY);
	become(ROOT);
	ktap_equal(write_register(alice, RATIO_LIMIT, 0xc14), -EBADF, "read-only: no pwrite");
	ktap_equal(submit(alice, lasting(0, RATIO_LIMIT, RATIO_MAX, 20)), -EBADF, "no write");
	ktap_equal(submit(alice, lease(0, RATIO_LIMIT, RATIO_MAX, 20)), -EBADF, "no lease");
	close(alice.fd);
	alice.fd = open("/dev/uncadapt/all", O_RDONLY);
	ktap_equal(call(alice.fd, UAD_IOC_RESET, NULL), -EBADF, "no reset");
	close(alice.fd);

	alice = writer_on(ALICE, "node0");
	ktap_equal(result_of(pwrite(alice.fd, two, 4, RATIO_LIMIT)), -EINVAL, "half a register");
	ktap_equal(result_of(syscall(SYS_pwrite64, alice.fd, NULL, 8, RATIO_LIMIT)), -EFAULT,
		   "a bad buffer");
	ktap_equal(call(alice.fd, UAD_IOC_RESET, NULL), -EINVAL, "a reset of one device");
	ktap_equal(submit(alice, lease(NODE(1), RATIO_LIMIT, RATIO_MAX, 20)), -EINVAL,
		   "another device through this one");
	ktap_equal(submit(alice, lease(0, RATIO_LIMIT, RATIO_MAX, 0x114)), -EINVAL,
		   "a value outside its own mask");
	close(alice.fd);

	alice = writer_on(BOB, "node0");
	alice.user = ALICE;
	ktap_equal(write_register(alice, RATIO_LIMIT, 0xc14), -EACCES, "the opener's rights count");
	close(alice.fd);
	ktap_ok(as_found(), "none of which wrote");
}

/* The second of three writes is bad. */
static bool is_refused_whole(struct uad_access bad, int result)
{
	struct uad_access accesses[] = { lasting(NODE(0), RATIO_LIMIT, RATIO_MAX, 20), bad,
					 lasting(CPU(2), PREFETCH, 0xf, 0xf) };
	const struct writer alice = writer(ALICE);
	bool refused;

	remember_chip();
	refused = ktap_is_equal(submit_all(alice, accesses, 3), 3) &&
		  ktap_is_equal(accesses[0].error, -ECANCELED) &&
		  ktap_is_equal(accesses[1].error, result) &&
		  ktap_is_equal(accesses[2].error, -ECANCELED) && as_found() &&
		  ktap_is_equal(reset_as(ALICE), 0);
	close(alice.fd);
	return refused && as_found();
}

static void test_batches(void)
{
	const struct uad_access limit = lasting(NODE(1), POWER_LIMIT, 0x7fff, 0x320);
	const uint64_t unlocked = value_at("node1", POWER_LIMIT);
	struct uad_access accesses[] = { { RATIO_LIMIT, .mask = RATIO_MAX, .device = NODE(1) },
					 lease(NODE(1), RATIO_LIMIT, RATIO_MAX, 20),
					 lease(NODE(1), RATIO_LIMIT, RATIO_MAX, 21),
					 lease(NODE(1), RATIO_LIMIT, RATIO_MIN, 0x1000) };
	const struct writer alice = writer(ALICE);
	const long writes = writes_to(RATIO_LIMIT);

	grant("test", ALICES TUNING_RULES);
	ktap_ok(is_refused_whole(lasting(NODE(1), POWER_LIMIT, 1 << 16, 0), -EACCES) &&
			ktap_is_equal(writes_to(RATIO_LIMIT), writes),
		"a batch with a forbidden write does not write even for a moment");
	sim("msr node1 %#x fault", POWER_LIMIT);
	ktap_ok(is_refused_whole(limit, -EIO), "a register that faults cancels the batch");
	sim("msr node1 %#x read-only", POWER_LIMIT);
	ktap_ok(is_refused_whole(limit, -EIO), "so does one that faults only on the write");
	sim("msr node1 %#x ok", POWER_LIMIT);
	sim("msr node1 %#x constant %#lx", POWER_LIMIT, unlocked | 1UL << 63);
	ktap_ok(is_refused_whole(limit, -EROFS), "and a limit that firmware has locked");
	sim("msr node1 %#x constant %#lx", POWER_LIMIT, unlocked);
	remember_chip();

	ktap_ok(!submit_all(alice, accesses, COUNT(accesses)) &&
			holds("node1", RATIO_LIMIT, 0x1015),
		"a batch writes in order");
	ktap_equal(accesses[0].value, 21, "and then reads");
	close(alice.fd);
	ktap_ok(as_found(), "the first value comes back");
}

static void test_batch_limits(void)
{
	static struct uad_access accesses[UAD_MAX_WRITES + 1];
	const struct writer alice = writer(ALICE);

	for (size_t i = 0; i < COUNT(accesses); i++)
		accesses[i] = lease(CPU(i % 4), PREFETCH, 0xf, i % 16);
	ktap_equal(submit_all(alice, accesses, COUNT(accesses)), -E2BIG, "too many writes");
	accesses[1].operation = UAD_OP_WRITE;
	ktap_equal(submit_all(alice, accesses, 2), -EINVAL, "leases among lasting writes");
	ktap_ok(as_found(), "are refused whole");
	close(alice.fd);
}

static void test_every_cpu(void)
{
	struct uad_access accesses[8];
	const struct writer alice = writer(ALICE);
	bool written = true;
	long ipis = 0;

	for (int cpu = 0; cpu < 4; cpu++) {
		accesses[cpu] = lease(CPU(cpu), PREFETCH, 0xf, 0x8 + cpu);
		accesses[4 + cpu] = lease(CPU(cpu), ENERGY_BIAS, 0xf, 0xf);
	}
	ktap_require(!submit_all(alice, accesses, COUNT(accesses)));
	for (int cpu = 0; cpu < 4; cpu++)
		written &= sim("msr cpu%d %#x value", cpu, PREFETCH) == 0x8 + cpu &&
			   sim("msr cpu%d %#x value", cpu, ENERGY_BIAS) == 0xf;
	ktap_ok(written, "each CPU gets its own value");

	/* The rest of the kernel sends a few too. */
	pin(0);
	ipis = interrupts("CAL:", 3);
	for (int round = 0; round < 100; round++) {
		for (int cpu = 0; cpu < 4; cpu++)
			accesses[cpu] = lease(CPU(cpu), PREFETCH, 0xf, round % 16);
		ktap_require(!submit_all(alice, accesses, 4));
	}
	ipis = interrupts("CAL:", 3) - ipis;
	ktap_note("%ld IPIs for 100 batches", ipis);
	ktap_ok(ipis < 150, "in one round of IPIs");
	close(alice.fd);
	ktap_ok(as_found(), "and its old one again, though the package shares one register");
}

static void test_unknown_register(void)
{
	sim("msr all %#x constant 0xa5", UNKNOWN);
	remember_chip();
	grant("test", ALICES "write 0x1a6 mask 0xf");
	ktap_ok(!attempt(ALICE, lasting(CPU(2), UNKNOWN, 0xf, 0x3)) &&
			holds("cpu2", UNKNOWN, 0xa3) && holds("cpu3", UNKNOWN, 0xa5),
		"a register that the module does not know is written on the CPU asked for");
	ktap_equal(attempt(ALICE, lasting(NODE(1), UNKNOWN, 0xf, 0x3)), -EXDEV,
		   "but not on a node");
	ktap_ok(reset_as(ALICE) == 1 && as_found(), "and is restored");
	grant("test", "for user 2001 cpus 2\nwrite 0x1a6 mask 0xf");
	ktap_equal(attempt(ALICE, lasting(CPU(2), UNKNOWN, 0xf, 0x3)), -EDOM,
		   "it may be the package's, so it needs the package");
	ktap_ok(as_found(), "the chip is as it was");
}

/* How many of the kernel's messages since the last call have @words. */
static int logged(int log, const char *words)
{
	char message[1024];
	int count = 0;

	sleep_ns(100 * MS);
	for (ssize_t size; (size = read(log, message, sizeof(message) - 1)) > 0;) {
		message[size] = '\0';
		count += !!strstr(message, words);
	}
	return count;
}

static void test_log(void)
{
	const struct writer alice = writer_on(ALICE, "node0");
	const int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
	char line[128];
	int lines;

	grant("test", "for user 2001,2002\n" TUNING_RULES);
	sleep_ns(6 * S);
	ktap_require(!lseek(log, 0, SEEK_END) && !prctl(PR_SET_NAME, "two\nlines"));
	ktap_require(!write_register(alice, RATIO_LIMIT, 0xc14));
	/* The device writes a backslash as \x5c. */
	snprintf(line, sizeof(line), "uid 2001 pid %d (two\\x5cnlines) wrote 0x620 = 0xc14",
		 getpid());
	ktap_equal(logged(log, line), 1,
		   "a write is logged with its user and process, in one line");
	ktap_require(!submit(alice, lease(0, RATIO_LIMIT, RATIO_MIN, 0x1000)));
	ktap_equal(logged(log, "leased 0x620 = 0x1000 mask 0x7f00 on node0"), 1, "so is a lease");

	for (int i = 0; i < 200; i++)
		ktap_require(!submit(alice, lasting(0, RATIO_LIMIT, RATIO_MAX, 12 + i % 8)));
	lines = logged(log, "uid 2001");
	ktap_ok(lines > 10 && lines <= 50, "of a flood of 200, only %d", lines);
	ktap_require(!attempt(BOB, lease(CPU(0), PREFETCH, 0x1, 0x1)));
	ktap_equal(logged(log, "uid 2002"), 1, "which does not hide another user's");
	sleep_ns(6 * S);
	ktap_require(!submit(alice, lasting(0, RATIO_LIMIT, RATIO_MAX, 20)));
	snprintf(line, sizeof(line), ": %d writes were not logged", 200 - lines);
	ktap_equal(logged(log, line), 1, "the rest are counted");
	sim("msr all %#x read-only", RATIO_LIMIT);
	ktap_ok(write_register(alice, RATIO_LIMIT, 0xc15) && logged(log, "failed to write") == 1,
		"a write that the hardware refuses is logged too");
	sim("msr all %#x ok", RATIO_LIMIT);
	close(alice.fd);
	ktap_ok(reset_as(ALICE) > 0 && as_found(), "the chip is as it was");
}

int main(void)
{
	remember_chip();
	for (size_t i = 0; i < COUNT(rule_cases); i++)
		test_rule(&rule_cases[i]);
	test_scopes();
	test_descriptors();
	test_batches();
	test_batch_limits();
	test_every_cpu();
	test_unknown_register();
	test_log();
	return ktap_done();
}
