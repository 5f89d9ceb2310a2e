// SPDX-License-Identifier: BSD-3-Clause
/*
 * The module samples a program's memory, whatever the program does to it, within a user's limits.
 * machines: haswell
 */
#include <uncore_adapt_software.h>

#include "grant.h"

#define PAGE   4096UL
#define STRIDE (2 * PAGE)
#define ROWS   3
#define LAST   (UAD_ROW_SLOTS - 1)

static struct uad_channel wanted[4];
static char *area; /* has UAD_MAX_ROWS rows */
static int memory;

static struct uad_channel word(uint64_t address)
{
	return (struct uad_channel){ .source = UAD_SOURCE_SOFTWARE, .address = address };
}

static struct uad_stream_config over(struct uad_stream_config config, uint32_t rows)
{
	config.rows = (uintptr_t)area;
	config.row_stride = STRIDE;
	config.row_count = rows;
	return config;
}

static struct uad_stream_config usual(uint64_t period_ns)
{
	wanted[0] = word(UAD_SLOT_VALUE(0));
	wanted[1] = word(UAD_SLOT_VALUE(LAST));
	wanted[1].flags = UAD_CHANNEL_GAUGE;
	wanted[2] = word(UAD_SLOT_RANK(LAST));
	wanted[3] = word(UAD_SLOT_RANK(0));
	return over(plan(wanted, COUNT(wanted), period_ns, period_ns ? 1024 : 0), ROWS);
}

static struct uad_slot *row(int index)
{
	return (struct uad_slot *)(area + index * STRIDE);
}

