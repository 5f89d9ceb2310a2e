// SPDX-License-Identifier: BSD-3-Clause
/* "make check-hardware": known workloads, measured by us and by others. It changes no setting. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

/* Background traffic varies, so it can be subtracted only while it is this small a part. */
#define MAX_BACKGROUND 0.10

static const struct quantity package_power = { "power.package", "W", 1, 0.1, false, "package" };
static const struct quantity dram_power = { "power.dram", "W", 1, 0.1, false, "dram" };
static const struct quantity frequency = { "freq.busy", "GHz", 1e9, 1e6, true };
/* An idle package's traffic comes in bursts, some of them from starting perf. */
static const struct quantity reads = { "mem.read", "GB/s", 1e9, 250e6 };
static const struct quantity writes = { "mem.write", "GB/s", 1e9, 250e6 };

#define PROBES 2

struct workload {
	const char *name;
	enum activity activity;
	const struct quantity *quantities[PROBES]; /* the first is what a stream moves */
};

static const struct workload workloads[] = {
	{ "idle", IDLE, { &package_power, &dram_power } },
	{ "busy", SPIN, { &frequency, &package_power } },
	{ "read", STREAM_READ, { &reads, &dram_power } },
	{ "write", STREAM_WRITE, { &writes, &dram_power } },
};

/* One quantity, as each source sees it. */
struct probe {
	const struct quantity *quantity;
	struct uncadapt_session *session; /* NULL if we cannot measure it */
	struct uncadapt_snapshot *before, *after;
	struct reference state; /* only .missing */
	struct perf perf;
	struct zone zones[MAX_DEVICES];
	uint32_t device_count, zone_count;
};

static struct machine machine;
static uint64_t interval_ns = 3000000000;

static struct place place_of(const struct probe *probe, uint32_t index)
{
	const struct uncadapt_series *series = uncadapt_series(probe->session, index);

	return (struct place){ series->is_node, series->number };
}

static void probe_open(struct probe *probe, const struct quantity *quantity, unsigned int cpu)
{
	struct uncadapt_error error;
	char devices[16] = "all";

	*probe = (struct probe){ .quantity = quantity };
	if (quantity->is_per_cpu)
		snprintf(devices, sizeof(devices), "cpu%u", cpu);
	probe->session = uncadapt_open_monitor(quantity->event, devices, &error);
	if (!probe->session) {
		set_missing(&probe->state, "%s", shareable_message(&error));
		return;
	}
	probe->before = uncadapt_snapshot_new(probe->session, &error);
	probe->after = uncadapt_snapshot_new(probe->session, &error);
	if (!probe->before || !probe->after)
		errx(CANNOT_RUN, "%s", error.message);
	probe->device_count = uncadapt_info(probe->session)->series_count;
	if (probe->device_count > MAX_DEVICES)
		errx(CANNOT_RUN, "more than %d nodes", MAX_DEVICES);

	probe->zone_count = quantity->powercap_domain ? probe->device_count : 0;
	for (uint32_t i = 0; i < probe->zone_count; i++)
		zone_find(&probe->zones[i], machine_cpu_in(&machine, place_of(probe, i)),
			  quantity->powercap_domain);
	perf_start(&probe->perf, quantity->event);
}

static void probe_close(struct probe *probe)
{
	perf_free(&probe->perf);
	uncadapt_snapshot_free(probe->before);
	uncadapt_snapshot_free(probe->after);
	uncadapt_close(probe->session);
}

static void take(struct uncadapt_snapshot *snapshot)
{
	struct uncadapt_error error;

	if (snapshot && uncadapt_snapshot_now(snapshot, &error))
		errx(CANNOT_RUN, "%s", error.message);
}

static void sleep_ns(uint64_t ns)
{
	nanosleep(&(struct timespec){ ns / 1000000000, ns % 1000000000 }, NULL);
}

static struct reference our_rate(const struct uncadapt_value *value)
{
	struct reference result = { value->value, value->interval_ns / 1e9 };

	if (!(value->flags & UNCADAPT_VALID))
		set_missing(&result, "uncadapt could not read the counter");
	return result;
}

static struct reference total_rate(const struct probe *probe)
{
	struct uncadapt_value value;

	uncadapt_event_between(probe->before, probe->after, 0, &value);
	return our_rate(&value);
}

static double background_rate(const struct probe *probe)
{
	take(probe->before);
	sleep_ns(interval_ns / 3);
	take(probe->after);
	return total_rate(probe).rate;
}

