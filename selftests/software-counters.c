// SPDX-License-Identifier: BSD-3-Clause
/*
 * Software counters within one process, with no module and no recorder.
 * machines: host
 */
#include <dlfcn.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <uncadapt.h>
#include <unistd.h>

#include "ktap.h"

#define CROWD	1100 /* more threads than have slots of their own */
#define UPDATES 1000

static uint32_t sum, gauge, balance, peak, timer;
static pthread_barrier_t barrier;

static int64_t value_of(uint32_t counter)
{
	int64_t value;

	ktap_require(!uncadapt_counter_read(counter, &value));
	return value;
}

static uint32_t declare(const char *name, enum uncadapt_counter_kind kind)
{
	const uint32_t counter = uncadapt_counter_declare(name, NULL, kind, NULL);

	ktap_require(counter);
	return counter;
}

static void *work(void *number)
{
	uncadapt_counter_add(balance, 3);
	pthread_barrier_wait(&barrier);
	for (int i = 0; i < UPDATES; i++)
		uncadapt_counter_add(sum, 1);
	uncadapt_counter_raise(peak, (uintptr_t)number);
	uncadapt_counter_set(gauge, -(intptr_t)number);
	(uncadapt_counter_add)(balance, -4);
	return NULL;
}

static void run_threads(uintptr_t count)
{
	static pthread_t threads[CROWD];
	pthread_attr_t small;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 1 << 16);
	pthread_barrier_init(&barrier, NULL, count);
	for (uintptr_t i = 0; i < count; i++)
		ktap_require(!pthread_create(&threads[i], &small, work, (void *)(i + 1)));
	for (uintptr_t i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

static void *set_gauge(void *value)
{
	uncadapt_counter_set(gauge, (intptr_t)value);
	return uncadapt_slots;
}

static void *set_in_thread(intptr_t value)
{
	pthread_t thread;
	void *slots;

	ktap_require(!pthread_create(&thread, NULL, set_gauge, (void *)value));
	pthread_join(thread, &slots);
	return slots;
}

static void test_threads(void)
{
	uncadapt_counter_set(gauge, 5);
	ktap_ok(set_in_thread(9) == set_in_thread(-7),
		"a new thread takes over an ended one's slots");
	ktap_equal(value_of(gauge), -7, "a gauge has the newest value of any thread");
	uncadapt_counter_set(gauge, 0);
	ktap_equal(value_of(gauge), 0, "and 0 is one");

	run_threads(CROWD);
	run_threads(8);
	ktap_equal(value_of(sum), (CROWD + 8LL) * UPDATES, "no update of any thread is lost");
	ktap_equal(value_of(balance), -(CROWD + 8), "a gauge that is never set sums its adds");
	ktap_equal(value_of(peak), CROWD, "a high-water mark keeps the largest value");
}

static double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e9 + now.tv_nsec;
}

static void test_timer(void)
{
	const double before = now_ns();
	const uint64_t start = uncadapt_timer_start();
	double most;

	usleep(20000);
	uncadapt_timer_stop(timer, start);
	most = now_ns() - before;
	ktap_ok(value_of(timer) > 0.99 * 20e6 && value_of(timer) < 1.01 * most,
		"a timer reads in nanoseconds");
}

/* It counts, as a profiler of allocations does. This test is too short to need the memory back. */
static uint32_t frees;

void free(void *)
{
	if (frees)
		uncadapt_counter_add(frees, 1);
}

static bool child_passes(bool (*check)(void))
{
	const pid_t child = fork();
	int status;

	if (!child)
		syscall(SYS_exit, !check());
	return waitpid(child, &status, 0) == child && !status;
}

static bool counts_from_zero(void)
{
	const bool was_zero = !value_of(sum);

	uncadapt_counter_add(sum, 2);
	return was_zero && value_of(sum) == 2;
}

static bool needs_no_system_call(void)
{
	uncadapt_counter_add(sum, 1);
	uncadapt_region_begin("first");
	ktap_require(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT));
	/* Strict mode also forbids reading the time stamp counter. */
	uncadapt_counter_add(sum, 1);
	uncadapt_counter_raise(peak, 1);
	uncadapt_region_begin("second");
	uncadapt_region_end();
	return value_of(sum) == 2;
}

