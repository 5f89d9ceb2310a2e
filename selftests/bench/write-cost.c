// SPDX-License-Identifier: BSD-3-Clause
/* What it costs to set one field on every CPU from CPU 0, to set it back, and how many IPIs. */
#include <err.h>
#include <limits.h>
#include <sys/param.h>

#include "counters.h"

/* The emulator keeps what is written to this register. */
#define MISC_ENABLE 0x1a0
#define NO_TURBO    (1ULL << 38)

#define REPEATS	 8
#define MAX_CPUS 256

static int cpus, all, fds[MAX_CPUS];

static void set_by_lease(void)
{
	struct uad_access accesses[cpus];

	for (int cpu = 0; cpu < cpus; cpu++)
		accesses[cpu] = (struct uad_access){ MISC_ENABLE, NO_TURBO, NO_TURBO,
						     UAD_DEVICE_CPU(cpu), UAD_OP_LEASE };
	ktap_require(!batch(all, accesses, cpus));
}

static void end_lease(void)
{
	close(dup(all));
}

static void flip_by_msr(void)
{
	for (int cpu = 0; cpu < cpus; cpu++) {
		uint64_t value;

		ktap_require(!read_register(fds[cpu], MISC_ENABLE, &value));
		value ^= NO_TURBO;
		ktap_require(pwrite(fds[cpu], &value, sizeof(value), MISC_ENABLE) > 0);
	}
}

static const struct way {
	const char *name;
	void (*set)(void);
	void (*restore)(void);
} ways[] = {
	{ "lease", set_by_lease, end_lease },
	{ "msr", flip_by_msr, flip_by_msr },
};

struct step {
	uint64_t cost;
	long ipis;
};

/* Keeps the least of each, since the kernel's own work falls into some. */
static void time_step(void (*act)(void), uint64_t expected, struct step *least)
{
	long ipis = ipis_to_others(cpus);
	uint64_t cost, value;

	/* Until the last line is in the kernel's log, so that each write wakes the worker anew. */
	sleep_ns(20 * MS);
	cost = now_ns();
	act();
	cost = now_ns() - cost;
	ipis = ipis_to_others(cpus) - ipis;
	*least = (struct step){ MIN(cost, least->cost), MIN(ipis, least->ipis) };
	for (int cpu = 0; cpu < cpus; cpu++)
		ktap_require(!read_register(fds[cpu], MISC_ENABLE, &value) &&
			     (value & NO_TURBO) == expected);
}

static void measure(const struct way *way)
{
	struct step set = { UINT64_MAX, LONG_MAX }, restore = set;

	for (int i = 0; i < REPEATS; i++) {
		time_step(way->set, NO_TURBO, &set);
		time_step(way->restore, 0, &restore);
	}
	printf("cost %lu\nipis %f\n", set.cost, (double)set.ipis / (cpus - 1));
	printf("restore %lu\n", restore.cost);
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: write-cost WAY");
	cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
	ktap_require(cpus > 1 && cpus <= MAX_CPUS);
	pin(0);
	all = open_device("all");
	for (int cpu = 0; cpu < cpus; cpu++)
		fds[cpu] = msr_open(cpu);

	for (size_t i = 0; i < COUNT(ways); i++) {
		if (!strcmp(ways[i].name, argv[1])) {
			measure(&ways[i]);
			return 0;
		}
	}
	errx(2, "no way is called '%s'", argv[1]);
}
