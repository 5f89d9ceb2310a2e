/* SPDX-License-Identifier: BSD-3-Clause */
/* Uncore boxes with no driver, without the library. */
#ifndef RAW_BOX_H
#define RAW_BOX_H

#include "raw-write.h"

#define IMC(n, offset)	UAD_BOX_ADDRESS(UAD_BOX_IMC, n, offset)
#define CBOX(n, offset) UAD_BOX_ADDRESS(UAD_BOX_CHA, n, offset)

/* Of Haswell-EP. */
enum {
	IMC_CTR0 = 0xa0,
	IMC_CTR3 = 0xb8,
	IMC_CTL0 = 0xd8,
	IMC_CTL3 = 0xe4,
	IMC_BOX_CTL = 0xf4,
	CBOX_CTL0 = 0xe01,
	CBOX_CTR0 = 0xe08,
};

#define FREEZE (1 << 8)
#define ENABLE (1 << 22)

/* Returns how many there are, which is at most @room. */
static inline uint32_t list_of(unsigned long command, void *items, uint32_t room)
{
	struct uad_list list = { (uintptr_t)items, room };
	const int fd = open_device("all");

	ktap_require(!call(fd, command, &list) && list.count <= room);
	close(fd);
	return list.count;
}

/* Every event and register of every box, to those that a "for" line names. */
static inline void grant_boxes(const char *name, const char *whom)
{
	struct uad_register registers[256];
	const uint32_t count = list_of(UAD_IOC_REGISTERS, registers, COUNT(registers));
	char text[8192], *end = text;

	end += sprintf(end, "for %s\n", whom);
	end += sprintf(end, "event uncore_imc*\nevent uncore_edc*\nevent uncore_cbox*\n"
			    "event uncore_cha*\nevent uncore_pcu\n");
	for (uint32_t i = 0; i < count; i++)
		if (UAD_BOX_INSTANCE_OF(registers[i].address) == UAD_BOX_EVERY)
			end += sprintf(end, "write %#llx\n", registers[i].address);
	grant(name, text);
}

static inline int try_as(uid_t user, const char *device, struct uad_channel channel)
{
	int err;

	become(user);
	err = try_channel(device, channel);
	become(ROOT);
	return err;
}

static inline struct stream start_all_as(uid_t user, const char *device,
					 struct uad_channel *channels, uint32_t count)
{
	struct stream stream;

	become(user);
	stream = stream_start(device, plan(channels, count, 0, 0));
	become(ROOT);
	return stream;
}

/* @box is as the simulator takes it: "node0 imc_4". */
static inline bool box_holds(const char *box, int offset, uint64_t value)
{
	return ktap_is_equal(sim("box %s read %#x", box, offset), value);
}

/* Whether the first channel is valid, and has this total. */
static inline bool has_counted(const struct stream *stream, uint64_t total)
{
	const struct sample sample = stream_read_now(stream);

	return ktap_is_equal(sample.valid & 1, 1) && ktap_is_equal(sample.values[0], total);
}

/*
 * Puts a carry before each of the next few reads of node0's first channel in turn. Each reading
 * of @stream, which began at @base, must be the true total of before or after it.
 */
static inline bool is_exact_across_carries(const struct stream *stream, uint64_t base,
					   uint64_t gap_ns)
{
	for (int reads = 1; reads <= 6; reads++) {
		read_memory_for("node0", 1e9, MS);
		stream_read_now(stream);
		sim("box node0 imc_0 carry %d", reads);
		for (int i = 0; i <= reads; i++) {
			const uint64_t before = sim("box node0 imc_0 total %#x", CAS_READ) - base;
			struct sample sample;

			sleep_ns(gap_ns);
			sample = stream_read_now(stream);
			if (!ktap_is_equal(sample.valid, 1) ||
			    (sample.values[0] != before &&
			     !ktap_is_equal(sample.values[0],
					    sim("box node0 imc_0 total %#x", CAS_READ) - base)))
				return false;
		}
	}
	return ktap_is_equal(stream_latest(stream).values[0] >> 32 >= 5, true);
}

#endif
