// SPDX-License-Identifier: BSD-3-Clause
/* What it costs to read counters on demand from CPU 0, and how many IPIs that sends. */
#include <err.h>

#include "../lib/tracer-host.h"
#include "counters.h"

#define BATCHES	 5
#define REPEATS	 200
#define MAX_CPUS 256

static int counters, cpus, fds[MAX_CPUS];
static struct uncadapt_snapshot *snapshot;
static struct uncadapt_error error;

static void open_snapshot(void)
{
	struct uncadapt_session *session;
	char devices[32];

	snprintf(devices, sizeof(devices), "cpu0-%d", cpus - 1);
	session = uncadapt_open_monitor(counter_names(counters), devices, &error);
	require_library(session, &error);
	snapshot = uncadapt_snapshot_new(session, &error);
	require_library(snapshot, &error);
}

static void snapshot_now(void)
{
	if (uncadapt_snapshot_now(snapshot, &error))
		require_library(false, &error);
}

static void snapshot_latest(void)
{
	uncadapt_snapshot_latest(snapshot);
}

static void open_group(void)
{
	ktap_require(cpus == 1);
	fds[0] = perf_group_open(counters, 0);
}

static void read_group(void)
{
	perf_group_read(fds[0], counters);
}

static void open_ours(void)
{
	char name[32];

	for (int cpu = 0; cpu < cpus; cpu++) {
		snprintf(name, sizeof(name), "cpu%d", cpu);
		fds[cpu] = open_device(name);
	}
}

static void open_msr(void)
{
	for (int cpu = 0; cpu < cpus; cpu++)
		fds[cpu] = msr_open(cpu);
}

static void pread_each(void)
{
	for (int cpu = 0; cpu < cpus; cpu++)
		msr_read(fds[cpu], counters);
}

static void open_plugin(void)
{
	setenv("UPE_MODE", "sync", 1);
	tracer_begin(SCOREP, "upe", counter_names(counters));
	tracer_read(&tracer.first);
	ktap_require(tracer.count == counters && tracer.first.is_new[0]);
}

static void read_plugin(void)
{
	tracer_read(&tracer.first);
}

static const struct way {
	const char *name;
	void (*open)(void);
	void (*read)(void);
} ways[] = {
	{ "now", open_snapshot, snapshot_now }, { "latest", open_snapshot, snapshot_latest },
	{ "pread", open_ours, pread_each },	{ "perf-read", open_group, read_group },
	{ "msr-pread", open_msr, pread_each },	{ "plugin", open_plugin, read_plugin },
};

/* The cheapest batch, since the kernel's own work falls into some. */
static void measure(const struct way *way)
{
	uint64_t least = UINT64_MAX;
	long before;

	way->open();
	before = ipis_to_others(cpus);
	for (int left = BATCHES; left; left--) {
		const uint64_t start = now_ns();
		uint64_t elapsed;

		for (int i = 0; i < REPEATS; i++)
			way->read();
		elapsed = now_ns() - start;
		least = elapsed < least ? elapsed : least;
	}
	printf("cost %f\n", (double)least / REPEATS);
	if (cpus > 1)
		printf("ipis %f\n",
		       (double)(ipis_to_others(cpus) - before) / (BATCHES * REPEATS) / (cpus - 1));
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: read-cost WAY COUNTERS");
	counters = atoi(argv[2]);
	cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
	ktap_require(cpus <= MAX_CPUS);
	pin(0);

	for (size_t i = 0; i < COUNT(ways); i++) {
		if (!strcmp(ways[i].name, argv[1])) {
			measure(&ways[i]);
			return 0;
		}
	}
	errx(2, "no way is called '%s'", argv[1]);
}
