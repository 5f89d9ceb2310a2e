// SPDX-License-Identifier: BSD-3-Clause
/*
 * Readers, short-lived streams and register reads race each other and CPU hotplug.
 * machines: haswell-parallel
 * timeout: 300
 */
#include <pthread.h>

#include "raw-stream.h"

#define CYCLES 4

static volatile bool done;
static struct stream shared;

static bool churn(void)
{
	struct uad_channel channels[] = { event("uncore_imc_0", CAS_READ), msr(PKG_ENERGY) };
	struct stream stream = stream_start("node1", plan(channels, 2, 200 * US, 4));
	bool right;

	stream_read_now(&stream);
	stream_stop(&stream);
	right = stream_adds_up(&stream);
	stream_close(&stream);
	return right;
}

static bool read_node(void)
{
	struct uad_access access = { PKG_ENERGY };

	return ktap_is_equal(read_register(shared.fd, PKG_ENERGY, NULL), 0) &&
	       ktap_is_equal(batch(shared.fd, &access, 1), 0);
}

static bool read_latest(void)
{
	const struct sample sample = stream_read_now(&shared);

	return ktap_is_equal(sample.time_ns / shared.config.period_ns, sample.tick);
}

static bool read_ring(void)
{
	stream_poll(&shared, 100);
	stream_drain(&shared);
	return !shared.misplaced;
}

static struct racer {
	const char *name;
	bool (*step)(void);
	pthread_t thread;
	bool right;
} racers[] = {
	{ "short-lived streams add up", churn },
	{ "a node can be read while its CPUs take turns", read_node },
	{ "the latest record is whole", read_latest },
	{ "the ring's records are in order", read_ring },
};

static void *race(void *argument)
{
	struct racer *racer = argument;

	do {
		racer->right = racer->step();
		sleep_ns(100 * US);
	} while (racer->right && !done);
	return NULL;
}

int main(void)
{
	shared = stream_start("node1",
			      plan(repeated(event("uncore_imc_0", CAS_READ)), 2, 500 * US, 16));
	for (size_t i = 0; i < COUNT(racers); i++)
		ktap_require(!pthread_create(&racers[i].thread, NULL, race, &racers[i]));
	for (int i = 0; i < CYCLES; i++) {
		set_online(2 + i % 2, false);
		sleep_ns(50 * MS);
		set_online(2 + i % 2, true);
		sleep_ns(50 * MS);
	}
	done = true;
	for (size_t i = 0; i < COUNT(racers); i++)
		pthread_join(racers[i].thread, NULL);
	for (size_t i = 0; i < COUNT(racers); i++)
		ktap_ok(racers[i].right, "%s", racers[i].name);
	ktap_ok(stream_stop(&shared).valid == 3 && stream_adds_up(&shared),
		"the stream that moved each time adds up");
	return ktap_done();
}
