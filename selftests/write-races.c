// SPDX-License-Identifier: BSD-3-Clause
/*
 * Writers, streams on a box, grants and CPUs come and go in parallel, and leave nothing behind.
 * machines: haswell-parallel
 * timeout: 300
 */
#include "raw-box.h"

#define CYCLES 4

static int all;

/* Each owns one bit of a register that all of them write. */
static bool toggle_bit(int racer)
{
	const uint64_t bit = 0x10ULL << racer;
	struct uad_access accesses[] = {
		lease(NODE(1), POWER_LIMIT, bit, random() & bit),
		{ POWER_LIMIT, .mask = bit, .device = NODE(1) },
	};

	if (!(random() % 4))
		close(dup(all));
	return ktap_is_equal(batch(all, accesses, COUNT(accesses)), 0) &&
	       ktap_is_equal(accesses[1].value, accesses[0].value);
}

static bool write_everywhere(int)
{
	struct uad_access accesses[4];

	for (int cpu = 0; cpu < 4; cpu++)
		accesses[cpu] = lasting(CPU(cpu), ENERGY_BIAS, 0xf, random() % 16);
	/* A CPU that is offline, or a grant that is gone, cancels it. */
	return batch(all, accesses, 2 + random() % 3) >= 0;
}

static bool count_on_box(int)
{
	struct stream stream = stream_start(
		"node1", plan(repeated(event("uncore_imc_0", CAS_READ)), 1, 200 * US, 4));
	bool right;

	stream_stop(&stream);
	right = stream_adds_up(&stream);
	stream_close(&stream);
	return right;
}

static const struct {
	const char *name;
	bool (*step)(int racer);
	uid_t user;
} racers[] = {
	{ "one writer's bit is never lost", toggle_bit, ALICE },
	{ "nor is another's", toggle_bit, BOB },
	{ "batches meet hotplug and withdrawal", write_everywhere, CAROL },
	{ "streams share a box", count_on_box, ALICE },
	{ "with another user's", count_on_box, BOB },
};

static pid_t start_racer(int racer, const volatile bool *done)
{
	const pid_t child = fork();

	if (child)
		return child;
	become(racers[racer].user);
	all = open_device("all");
	do {
		if (!racers[racer].step(racer))
			_exit(1);
		sleep_ns(500 * US);
	} while (!*done);
	_exit(0);
}

int main(void)
{
	volatile bool *done = mmap(NULL, sizeof(*done), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t children[COUNT(racers)];

	sim_unload_uncore();
	remember_chip();
	grant("test", "for user 2001,2002\n" TUNING_RULES);
	grant_boxes("boxes", "user 2001,2002");
	for (size_t i = 0; i < COUNT(racers); i++)
		children[i] = start_racer(i, done);
	for (int i = 0; i < CYCLES; i++) {
		grant("carol", "for user 2003\n" TUNING_RULES);
		set_online(2 + i % 2, false);
		sleep_ns(30 * MS);
		set_online(2 + i % 2, true);
		sleep_ns(30 * MS);
		drop("carol");
	}
	*done = true;
	for (size_t i = 0; i < COUNT(racers); i++)
		ktap_equal(reap(children[i]), 0, "%s", racers[i].name);
	ktap_ok(sim("msr all %#x writes", ENERGY_BIAS) && as_found(), "the chip is as it was");
	return ktap_done();
}
