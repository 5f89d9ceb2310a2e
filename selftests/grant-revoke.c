// SPDX-License-Identifier: BSD-3-Clause
/*
 * Taking a right away ends the streams that used it, and no others.
 * machines: haswell
 */
#include "grant.h"

#define ENERGY "read 0x611\n"
#define REST   "read APERF\nevent uncore_imc_0\n"

static bool is_revoked(struct stream *stream)
{
	stream_drain(stream);
	return stream->producer->state == UAD_STATE_STOPPED && stream->producer->revoked &&
	       stream_poll(stream, 0) & POLLHUP &&
	       stream->last.flags == (UAD_RECORD_STOP | UAD_RECORD_REVOKED) && stream->last.valid &&
	       call(stream->fd, UAD_IOC_READ_NOW, NULL) == -EPIPE;
}

/* Changes Alice's set to @text. Returns a letter for each stream: x ended, - runs on. */
static const char *after(const char *text)
{
	static char fates[7];
	struct stream streams[6];
	uint64_t heads[6];

	grant("alice", "for user 2001\n" ENERGY REST);
	streams[0] = start_as(ALICE, "node0", msr(PKG_ENERGY), MS);
	streams[1] = start_as(ALICE, "cpu0", msr(APERF), MS);
	streams[2] = start_as(ALICE, "cpu2", msr(APERF), MS);
	streams[3] = start_as(ALICE, "node1", event("uncore_imc_0", CAS_READ), MS);
	streams[4] = start_as(BOB, "node1", event("uncore_imc_0", CAS_READ), MS);
	streams[5] = start_as(ROOT, "node0", msr(PKG_ENERGY), MS);
	if (text)
		grant("alice", text);
	else
		drop("alice");

	for (size_t i = 0; i < COUNT(streams); i++) {
		fates[i] = is_revoked(&streams[i]) ? 'x' : '-';
		heads[i] = streams[i].producer->head;
	}
	sleep_ns(100 * MS);
	for (size_t i = 0; i < COUNT(streams); i++) {
		if ((streams[i].producer->head == heads[i]) != (fates[i] == 'x'))
			fates[i] = '?';
		stream_close(&streams[i]);
	}
	return fates;
}

static void test_streams(void)
{
	static const struct {
		const char *name, *text, *fates;
	} cases[] = {
		{ "the same set again", "for user 2001\n" ENERGY REST, "------" },
		{ "a drop", NULL, "xxxx--" },
		{ "another user", "for user 2003\n" ENERGY REST, "xxxx--" },
		{ "the same rights by a group", "for group 2101\n" ENERGY REST, "------" },
		{ "a register less", "for user 2001\n" REST, "x-----" },
		{ "only a field", "for user 2001\nread 0x611 mask 0xffff\n" REST, "x-----" },
		{ "a floor", "for user 2001\nread 0x611 every 1ms\n" REST, "x-----" },
		{ "one package", "for user 2001 cpus 0-1\n" ENERGY REST, "--xx--" },
		{ "a part of a package", "for user 2001 cpus 0,2-3\n" ENERGY REST, "x-----" },
		{ "another config",
		  "for user 2001\n" ENERGY "read APERF\nevent uncore_imc_0 config 0x1", "---x--" },
	};

	grant("bob", "for user 2002\n" REST);
	for (size_t i = 0; i < COUNT(cases); i++) {
		const char *fates = after(cases[i].text);

		ktap_ok(!strcmp(fates, cases[i].fates), "%s: %s", cases[i].name, fates);
	}
	grant("second", "for user 2001\n" REST);
	ktap_ok(!strcmp(after(NULL), "x-----"), "what a second set also grants survives a drop");
}

static void test_other_states(void)
{
	struct uad_channel channel = msr(APERF);
	struct stream waiting, paused;

	become(BOB);
	waiting = stream_open("cpu0", plan(&channel, 1, MS, 4));
	paused = start_as(BOB, "cpu3", channel, MS);
	set_online(3, false);
	drop("bob");
	set_online(3, true);
	ktap_equal(call(waiting.fd, UAD_IOC_START, NULL), -EACCES,
		   "a stream that was only configured cannot start");
	sleep_ns(100 * MS);
	ktap_ok(paused.producer->state == UAD_STATE_STOPPED && paused.producer->revoked,
		"a paused one does not resume");
}

static void test_library(void)
{
	struct uncadapt_value values[1024], power, aperf;
	struct uncadapt_snapshot *snapshot;
	struct uncadapt_session *session;
	bool told = false;

	grant("carol", "for user 2003\nread 0x606\n" ENERGY REST);
	become(CAROL);
	session = uncadapt_open("power.package,aperf", "cpu0", 10 * MS, NULL, &error);
	become(ROOT);
	ktap_require(session && !uncadapt_start(session, &error));
	snapshot = uncadapt_snapshot_new(session, &error);
	sleep_ns(300 * MS);
	grant("carol", "for user 2003\n" REST);
	sleep_ns(300 * MS);
	ktap_ok(uncadapt_snapshot_now(snapshot, &error) && said("withdrawn"),
		"the library refuses a snapshot, and says why");
	ktap_require(!uncadapt_stop(session, &error));
	while (uncadapt_drain(session, values, COUNT(values), &error) > 0)
		;
	for (uint32_t i = 0; uncadapt_notice(session, i); i++)
		told |= !!strstr(uncadapt_notice(session, i), "withdrawn");
	ktap_ok(told, "it gives a notice");
	ktap_require(!uncadapt_event_total(session, 0, &power) &&
		     !uncadapt_event_total(session, 1, &aperf));
	ktap_ok(ktap_is_equal(power.flags, UNCADAPT_VALID | UNCADAPT_PARTIAL) &&
			ktap_is_within(power.value, 100, 1),
		"the total so far is right, and marked as partial");
	ktap_ok(aperf.flags == UNCADAPT_VALID && aperf.interval_ns >= 600 * MS,
		"the other event is measured to the end");
}

int main(void)
{
	test_streams();
	test_other_states();
	test_library();
	return ktap_done();
}
