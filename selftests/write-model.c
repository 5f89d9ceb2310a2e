// SPDX-License-Identifier: BSD-3-Clause
/*
 * Random writes, leases, endings and hotplug leave each register as a simple model says.
 * machines: haswell-snc
 * kernels: newest
 */
#include "raw-write.h"

#define STEPS	1000
#define CPUS	8
#define WRITERS 4

static const struct target {
	int address;
	uint64_t bits;
	int sharers;
} targets[] = {
	{ RATIO_LIMIT, 0x0303, 4 },
	{ PREFETCH, 0xf, 2 },
	{ PERF_CTL, 0x0f00, 1 },
};

/* The model: a register is its first value under the lasting writes, in order, then the leases. */
static struct layer {
	const struct target *target;
	int place, writer;
	bool is_lease;
	uint64_t mask, value;
} layers[2 * STEPS];

static int layer_count;
static uint64_t first[COUNT(targets)];
static struct writer writers[WRITERS];

static int pick(int choices)
{
	return (int)(random() % choices);
}

static uid_t user_of(int writer)
{
	return writer % 2 ? BOB : ALICE;
}

static uint64_t expected(const struct target *target, int place)
{
	uint64_t value = first[target - targets];

	for (int leases = 0; leases < 2; leases++)
		for (const struct layer *l = layers; l < layers + layer_count; l++)
			if (l->target == target && l->place == place && l->is_lease == leases)
				value = (value & ~l->mask) | l->value;
	return value;
}

static bool chip_matches(void)
{
	for (const struct target *target = targets; target < targets + COUNT(targets); target++)
		for (int cpu = 0; cpu < CPUS; cpu += target->sharers)
			if (!ktap_is_equal(sim("msr cpu%d %#x value", cpu, target->address),
					   expected(target, cpu / target->sharers)))
				return false;
	return true;
}

/* A bit for each writer with a lease on some of these bits. */
static unsigned int leasers(const struct layer *added)
{
	unsigned int writers_found = 0;

	for (const struct layer *l = layers; l < layers + layer_count; l++)
		if (l->is_lease && l->target == added->target && l->place == added->place &&
		    l->mask & added->mask)
			writers_found |= 1 << l->writer;
	return writers_found;
}

/* Of the writers that have a bit in each mask. */
static void remove_layers(unsigned int leases, unsigned int lasting_writes)
{
	int kept = 0;

	for (int i = 0; i < layer_count; i++)
		if (!((layers[i].is_lease ? leases : lasting_writes) >> layers[i].writer & 1))
			layers[kept++] = layers[i];
	layer_count = kept;
}

static int busy_batches;

static bool write_at_random(int writer)
{
	const int count = 1 + pick(2);
	const bool is_lease = pick(2);
	struct layer *const added = layers + layer_count;
	struct uad_access accesses[2];
	unsigned int holders = 0;

	for (int i = 0; i < count; i++) {
		const struct target *target = &targets[pick(COUNT(targets))];
		const uint64_t mask = (random() & target->bits) ?: target->bits;
		const int cpu = pick(CPUS);

		added[i] = (struct layer){ target, cpu / target->sharers, writer, is_lease,
					   mask,   random() & mask };
		accesses[i] = (is_lease ? lease : lasting)(CPU(cpu), target->address, mask,
							   added[i].value);
		holders |= leasers(&added[i]);
	}
	if (is_lease)
		holders &= ~(1 << writer);
	layer_count += holders ? 0 : count;
	busy_batches += !!holders;
	return ktap_is_equal(submit_all(writers[writer], accesses, count), holders ? count : 0);
}

static void grant_to(uid_t user)
{
	grant(user == ALICE ? "alice" : "bob",
	      user == ALICE ? "for user 2001\n" TUNING_RULES : "for user 2002\n" TUNING_RULES);
}

static bool step(void)
{
	const int writer = pick(WRITERS), action = pick(100);
	const unsigned int same_user = 0x5 << writer % 2;

	if (action < 8) {
		close(dup(writers[writer].fd));
		remove_layers(1 << writer, 0);
	} else if (action < 12) {
		reset_as(user_of(writer));
		remove_layers(0, same_user);
	} else if (action < 13) {
		drop(user_of(writer) == ALICE ? "alice" : "bob");
		grant_to(user_of(writer));
		remove_layers(same_user, same_user);
	} else if (action < 14) {
		const int cpu = 1 + pick(CPUS - 1);

		set_online(cpu, false);
		sim("power-on cpu%d", cpu);
		set_online(cpu, true);
	} else if (action < 30) {
		/* The model leaves these out, but the end must undo them. */
		const int err = submit(
			writers[writer],
			(pick(2) ? lease : lasting)(CPU(pick(CPUS)), ENERGY_BIAS, 0xf, pick(16)));

		return !err || ktap_is_equal(err, -EBUSY);
	} else if (!write_at_random(writer)) {
		return false;
	}
	return chip_matches();
}

int main(void)
{
	int steps = 0;

	srandom(5);
	sim_unload_uncore();
	remember_chip();
	grant_to(ALICE);
	grant_to(BOB);
	for (size_t i = 0; i < COUNT(targets); i++)
		first[i] = value_at("cpu0", targets[i].address);
	for (int i = 0; i < WRITERS; i++)
		writers[i] = writer(user_of(i));

	while (steps < STEPS && step())
		steps++;
	ktap_equal(steps, STEPS, "the chip follows the model at every step");
	ktap_ok(busy_batches > STEPS / 20, "of which %d met another's lease", busy_batches);
	for (int i = 0; i < WRITERS; i++)
		close(writers[i].fd);
	reset_as(ALICE);
	reset_as(BOB);
	ktap_ok(as_found(), "and ends as it began");

	grant("alice", "for user 2001 cpus 0,2-3\n" TUNING_RULES);
	writers[0] = writer(ALICE);
	ktap_equal(submit(writers[0], lease(CPU(0), PREFETCH, 0x1, 0x1)), -EDOM,
		   "a core's register needs both of its threads");
	ktap_ok(!submit(writers[0], lease(CPU(0), PERF_CTL, 0xff00, 0x1000)),
		"a thread's does not");
	ktap_require(!submit(writers[0], lease(CPU(2), PREFETCH, 0xf, 0xd)));
	set_online(2, false);
	ktap_ok(holds("cpu3", PREFETCH, 0xd) &&
			ktap_is_equal(attempt(BOB, lease(CPU(3), PREFETCH, 0x1, 0)), -EBUSY),
		"a core's lease holds while either thread is online");
	close(writers[0].fd);
	ktap_ok(as_found(), "and ends through the other");
	return ktap_done();
}
