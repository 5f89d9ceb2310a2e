// SPDX-License-Identifier: BSD-3-Clause
#include <err.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>

#include "../lib/raw-stream.h"
#include "../lib/tracer-host.h"
#include "counters.h"
#include "samplers.h"

#define TIMER_PERIOD "/sys/module/empty_timer/parameters/period_ns"

static struct sampling sampling;

static uint64_t power_of_two_above(uint64_t number)
{
	return 2ULL << (63 - __builtin_clzll(number));
}

static uint64_t most_samples(void)
{
	return sampling.longest_ns / sampling.period_ns;
}

static uint64_t *new_lateness(void)
{
	const size_t size = most_samples() * sizeof(uint64_t);
	/* Populated, so that a peer is not charged for page faults. */
	uint64_t *lateness = mmap(NULL, size, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	ktap_require(lateness != MAP_FAILED);
	return lateness;
}

static void start_timer(void)
{
	char text[32];

	snprintf(text, sizeof(text), "%lu", sampling.period_ns);
	ktap_require(!write_file(TIMER_PERIOD, text));
}

/* Counting its ticks would make it not quite empty. */
static struct outcome stop_timer(void)
{
	ktap_require(!write_file(TIMER_PERIOD, "0"));
	return (struct outcome){ .delivered = 1, .duration_ns = sampling.period_ns };
}

static struct stream ring;

static void start_stream(const char *device, struct uad_channel *channels)
{
	struct uad_stream_config config = plan(channels, sampling.counters, sampling.period_ns,
					       power_of_two_above(most_samples()));

	config.watermark = config.ring_records - 1;
	ring = stream_start(device, config);
	ktap_require(ring.producer->cpu == 0);
}

static void start_ring(void)
{
	start_stream("cpu0", repeated(msr(TSC)));
}

/* Reads and writes of the simulated Haswell-EP's memory channels, which are in PCI space. */
static void start_channels(void)
{
	static const char *const boxes[] = { "uncore_imc_0", "uncore_imc_1", "uncore_imc_4",
					     "uncore_imc_5" };
	struct uad_channel channels[2 * COUNT(boxes)];

	ktap_require(sampling.counters == COUNT(channels));
	for (size_t i = 0; i < COUNT(channels); i++)
		channels[i] = event(boxes[i / 2], i % 2 ? CAS_WRITE : CAS_READ);
	start_stream("node0", channels);
}

/* Every counter of its two cache slices, which are in MSRs. */
static void start_slices(void)
{
	struct uad_channel channels[8];

	ktap_require(sampling.counters == COUNT(channels));
	for (size_t i = 0; i < COUNT(channels); i++)
		channels[i] = event(i % 2 ? "uncore_cbox_1" : "uncore_cbox_0", 0x51 + i / 2);
	start_stream("node0", channels);
}

static struct outcome stop_ring(void)
{
	struct outcome outcome = { .lateness_ns = new_lateness() };

	ktap_require(!call(ring.fd, UAD_IOC_STOP, NULL));
	while (stream_next(&ring)) {
		ktap_require(ring.last.valid & 1);
		if (!ring.last.flags)
			outcome.lateness_ns[outcome.delivered++] =
				ring.last.time_ns - ring.last.tick * sampling.period_ns;
	}
	outcome.lost = ring.producer->lost;
	outcome.duration_ns = ring.last.time_ns - ring.first.time_ns;
	return outcome;
}

static const struct perf_event_mmap_page *perf_ring;

/* The header, the time, the number of values, the leader's and the rest. */
static uint64_t perf_record_size(void)
{
	return (4 + sampling.counters) * sizeof(uint64_t);
}

static void start_perf_ring(void)
{
	/* Twice the room, since perf wakes its reader at the half. */
	const size_t size =
		getpagesize() + power_of_two_above(2 * most_samples() * perf_record_size());

	perf_ring = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED,
			 perf_group_open(sampling.counters, sampling.period_ns), 0);
	ktap_require(perf_ring != MAP_FAILED);
}

static struct outcome stop_perf_ring(void)
{
	return (struct outcome){ .delivered = ACQUIRE(perf_ring->data_head) / perf_record_size() };
}

static struct {
	pthread_t thread;
	void (*read)(int fd, int count);
	int fd;
	atomic_bool stopping;
	struct outcome outcome;
} poller;

