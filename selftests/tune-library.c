// SPDX-License-Identifier: BSD-3-Clause
/*
 * Writes and leases through libuncadapt, as an ordinary user.
 * machines: haswell
 * kernels: newest
 */
#include <math.h>
#include <signal.h>
#include <sys/wait.h>

#include "grant.h"

static uint64_t uncore_ratios(void)
{
	const uid_t user = geteuid();
	uint64_t value;

	become(ROOT);
	value = (uint64_t)sim("msr node0 0x620 value");
	become(user);
	return value;
}

static void check_refusal(const char *settings, enum uncadapt_code code)
{
	const int err = uncadapt_write(settings, NULL, &error);

	ktap_ok(err < 0 && err == -error.errnum && error.code == (int)code &&
			!uncadapt_lease(settings, NULL, NULL),
		"'%s' fails with code %d", settings ?: "(null)", code);
}

static void check_reading(void)
{
	struct uncadapt_table *table = uncadapt_read("uncore.max,turbo", "cpu0", &error);
	const struct uncadapt_entry *ratio, *turbo;

	ktap_require(table);
	ratio = uncadapt_table_entry(table, 0);
	turbo = uncadapt_table_entry(table, 1);
	ktap_ok(ratio->value == 2e9 && !strcmp(ratio->unit, "Hz") &&
			!strcmp(ratio->setting, "2GHz"),
		"a reading has the number and the text");
	ktap_ok(isnan(turbo->value) && !strcmp(turbo->setting, "on"), "a word has no number");
	uncadapt_table_free(table);
}

static void check_lease(void)
{
	struct uncadapt_lease *lease = uncadapt_lease("uncore.max=2GHz", "node0", &error);
	pid_t child;

	ktap_require(lease);
	ktap_equal(uncore_ratios(), 0xc14, "a lease writes");
	check_reading();
	check_refusal("uncore.max=2.1GHz", UNCADAPT_ERR_BUSY);
	ktap_ok(strstr(error.message, "this process"), "the holder is this process");

	child = fork();
	if (!child) {
		uncadapt_release(lease);
		_exit(0);
	}
	ktap_require(waitpid(child, NULL, 0) == child);
	ktap_equal(uncadapt_lease_check(lease, &error), 0, "a child's release leaves it");

	become(ROOT);
	sim("msr node0 0x620 constant 0xc15");
	become(ALICE);
	ktap_ok(uncadapt_lease_check(lease, &error) < 0 && strstr(error.message, "no longer holds"),
		"someone else's write is noticed");
	uncadapt_release(lease);
	uncadapt_release(NULL);
	ktap_equal(uncore_ratios(), 0xc1e, "releasing restores the original");
}

static void check_killed_holder(void)
{
	int ends[2], status;
	pid_t holder;

	ktap_require(!pipe(ends));
	holder = fork();
	if (!holder) {
		char byte;

		close(ends[1]);
		if (!uncadapt_lease("uncore.max=2GHz", NULL, NULL))
			_exit(1);
		/* The child keeps the descriptor until the test lets it go. */
		if (!fork())
			_exit((int)read(ends[0], &byte, 1));
		raise(SIGKILL);
	}
	ktap_require(waitpid(holder, &status, 0) == holder && WIFSIGNALED(status));
	ktap_equal(uncore_ratios(), 0xc1e, "a killed holder's lease ends while its child lives");
	close(ends[0]);
	close(ends[1]);
}

static void check_lasting_write(void)
{
	ktap_require(!uncadapt_write("uncore.max=2GHz", "node0", &error) &&
		     !uncadapt_write("uncore.max=2.2GHz", "node0", &error));
	ktap_equal(uncore_ratios(), 0xc16, "a write lasts");
	become(BOB);
	ktap_equal(uncadapt_reset(&error), 0, "another user does not undo it");
	become(ALICE);
	ktap_equal(uncadapt_reset(&error), 1, "its author does");
}

int main(void)
{
	char *before = sim_dump();

	grant("tune", "for user 2001\nprofile tune");
	become(ALICE);
	check_lease();
	check_killed_holder();
	check_lasting_write();
	check_refusal(NULL, UNCADAPT_ERR_INVALID);
	check_refusal("turbo=off,nonsense=1", UNCADAPT_ERR_UNKNOWN_NAME);
	check_refusal("turbo=off,uncore.max=20GHz", UNCADAPT_ERR_LIMIT);
	check_refusal("turbo=off,0x199=0", UNCADAPT_ERR_POLICY);
	check_refusal("turbo=off,prefetch.l1_region=off", UNCADAPT_ERR_UNAVAILABLE);
	become(ROOT);
	ktap_ok(sim_unchanged(before), "the chip is as it was");
	free(before);
	return ktap_done();
}
