// SPDX-License-Identifier: BSD-3-Clause
/* A pinned thread that does one thing at a steady rate, until it is stopped. */
#include <emmintrin.h>
#include <math.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "check.h"

#define CHUNK_WORDS (64 * 1024 / sizeof(uint64_t))
#define PAGE_WORDS  (4096 / sizeof(uint64_t))
/* A cache that resists streaming can still hold this fraction of the buffer. */
#define TIMES_CACHE_SIZE  8
#define ASSUMED_CACHE_KIB (64 * 1024)

static size_t buffer_size(unsigned int cpu)
{
	double kib = 0;

	for (int i = 0; i < 8; i++)
		kib = fmax(kib,
			   read_number("/sys/devices/system/cpu/cpu%u/cache/index%d/size", cpu, i));
	return (kib ?: ASSUMED_CACHE_KIB) * 1024 * TIMES_CACHE_SIZE;
}

static void move_chunk(enum activity activity, uint64_t *chunk, long long pattern)
{
	if (activity == STREAM_READ) {
		for (size_t i = 0; i < CHUNK_WORDS; i += 2)
			asm volatile("" : : "x"(_mm_load_si128((__m128i *)(chunk + i))));
	} else {
		/* These stores bypass the caches, so each byte is written once and never read. */
		for (size_t i = 0; i < CHUNK_WORDS; i += 2)
			_mm_stream_si128((__m128i *)(chunk + i), _mm_set1_epi64x(pattern));
	}
}

static void *work(void *argument)
{
	struct worker *worker = argument;
	const size_t words = worker->size / sizeof(uint64_t);

	/* perf visits each CPU to start counting, and must not have to wait for this one. */
	pthread_setschedparam(pthread_self(), SCHED_IDLE, &(struct sched_param){});
	/* Written here and all different, the pages are local to this CPU and never shared. */
	for (size_t i = 0; i < words; i += PAGE_WORDS)
		worker->buffer[i] = i + 1;
	pthread_barrier_wait(&worker->ready);

	for (size_t chunk = 0; !worker->stop; chunk++) {
		if (!words)
			continue;
		move_chunk(worker->activity,
			   worker->buffer + chunk % (words / CHUNK_WORDS) * CHUNK_WORDS, chunk + 1);
		worker->bytes += CHUNK_WORDS * sizeof(uint64_t);
	}
	return NULL;
}

static int create_thread(struct worker *worker)
{
	cpu_set_t cpus[8] = {};
	pthread_attr_t attributes;
	int err;

	CPU_SET_S(worker->cpu, sizeof(cpus), cpus);
	pthread_attr_init(&attributes);
	err = pthread_attr_setaffinity_np(&attributes, sizeof(cpus), cpus);
	if (!err)
		err = pthread_create(&worker->thread, &attributes, work, worker);
	pthread_attr_destroy(&attributes);
	return err;
}

static void release(struct worker *worker)
{
	pthread_barrier_destroy(&worker->ready);
	if (worker->size)
		munmap(worker->buffer, worker->size);
}

/* Returns NULL once the worker is at full speed, or why it cannot run. */
const char *worker_start(struct worker *worker)
{
	if (worker->activity == IDLE)
		return NULL;
	if (worker->activity != SPIN) {
		worker->size = buffer_size(worker->cpu);
		worker->buffer = MAP_FAILED;
		if (worker->size < (size_t)get_avphys_pages() * getpagesize())
			worker->buffer = mmap(NULL, worker->size, PROT_READ | PROT_WRITE,
					      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		if (worker->buffer == MAP_FAILED)
			return "too little memory is free for a buffer well beyond the caches";
	}
	pthread_barrier_init(&worker->ready, NULL, 2);
	if (create_thread(worker)) {
		release(worker);
		return "cannot start a pinned thread";
	}
	pthread_barrier_wait(&worker->ready);
	return NULL;
}

void worker_stop(struct worker *worker)
{
	if (worker->activity == IDLE)
		return;
	worker->stop = true;
	pthread_join(worker->thread, NULL);
	release(worker);
}
