// SPDX-License-Identifier: BSD-3-Clause
/* Nanoseconds for each update of a software counter, with THREADS threads on the same one. */
#include <err.h>
#include <math.h>
#include <pthread.h>
#include <sde_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <uncadapt.h>

#define ROUNDS	    15
#define MAX_THREADS 2

static uint32_t sum, gauge, peak, timer;
static thread_local uint32_t own; /* no other thread adds to it */
static void *papi_counter;
static long updates;
static pthread_barrier_t barrier;

/* The compiler must fetch the handle and the thread's slots for each update, and unroll nothing. */
#define LOOP(name, update)                                       \
	static void name(void)                                   \
	{                                                        \
		for (long i = updates; i; i--) {                 \
			update;                                  \
			asm volatile("" : "+r"(i) : : "memory"); \
		}                                                \
	}

LOOP(nothing, (void)0)
LOOP(add, uncadapt_counter_add(sum, 1))
LOOP(apart, uncadapt_counter_add(own, 1))
LOOP(set, uncadapt_counter_set(gauge, i))
LOOP(lift, uncadapt_counter_raise(peak, i))
LOOP(stop, uncadapt_timer_stop(timer, i))
LOOP(region, (uncadapt_region_begin("solve"), uncadapt_region_end()))
LOOP(papi, papi_sde_inc_counter(papi_counter, 1))

static struct way {
	const char *name;
	void (*loop)(void);
	double ns[ROUNDS][MAX_THREADS];
} ways[] = {
	{ "loop", nothing }, { "add", add },	   { "set", set },   { "raise", lift },
	{ "timer", stop },   { "region", region }, { "papi", papi }, { "apart", apart },
};

#define WAYS (sizeof(ways) / sizeof(*ways))

static double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void *work(void *thread)
{
	own = uncadapt_counter_declare(thread ? "second" : "first", NULL, UNCADAPT_SUM, NULL);
	for (int round = 0; round < ROUNDS; round++) {
		for (struct way *way = ways; way < ways + WAYS; way++) {
			double start;

			pthread_barrier_wait(&barrier);
			start = now_ns();
			way->loop();
			way->ns[round][(long)thread] = (now_ns() - start) / (double)updates;
		}
	}
	return NULL;
}

static int compare(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

/* Over the rounds, of the slower thread. */
static double median(const struct way *way)
{
	double ns[ROUNDS];

	for (int round = 0; round < ROUNDS; round++)
		ns[round] = fmax(way->ns[round][0], way->ns[round][1]);
	qsort(ns, ROUNDS, sizeof(*ns), compare);
	return ns[ROUNDS / 2];
}

int main(int argc, char **argv)
{
	const int threads = argc == 3 ? atoi(argv[1]) : 0;
	pthread_t second;

	if (threads < 1 || threads > MAX_THREADS)
		errx(2, "usage: update-cost 1|2 UPDATES");
	updates = atol(argv[2]);
	sum = uncadapt_counter_declare("sum", NULL, UNCADAPT_SUM, NULL);
	gauge = uncadapt_counter_declare("gauge", NULL, UNCADAPT_GAUGE, NULL);
	peak = uncadapt_counter_declare("peak", NULL, UNCADAPT_HIGH_WATER, NULL);
	timer = uncadapt_counter_declare("timer", NULL, UNCADAPT_TIMER, NULL);
	if (papi_sde_create_counter(papi_sde_init("peer"), "sum", PAPI_SDE_DELTA, &papi_counter))
		errx(1, "libsde makes no counter");

	pthread_barrier_init(&barrier, NULL, threads);
	if (threads > 1 && pthread_create(&second, NULL, work, (void *)1))
		errx(1, "cannot start a thread");
	work(NULL);
	if (threads > 1)
		pthread_join(second, NULL);
	for (const struct way *way = ways; way < ways + WAYS; way++)
		printf("%s %f\n", way->name, median(way));
	return 0;
}
