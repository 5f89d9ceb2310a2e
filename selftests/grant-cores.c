// SPDX-License-Identifier: BSD-3-Clause
/*
 * A grant of one thread shows no more of its sibling than a floor allows.
 * machines: zen4
 * kernels: newest
 */
#include "grant.h"

#define CORE_ENERGY 0xc001029a
#define ANY_THREAD  (1 << 21)

int main(void)
{
	uint64_t first, second;
	struct stream stream;
	int fd;

	grant("test", "for user 2001 cpus 0-2\nread CORE_ENERGY_STATUS\nevent cpu\n"
		      "for user 2002 cpus 3\nread CORE_ENERGY_STATUS");
	ktap_equal(floor_for(ALICE, "cpu0", msr(CORE_ENERGY)), 0, "a whole core has fast energy");
	ktap_equal(floor_for(ALICE, "cpu2", msr(CORE_ENERGY)), 100 * MS, "one thread has not");
	ktap_equal(floor_for(ALICE, "cpu2", event("cpu", 0xc0)), 0, "it has its own events");
	ktap_equal(floor_for(ALICE, "cpu2", event("cpu", ANY_THREAD | 0xc0)), -EACCES,
		   "but none that counts both threads");

	sleep_ns(100 * MS);
	ktap_require(!read_register(open_as(ALICE, "cpu2"), CORE_ENERGY, &first));
	sleep_ns(5 * MS);
	ktap_require(!read_register(open_as(BOB, "cpu3"), CORE_ENERGY, &second));
	ktap_equal(second, first, "the threads share one held reading");

	set_online(3, false);
	sleep_ns(100 * MS);
	stream = start_as(ALICE, "cpu2", msr(CORE_ENERGY), MS);
	fd = open_as(ALICE, "cpu2");
	ktap_require(!read_register(fd, CORE_ENERGY, NULL));
	set_online(3, true);
	ktap_ok(stream_reaches(&stream, UAD_STATE_STOPPED) && stream.producer->revoked,
		"a fast stream ends when the sibling comes online");
	sleep_ns(100 * MS);
	ktap_require(!read_register(fd, CORE_ENERGY, &first));
	sleep_ns(5 * MS);
	ktap_ok(!read_register(fd, CORE_ENERGY, &second) && second == first,
		"and pread slows down");
	return ktap_done();
}
