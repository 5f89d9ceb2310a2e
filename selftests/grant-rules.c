// SPDX-License-Identifier: BSD-3-Clause
/*
 * Each kind of rule opens what it names, by each path, and nothing beside it.
 * machines: haswell
 */
#include "grant.h"
#include "raw-paths.h"

#define UNKNOWN 0x1a4
#define BOTH	"\nread 0x611\nevent uncore_imc_0"

static int attempt(uid_t user, const char *device, size_t path, uint64_t address)
{
	int fd, err;

	become(user);
	fd = open_device(device);
	err = paths[path].read(fd, address);
	close(fd);
	become(ROOT);
	return err;
}

static void test_whom_and_where(void)
{
	static const struct {
		const char *name, *text;
		uid_t user;
		const char *device;
		int result;
	} cases[] = {
		{ "the user", "for user 2001" BOTH, ALICE, "node0", 0 },
		{ "another user", "for user 2001" BOTH, BOB, "node0", -EACCES },
		{ "the primary group", "for group 2102" BOTH, BOB, "node0", 0 },
		{ "a supplementary group", "for group 3000" BOTH, CAROL, "node0", 0 },
		{ "another group", "for group 3000" BOTH, BOB, "node0", -EACCES },
		{ "a user's id as a group's", "for group 2001" BOTH, ALICE, "node0", -EACCES },
		{ "only the privileged", "for privileged" BOTH, ALICE, "node0", -EACCES },
		{ "a granted CPU", "for user 2001 cpus 0" BOTH, ALICE, "cpu0", 0 },
		{ "its neighbour", "for user 2001 cpus 1" BOTH, ALICE, "cpu0", -EACCES },
		{ "its node", "for user 2001 cpus 1" BOTH, ALICE, "node0", 0 },
		{ "another node", "for user 2001 cpus 1" BOTH, ALICE, "node1", -EACCES },
		{ "what has no rule", "for user 2001\nread 0x610\nevent uncore_imc_1", ALICE,
		  "node0", -EACCES },
		{ "another user's CPUs", "for user 2001 cpus 2" BOTH "\nfor user 2002" BOTH, ALICE,
		  "node0", -EACCES },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		grant("test", cases[i].text);
		for (size_t path = 0; path < COUNT(paths); path++)
			ktap_equal(attempt(cases[i].user, cases[i].device, path, PKG_ENERGY),
				   cases[i].result, "%s by %s", cases[i].name, paths[path].name);
	}
}

static void test_registers(void)
{
	static const struct {
		const char *name, *rules, *device;
		uint64_t address;
		int result;
	} cases[] = {
		{ "an unknown register", "read 0x1a4", "cpu0", UNKNOWN, 0 },
		{ "the next one", "read 0x1a4", "cpu0", UNKNOWN + 2, -EACCES },
		{ "a write rule's register", "write 0x1a4", "cpu0", UNKNOWN, 0 },
		{ "all 32 bits of 32", "read 0x611 mask 0xffffffff", "node0", PKG_ENERGY, 0 },
		{ "two halves", "read 0x611 mask 0xffff\nread 0x611 mask 0xffff0000", "node0",
		  PKG_ENERGY, 0 },
	};
	char text[128];

	for (size_t i = 0; i < COUNT(cases); i++) {
		snprintf(text, sizeof(text), "for user 2001\n%s", cases[i].rules);
		grant("test", text);
		for (size_t path = 0; paths[path].read != by_event; path++)
			ktap_equal(attempt(ALICE, cases[i].device, path, cases[i].address),
				   cases[i].result, "%s by %s", cases[i].name, paths[path].name);
	}
}

static struct uad_channel field(int shift, int width)
{
	struct uad_channel channel = msr(POWER_LIMIT);

	channel.flags = UAD_CHANNEL_GAUGE;
	channel.shift = shift;
	channel.width = width;
	return channel;
}

