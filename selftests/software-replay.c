// SPDX-License-Identifier: BSD-3-Clause
/*
 * A recording with software counters, read by programs that know of them and that do not.
 * machines: host
 */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "format.h"
#include "ktap.h"

static uint8_t file[4096];
static size_t file_size;

struct outcome {
	int err;
	int hardware;
	int software;
	bool is_sound; /* each value has its series, event and total */
	bool is_truncated;
};

static struct outcome replay(const uint8_t *bytes, size_t size, bool follows, int at_a_time)
{
	const int fd = memfd_create("recording", 0);
	struct outcome outcome = { .is_sound = true };
	struct uncadapt_session *session;
	struct uncadapt_value values[64], total;

	ktap_require(pwrite(fd, bytes, size, 0) == (ssize_t)size);
	session = uncadapt_replay(fd, NULL);
	ktap_require(session && (!follows || !uncadapt_follow(session, NULL, NULL)));
	while ((outcome.err = uncadapt_drain(session, values, at_a_time, NULL)) > 0) {
		for (int i = 0; i < outcome.err; i++) {
			const struct uncadapt_series *series =
				uncadapt_series(session, values[i].series);
			const bool is_hardware =
				values[i].series < uncadapt_info(session)->series_count;

			outcome.hardware += is_hardware;
			outcome.software += !is_hardware;
			outcome.is_sound &= series && uncadapt_event(session, series->event) &&
					    !uncadapt_event_total(session, series->event, &total);
		}
	}
	outcome.is_truncated = uncadapt_info(session)->truncated;
	uncadapt_close(session);
	close(fd);
	return outcome;
}

/* The header of the first chunk of records. */
static size_t find_records(struct chunk_header *header)
{
	size_t offset = sizeof(struct file_header);

	for (;;) {
		memcpy(header, file + offset, sizeof(*header));
		if (header->type == CHUNK_RECORDS)
			return offset;
		offset += sizeof(*header) + header->size;
	}
}

/* With its checksums made right, so that the entries themselves are judged. */
static struct outcome replay_altered(void)
{
	struct chunk_header header;
	const size_t offset = find_records(&header);
	uint8_t copy[sizeof(file)], *payload = copy + offset + sizeof(header);

	memcpy(copy, file, file_size);
	for (long count = 1 + lrand48() % 3; count; count--)
		payload[lrand48() % header.size] = lrand48();
	header.payload_crc = crc32(0, payload, header.size);
	header.header_crc = chunk_header_crc(&header);
	memcpy(copy + offset, &header, sizeof(header));
	return replay(copy, file_size, true, 64);
}

int main(void)
{
	const int fd = open("selftests/data/format-2.unc", O_RDONLY);
	struct outcome whole, outcome;
	struct chunk_header header;
	int software = 0, refused = 0;
	bool holds = true;

	file_size = read(fd, file, sizeof(file));
	whole = replay(file, file_size, true, 64);
	outcome = replay(file, file_size, false, 64);
	ktap_ok(!whole.err && whole.is_sound && whole.software > whole.hardware,
		"a program that follows gets the counters");
	ktap_ok(!outcome.err && !outcome.software && outcome.hardware == whole.hardware,
		"any other gets the hardware's values alone");
	ktap_equal(replay(file, file_size, true, 1).software, whole.software, "one at a time too");

	for (size_t size = find_records(&header); size < file_size; size++) {
		outcome = replay(file, size, true, 64);
		holds &= !outcome.err && outcome.is_sound && outcome.is_truncated &&
			 outcome.software >= software;
		software = outcome.software;
	}
	ktap_ok(holds && software == whole.software, "every truncation is read as far as it goes");

	holds = true;
	srand48(7);
	for (int i = 0; i < 5000; i++) {
		outcome = replay_altered();
		holds &= outcome.is_sound && (!outcome.err || outcome.err == -EBADMSG);
		refused += !!outcome.err;
	}
	ktap_ok(holds && refused, "altered entries are read or refused (%d of 5000)", refused);
	return ktap_done();
}