/* The slower a source is to read, the further out its interval lies. Returns bytes a second. */
static double measure(struct probe *probes, const struct worker *worker)
{
	double start, moved;

	for (struct probe *probe = probes; probe < probes + PROBES; probe++) {
		perf_command(&probe->perf, "enable\n");
		for (uint32_t i = 0; i < probe->zone_count; i++)
			zone_begin(&probe->zones[i]);
		take(probe->before);
	}
	start = now_seconds();
	moved = worker->bytes;
	sleep_ns(interval_ns);
	moved = (worker->bytes - moved) / (now_seconds() - start);
	for (struct probe *probe = probes; probe < probes + PROBES; probe++) {
		take(probe->after);
		for (uint32_t i = 0; i < probe->zone_count; i++)
			zone_end(&probe->zones[i]);
		perf_command(&probe->perf, "disable\n");
	}
	return moved;
}

static void report_devices(const struct workload *workload, struct probe *probe)
{
	struct row row = { workload->name, probe->quantity, "-", probe->state };

	if (*probe->state.missing) {
		row.references[PERF] = &probe->state;
		report_row(&row);
		return;
	}
	for (uint32_t i = 0; i < probe->device_count; i++) {
		const struct reference perf = perf_rate(&probe->perf, &machine, place_of(probe, i));
		struct uncadapt_value value;

		snprintf(row.device, sizeof(row.device), "%s",
			 uncadapt_series(probe->session, i)->device);
		uncadapt_series_between(probe->before, probe->after, i, &value);
		row.ours = our_rate(&value);
		row.references[PERF] = &perf;
		row.references[POWERCAP] = probe->zone_count ? &probe->zones[i].result : NULL;
		report_row(&row);
	}
}

/* Over all nodes, since a memory policy may have put the buffer anywhere. */
static void report_traffic(const struct workload *workload, const struct probe *probe, double moved,
			   double background)
{
	struct reference expected = { .rate = moved + background };
	struct row row = { workload->name, probe->quantity, "all", total_rate(probe) };

	if (!(background <= MAX_BACKGROUND * moved))
		set_missing(
			&expected,
			"the machine is not quiet: %s was %.3f GB/s at rest, and the workload moved %.3f GB/s",
			probe->quantity->event, background / 1e9, moved / 1e9);
	if (can_measure("hbm.read"))
		set_missing(&expected, "high-bandwidth memory may have held the workload's buffer");
	row.references[WORKLOAD] = &expected;
	report_row(&row);
}

static void run(const struct workload *workload)
{
	/* Loading first one package and then another shows if they are mixed up. */
	struct worker worker = {
		.activity = workload->activity,
		.cpu = workload->activity == STREAM_WRITE ? machine.last_cpu : machine.first_cpu,
	};
	static struct probe probes[PROBES];
	double background = 0, moved = 0;
	bool counts_traffic;
	const char *problem;

	for (int i = 0; i < PROBES; i++)
		probe_open(&probes[i], workload->quantities[i], worker.cpu);
	counts_traffic = workload->activity >= STREAM_READ && probes->session;
	if (counts_traffic)
		background = background_rate(probes);

	problem = worker_start(&worker);
	if (!problem) {
		moved = measure(probes, &worker);
		worker_stop(&worker);
	}
	for (int i = 0; i < PROBES; i++) {
		perf_stop(&probes[i].perf);
		if (problem)
			set_missing(&probes[i].state, "%s", problem);
		report_devices(workload, &probes[i]);
		if (!i && counts_traffic && !problem)
			report_traffic(workload, probes, moved, background);
		probe_close(&probes[i]);
	}
}

static void refuse_arguments(void)
{
	errx(CANNOT_RUN, "usage: check-hardware [-t INTERVAL] [idle|busy|read|write]...");
}

static unsigned int workload_bit(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++)
		if (!strcmp(name, workloads[i].name))
			return 1u << i;
	return 0;
}

int main(int argc, char **argv)
{
	struct uncadapt_error error;
	unsigned int chosen = 0;
	int option;

	while ((option = getopt(argc, argv, "t:")) != -1) {
		if (option != 't')
			refuse_arguments();
		if (uncadapt_parse_period(optarg, &interval_ns, &error))
			errx(CANNOT_RUN, "%s", error.message);
	}
	for (int i = optind; i < argc; i++) {
		if (!workload_bit(argv[i]))
			refuse_arguments();
		chosen |= workload_bit(argv[i]);
	}

	setlinebuf(stdout);
	machine_open(&machine);
	report_machine(&machine, interval_ns / 1e9);
	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++)
		if (!chosen || chosen >> i & 1)
			run(&workloads[i]);
	uncadapt_close(machine.session);
	return report_verdict();
}