static void note(void *names, const struct uncadapt_counter *counter)
{
	strcat(strcat(names, counter->name), " ");
}

static void test_watching(void)
{
	char names[100] = "";

	ktap_require(!uncadapt_counter_watch(note, names, NULL));
	declare("late", UNCADAPT_SUM);
	declare("late", UNCADAPT_SUM);
	uncadapt_counter_unwatch(note, names);
	declare("unheard", UNCADAPT_SUM);
	ktap_ok(!strcmp(names, "sum gauge balance peak timer late "),
		"a watcher hears once of each counter, old and new");
	ktap_ok(uncadapt_counter(4)->handle == timer && !strcmp(uncadapt_counter(4)->unit, "s") &&
			!uncadapt_counter(7),
		"counters can be listed");
}

static void refused(const char *what, const char *name, const char *unit, uint32_t kind,
		    const char *words)
{
	struct uncadapt_error error;

	ktap_ok(!uncadapt_counter_declare(name, unit, kind, &error) && strstr(error.message, words),
		"%s is refused", what);
}

static void test_refusals(void)
{
	char name[129] = "";
	int64_t value;

	ktap_equal(declare("sum", UNCADAPT_SUM), sum,
		   "the same declaration gives the same counter");
	refused("another kind", "sum", NULL, UNCADAPT_GAUGE, "already declared");
	refused("another unit", "sum", "B", UNCADAPT_SUM, "already declared");
	refused("an unknown kind", "new", NULL, 4, "no kind");
	refused("no name", NULL, NULL, UNCADAPT_SUM, "needs a name");
	refused("a control character", "a\nb", NULL, UNCADAPT_SUM, "control");
	refused("a long name", memset(name, 'x', 128), NULL, UNCADAPT_SUM, "127 bytes");
	for (int i = 0; uncadapt_counter_declare(name, NULL, UNCADAPT_SUM, NULL) || !i; i++)
		sprintf(name, "filler%d", i);
	refused("one too many", name, NULL, UNCADAPT_SUM, "2047 counters");

	uncadapt_counter_add(0, 1);
	ktap_equal(uncadapt_counter_read(0, &value), -EINVAL,
		   "handle 0 takes updates, and has no value");
	uncadapt_counter_unavailable(peak);
	ktap_equal(uncadapt_counter_read(peak, &value), -EOPNOTSUPP,
		   "nor has an unavailable counter");
}

/* The thread ends after the library has gone. */
static void *use_second_copy(void *result)
{
	char path[4096];
	void *library;
	int64_t value = 0;
	uint32_t counter;

	snprintf(path, sizeof(path), "%s/lib/libuncadapt.so", getenv("UNCADAPT_BUILD"));
	library = dlopen(path, RTLD_NOW);
	ktap_require(library);
#define SECOND(function) ((typeof(&(function)))dlsym(library, #function))
	counter = SECOND(uncadapt_counter_declare)("sum", NULL, UNCADAPT_SUM, NULL);
	SECOND(uncadapt_counter_add)(counter, 11);
	SECOND(uncadapt_counter_read)(counter, &value);
	*(int64_t *)result = value;
	dlclose(library);
	return NULL;
}

int main(void)
{
	pthread_t thread;
	int64_t before, second;

	sum = declare("sum", UNCADAPT_SUM);
	gauge = declare("gauge", UNCADAPT_GAUGE);
	balance = declare("balance", UNCADAPT_GAUGE);
	peak = declare("peak", UNCADAPT_HIGH_WATER);
	timer = declare("timer", UNCADAPT_TIMER);
	test_threads();
	test_timer();

	before = value_of(sum);
	ktap_ok(child_passes(counts_from_zero), "a forked child counts from 0");
	frees = peak;
	ktap_ok(child_passes(counts_from_zero), "even if free() counts");
	frees = 0;
	ktap_ok(child_passes(needs_no_system_call), "updates and regions make no system call");
	ktap_require(!pthread_create(&thread, NULL, use_second_copy, &second));
	pthread_join(thread, NULL);
	ktap_equal(second, 11, "a second copy of the library can be loaded, used and unloaded");
	ktap_equal(value_of(sum), before, "none of that touches this process's count");

	test_watching();
	test_refusals();
	return ktap_done();
}