static void test_fields(void)
{
	struct uad_access accesses[] = { { POWER_LIMIT, .mask = 0x0f00 },
					 { POWER_LIMIT, .mask = 0x1ff00 },
					 { POWER_LIMIT } };
	struct stream stream;
	char text[256] = "";
	int fd;

	sim("msr all %#x constant 0x12345678", POWER_LIMIT);
	grant("test", "for user 2001\nread 0x610 mask 0xff00");
	fd = open_as(ALICE, "node0");
	ktap_equal(by_pread(fd, POWER_LIMIT), -EACCES, "a field is not enough for pread");
	ktap_ok(batch(fd, accesses, 3) == 2 && accesses[0].value == 0x600 && !accesses[1].value &&
			!accesses[2].value,
		"a batch reads inside the field, and not a bit more");
	ktap_ok(read(fd, text, sizeof(text) - 1) > 0 && strstr(text, " 0x0000000000005600 ") &&
			strstr(text, "mask=0xff00"),
		"the text shows the field alone");
	stream = start_as(ALICE, "node0", field(8, 8), 0);
	ktap_equal(stream_read_now(&stream).values[0], 0x56, "a channel records the field");
	ktap_ok(by_channel(fd, field(7, 8)) == -EACCES && by_channel(fd, field(8, 9)) == -EACCES &&
			by_channel(fd, field(8, 0)) == -EACCES,
		"and reaches past neither end");
}

static void test_events(void)
{
	static const struct {
		const char *rule, *pmu;
		uint64_t config, config1;
		int result;
	} cases[] = {
		{ "uncore_imc*", "uncore_imc_4", CAS_READ, 0, 0 },
		{ "uncore_imc*", "uncore_ha_0", 1, 0, -EACCES },
		{ "uncore_imc", "uncore_imc_4", CAS_READ, 0, -EACCES },
		{ "uncore_imc_0 config 0x304", "uncore_imc_0", CAS_READ, 0, 0 },
		{ "uncore_imc_0 config 0x304", "uncore_imc_0", CAS_WRITE, 0, -EACCES },
		{ "uncore_imc_0 config 0x304", "uncore_imc_0", CAS_READ, 1, -EACCES },
		{ "uncore_imc_0 config 0x4 mask 0xff", "uncore_imc_0", CAS_WRITE, 0, 0 },
		{ "uncore_imc_0 config 0x4 mask 0xff", "uncore_imc_0", 0x305, 0, -EACCES },
		{ "cpu*", "cpu", 0xc0, 0, 0 },
		{ "cpu*", "cpu_clock", 0, 0, -EACCES },
	};
	char text[128];

	for (size_t i = 0; i < COUNT(cases); i++) {
		struct uad_channel channel = event(cases[i].pmu, cases[i].config);

		channel.config[1] = cases[i].config1;
		snprintf(text, sizeof(text), "for user 2001\nevent %s", cases[i].rule);
		grant("test", text);
		become(ALICE);
		ktap_equal(try_channel("cpu0", channel), cases[i].result, "%s: %s %#lx,%lx",
			   cases[i].rule, cases[i].pmu, cases[i].config, cases[i].config1);
		become(ROOT);
	}
}

static void test_handing_on(void)
{
	for (size_t path = 0; path < COUNT(paths); path++) {
		int alices = open_as(ALICE, "node0"), later = open_as(ALICE, "node0");
		int bobs = open_as(BOB, "node0");

		grant("test", "for user 2001" BOTH);
		become(BOB);
		ktap_equal(paths[path].read(alices, PKG_ENERGY), 0,
			   "a descriptor brings its opener's rights, by %s", paths[path].name);
		become(ALICE);
		ktap_equal(paths[path].read(bobs, PKG_ENERGY), -EACCES, "and not its holder's");
		become(ROOT);
		ktap_require(!by_pread(later, PKG_ENERGY));
		grant("test", "for user 2002" BOTH);
		become(BOB);
		ktap_equal(paths[path].read(later, PKG_ENERGY), -EACCES,
			   "and loses them with the opener's grant");
		become(ROOT);
	}
}

static void test_batch_on_all(void)
{
	struct uad_access accesses[] = { { APERF, .device = UAD_DEVICE_CPU(1) },
					 { APERF, .device = UAD_DEVICE_CPU(2) },
					 { UNKNOWN, .device = UAD_DEVICE_NODE(0) },
					 { APERF, .device = UAD_DEVICE_CPU(1 << 20) },
					 { APERF, .device = UINT32_MAX } };
	static const int errors[] = { 0, -EACCES, -EXDEV, -ENXIO, -ENXIO };

	grant("test", "for user 2001 cpus 1\nread APERF\nread 0x1a4");
	ktap_require(batch(open_as(ALICE, "all"), accesses, COUNT(accesses)) >= 0);
	for (size_t i = 0; i < COUNT(accesses); i++)
		ktap_equal(accesses[i].error, errors[i], "a batch's access to device %#x",
			   accesses[i].device);
}

int main(void)
{
	test_whom_and_where();
	test_registers();
	test_fields();
	test_events();
	test_handing_on();
	test_batch_on_all();
	return ktap_done();
}
