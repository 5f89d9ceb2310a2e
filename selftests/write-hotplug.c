// SPDX-License-Identifier: BSD-3-Clause
/*
 * A write holds across the loss of its CPU's state, and one that ends meanwhile leaves nothing.
 * machines: haswell
 */
#include "raw-write.h"

static void set_package_online(bool online)
{
	set_online(2, online);
	set_online(3, online);
}

static struct writer tune_package(struct uad_access (*kind)(uint32_t, uint64_t, uint64_t, uint64_t))
{
	struct uad_access accesses[] = { kind(CPU(2), RATIO_LIMIT, RATIO_MAX, 20),
					 kind(CPU(2), PREFETCH, 0xf, 0xd),
					 kind(CPU(3), PREFETCH, 0xf, 0xf),
					 kind(CPU(2), ENERGY_BIAS, 0xf, 0),
					 kind(CPU(3), ENERGY_BIAS, 0xf, 0),
					 kind(CPU(3), MISC_ENABLE, NO_TURBO, NO_TURBO) };
	const struct writer alice = writer(ALICE);

	ktap_require(!submit_all(alice, accesses, COUNT(accesses)));
	return alice;
}

static void test_survival(void)
{
	const struct writer alice = tune_package(lease), bob = writer(BOB);
	char *const tuned = sim_dump();

	set_online(2, false);
	sim("power-on cpu2");
	ktap_equal(submit(alice, lease(CPU(2), PREFETCH, 0xf, 0)), -ENXIO,
		   "an offline CPU is refused");
	ktap_equal(submit(bob, lease(NODE(1), RATIO_LIMIT, RATIO_MAX, 21)), -EBUSY,
		   "a package's lease holds without the CPU that took it");
	set_online(2, true);
	ktap_ok(sim_unchanged(tuned), "a CPU comes back with its leases");

	set_package_online(false);
	sim("power-on node1");
	set_package_online(true);
	ktap_ok(sim_unchanged(tuned), "so does a whole package");
	ktap_equal(submit(bob, lease(CPU(3), PREFETCH, 0x1, 0)), -EBUSY,
		   "they are still the holder's");
	close(alice.fd);
	close(bob.fd);
	ktap_ok(as_found(), "and end as usual");
	free(tuned);
}

/* An offline CPU keeps its registers, unless it loses power. */
static void test_end_while_offline(void)
{
	struct writer alice = tune_package(lease);

	set_online(2, false);
	close(alice.fd);
	ktap_ok(holds("node1", RATIO_LIMIT, 0xc1e) && holds("node1", ENERGY_BIAS, 6),
		"a package's register is restored by a CPU that is left");
	set_online(2, true);
	ktap_ok(as_found(), "an offline CPU's own when it comes back");

	alice = tune_package(lease);
	set_package_online(false);
	close(alice.fd);
	set_package_online(true);
	ktap_ok(as_found(), "likewise a whole package's");

	close(tune_package(lasting).fd);
	set_online(3, false);
	drop("test");
	set_online(3, true);
	ktap_ok(as_found(), "and when the grant ends");
}

/* Only as far as the freezer, since the guest's files do not survive a real one. */
static void test_suspend(void)
{
	const struct writer alice = tune_package(lease);
	char *const tuned = sim_dump();

	ktap_require(!write_file("/sys/module/suspend/parameters/pm_test_delay", "0"));
	ktap_require(!write_file("/sys/power/pm_test", "freezer"));
	sim("power-on all");
	ktap_require(!write_file("/sys/power/state", "freeze"));
	ktap_require(!write_file("/sys/power/pm_test", "none"));
	ktap_ok(sim_unchanged(tuned), "leases are written again after a suspend");
	close(alice.fd);
	ktap_ok(as_found(), "and end as usual");
	free(tuned);
}

/* CPUs 2 and 3 have one register between them, so each saves what the other wrote. */
static void test_rewritten(void)
{
	const struct writer alice = writer(ALICE);

	for (int bias = 1; bias <= 2; bias++)
		for (int cpu = 2; cpu <= 3; cpu++)
			ktap_require(!submit(alice, lease(CPU(cpu), ENERGY_BIAS, 0xf, bias)));
	set_online(3, false);
	ktap_ok(holds("node1", ENERGY_BIAS, 2), "a CPU that goes does not bring an old value back");
	set_online(3, true);
	close(alice.fd);
	ktap_ok(as_found(), "and the first one returns in the end");
}

static void test_unloading(void)
{
	close(tune_package(lasting).fd);
	set_online(3, false);
	ktap_require(!unload_module());
	set_online(3, true);
	ktap_ok(as_found(), "unloading leaves nothing on a CPU that is offline");
}

int main(void)
{
	/* Linux's driver would reset its boxes as packages come back. */
	sim_unload_uncore();
	sim("power-on all");
	remember_chip();
	grant("test", "for user 2001,2002 cpus 2-3\n" TUNING_RULES);
	test_survival();
	test_suspend();
	test_rewritten();
	test_end_while_offline();
	grant("test", "for user 2001\n" TUNING_RULES);
	test_unloading();
	return ktap_done();
}