static void *poll_counters(void *argument)
{
	struct outcome *outcome = argument;
	/* The same moments as ours, so that both meet the scheduler's tick as often. */
	uint64_t due = now_ns() / sampling.period_ns * sampling.period_ns;

	while (!poller.stopping && outcome->delivered < most_samples()) {
		due += sampling.period_ns;
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
				&(struct timespec){ due / S, due % S }, NULL);
		outcome->lateness_ns[outcome->delivered++] = now_ns() - due;
		poller.read(poller.fd, sampling.counters);
	}
	return NULL;
}

/* SCHED_FIFO is a thread at its best: on time, and the cheapest to wake. */
static void start_poller(void (*read)(int, int), int fd)
{
	poller.read = read;
	poller.fd = fd;
	poller.outcome.lateness_ns = new_lateness();
	ktap_require(!pthread_create(&poller.thread, NULL, poll_counters, &poller.outcome));
	ktap_require(!pthread_setschedparam(poller.thread, SCHED_FIFO, &(struct sched_param){ 1 }));
}

static void start_msr_thread(void)
{
	start_poller(msr_read, msr_open(0));
}

static void start_perf_thread(void)
{
	start_poller(perf_group_read, perf_group_open(sampling.counters, 0));
}

static struct outcome stop_poller(void)
{
	poller.stopping = true;
	pthread_join(poller.thread, NULL);
	return poller.outcome;
}

static pid_t recorder;

static void start_recorder(void)
{
	char period[32];
	const char *const argv[] = {
		"uncadapt", "record",	   "-e", counter_names(sampling.counters),
		"-d",	    "cpu0",	   "-I", period,
		"-o",	    sampling.path, NULL
	};

	snprintf(period, sizeof(period), "%luns", sampling.period_ns);
	ktap_require(!posix_spawnp(&recorder, argv[0], NULL, NULL, (char **)argv, environ));
}

/* Believes only what is in the file. */
static struct outcome stop_recorder(void)
{
	struct uncadapt_session *session;
	const struct uncadapt_info *info;
	struct uncadapt_error error;

	ktap_require(!kill(recorder, SIGTERM) && !reap(recorder));
	session = uncadapt_replay(open(sampling.path, O_RDONLY), &error);
	require_library(session, &error);
	drain_all(session);
	info = uncadapt_info(session);
	return (struct outcome){ info->delivered, info->lost, info->end_ns - info->start_ns };
}

static void start_plugin(void)
{
	trace_every(sampling.period_ns);
	tracer_begin(SCOREP, "upe", counter_names(sampling.counters));
}

/* Believes only what the host is given. */
static struct outcome stop_plugin(void)
{
	tracer_end();
	ktap_require(tracer.count == sampling.counters && !*tracer.messages);
	return (struct outcome){ .delivered = tracer.metrics->count };
}

static const struct sampler {
	const char *name;
	void (*start)(void);
	struct outcome (*stop)(void);
	int copies; /* that run side by side; the outcome is the last one's */
} samplers[] = {
	{ "timer", start_timer, stop_timer, 1 },
	{ "ring", start_ring, stop_ring, 1 },
	{ "four-rings", start_ring, stop_ring, 4 },
	{ "channels", start_channels, stop_ring, 1 },
	{ "slices", start_slices, stop_ring, 1 },
	{ "record", start_recorder, stop_recorder, 1 },
	{ "plugin", start_plugin, stop_plugin, 1 },
	{ "perf-ring", start_perf_ring, stop_perf_ring, 1 },
	{ "four-perf-rings", start_perf_ring, stop_perf_ring, 4 },
	{ "msr-thread", start_msr_thread, stop_poller, 1 },
	{ "perf-thread", start_perf_thread, stop_poller, 1 },
};

const struct sampler *sampler_start(const char *name, const struct sampling *wanted)
{
	const struct sampler *sampler = samplers;

	while (strcmp(sampler->name, name))
		if (++sampler == samplers + COUNT(samplers))
			errx(2, "no sampler is called '%s'", name);
	sampling = *wanted;
	for (int i = 0; i < sampler->copies; i++)
		sampler->start();
	return sampler;
}

struct outcome sampler_stop(const struct sampler *sampler)
{
	return sampler->stop();
}