static void map_area(void)
{
	memory = memfd_create("rows", 0);
	ktap_require(!ftruncate(memory, UAD_MAX_ROWS * STRIDE));
	area = mmap(NULL, UAD_MAX_ROWS * STRIDE, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
	ktap_require(area != MAP_FAILED);
}

static int try_as(uid_t user, const char *device, struct uad_stream_config config)
{
	int err;

	become(user);
	err = try_config(device, config);
	become(ROOT);
	return err;
}

static void test_values(void)
{
	struct stream stream;
	struct sample sample;

	row(0)[0].value = 5;
	stream = stream_start("cpu1", usual(10 * MS));
	row(2)[0].value = -2;
	row(ROWS)[0].value = 100;
	row(0)[LAST] = (struct uad_slot){ 11, 7 };
	row(1)[LAST] = (struct uad_slot){ 22, UINT64_MAX };
	row(2)[LAST] = (struct uad_slot){ 33, 0 };
	sleep_ns(100 * MS);
	stream_drain(&stream);
	sample = stream.last;
	ktap_equal(stream.first.values[0], 5, "a value is recorded as it stands");
	ktap_ok(!sample.flags && sample.valid == 0xf && sample.values[0] == 3 && !sample.values[3],
		"a tick sums the stream's rows, and no other");
	ktap_ok(sample.values[1] == 22 && sample.values[2] == UINT64_MAX, "the highest rank wins");

	set_online(1, false);
	row(1)[0].value = 10;
	set_online(1, true);
	ktap_require(stream_reaches(&stream, UAD_STATE_RUNNING));
	sample = stream_read_now(&stream);
	ktap_ok(sample.values[0] == 13 && sample.valid == 0xf && !sample.gaps[0] && !sample.gaps[1],
		"nothing is missed while the CPU is offline");

	ktap_require(!munmap(area, UAD_MAX_ROWS * STRIDE) && !ftruncate(memory, 0) &&
		     !close(memory));
	map_area();
	memset(area, 0x55, ROWS * STRIDE);
	sleep_ns(50 * MS);
	ktap_equal(stream_stop(&stream).values[0], 13,
		   "rows that are truncated and unmapped stand still");
	ktap_ok(stream_adds_up(&stream), "every tick is accounted for");
	stream_close(&stream);
}

#define REFUSED(error, change)                                          \
	do {                                                            \
		struct uad_stream_config config = usual(0);             \
		change;                                                 \
		ktap_equal(try_config("cpu0", config), error, #change); \
	} while (0)

static void test_malformed(void)
{
	void *read_only = mmap(NULL, ROWS * STRIDE, PROT_READ, MAP_SHARED, memory, 0);
	struct uad_channel *many = repeated(word(0));

	REFUSED(-EINVAL, wanted[1].address = PAGE);
	REFUSED(-EINVAL, wanted[1].address = 4);
	REFUSED(-EINVAL, wanted[1].flags = UAD_CHANNEL_ROTATE);
	REFUSED(-EINVAL, wanted[1] = msr(APERF));
	REFUSED(-EINVAL, wanted[0] = msr(APERF));
	REFUSED(-EINVAL, config.rows += 16);
	REFUSED(-EINVAL, config.row_stride += 16);
	REFUSED(-EINVAL, config.row_count = 0);
	REFUSED(-E2BIG, config.row_count = UAD_MAX_ROWS + 1);
	REFUSED(-E2BIG, config.row_count = 1U << 30);
	REFUSED(-E2BIG, config = over(plan(many, UAD_MAX_CHANNELS, 0, 0), 17));
	REFUSED(0, config = over(plan(many, UAD_MAX_CHANNELS, 0, 0), 16));
	REFUSED(-EFAULT, config.rows = 0);
	REFUSED(-EFAULT, config.rows = -PAGE);
	REFUSED(-EFAULT, config.rows = (uintptr_t)read_only);
	REFUSED(-EFAULT, config.row_stride = 1U << 31);
	munmap(read_only, ROWS * STRIDE);
}

static void test_policy(void)
{
	struct stream stream;

	ktap_equal(try_as(ALICE, "cpu0", usual(10 * MS)), -EACCES, "a timer needs a grant");
	grant("slow", "for user 2001 cpus 0\nread APERF every 10ms\n");
	ktap_equal(try_as(ALICE, "cpu1", usual(10 * MS)), -EACCES, "on that CPU");
	ktap_equal(try_as(ALICE, "node0", usual(10 * MS)), -EACCES, "not merely on its node");
	ktap_ok(try_as(ALICE, "cpu0", usual(MS)) == -ERANGE && wanted[0].floor_ns == 10 * MS,
		"and keeps to its floor");
	grant("energy", "for user 2002 cpus 0\nread PKG_ENERGY_STATUS\nevent power\n");
	ktap_equal(try_as(BOB, "cpu0", usual(10 * MS)), -ERANGE, "shared energy's too");
	become(ALICE);
	stream = stream_start("cpu0", usual(10 * MS));
	become(ROOT);
	drop("slow");
	ktap_ok(stream.producer->revoked, "the stream ends with the grant");
	stream_close(&stream);
}

static void test_limit(const char *parameter, const char *value, uint32_t rows, int refusal)
{
	char path[128];
	struct stream stream;

	snprintf(path, sizeof(path), "/sys/module/uncore_adapt/parameters/%s", parameter);
	ktap_require(!write_file(path, value));
	become(ALICE);
	stream = stream_start("cpu0", over(usual(0), rows));
	become(ROOT);
	ktap_equal(try_as(ALICE, "cpu1", over(usual(0), rows)), refusal, "rows count against %s",
		   parameter);
	stream_close(&stream);
	ktap_equal(try_as(ALICE, "cpu1", over(usual(0), rows)), 0, "until the stream is closed");
	ktap_require(!write_file(path, "32768"));
}

static long pinned_pages(void)
{
	FILE *file = fopen("/proc/vmstat", "r");
	long pinned = 0, count;
	char name[64];

	ktap_require(file && !write_file("/proc/sys/vm/stat_refresh", "1"));
	while (fscanf(file, "%63s %ld", name, &count) == 2) {
		if (!strcmp(name, "nr_foll_pin_acquired"))
			pinned += count;
		if (!strcmp(name, "nr_foll_pin_released"))
			pinned -= count;
	}
	fclose(file);
	return pinned;
}

int main(void)
{
	const long before = pinned_pages();
	struct stream stream;

	map_area();
	test_values();
	test_malformed();
	test_policy();
	grant("plain", "for user 2001\nread APERF\n");
	test_limit("user_ring_mib", "1", 200, -EDQUOT);
	test_limit("user_channels", "300", UAD_MAX_ROWS, -ENOSPC);

	stream = stream_open("cpu0", usual(0));
	ktap_equal(pinned_pages() - before, ROWS, "only an open stream's rows are pinned");
	stream_close(&stream);
	return ktap_done();
}
