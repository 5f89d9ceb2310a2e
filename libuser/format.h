/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_FORMAT_H
#define UNCADAPT_FORMAT_H

/* The recording format, which Documentation/recording-format.md describes. */

#include <zlib.h>

#include "entry.h"
#include "layout.h"

#define FORMAT_MAGIC   "\x89UNC\r\n\x1a\n"
#define FORMAT_VERSION 2 /* 1 is the same, with no entries */

#define MAX_CHUNK_SIZE	(128U << 20)
#define MAX_VARINT_SIZE 10
#define MAX_ENTRY_SIZE	(4 * MAX_VARINT_SIZE + sizeof(struct uncadapt_error))

struct file_header {
	char magic[8] __attribute__((nonstring));
	uint32_t version;
};

enum chunk_type {
	CHUNK_DESCRIPTION = 1,
	CHUNK_STATUS,
	CHUNK_RECORDS,
};

/* With a checksum of its own, so that a damaged size does not pass for a file cut short. */
struct chunk_header {
	uint32_t type;
	uint32_t size;
	uint32_t payload_crc;
	uint32_t header_crc;
};

struct status {
	uint64_t start_ns;
	uint64_t time_ns;
	int64_t realtime_offset_ns;
	uint64_t lost;
	uint64_t missed;
	uint64_t throttled;
	uint64_t is_last;
};

/* The low bits of the number that begins a record; the rest is its stream, or an entry's type. */
enum {
	TAG_HAS_HEADER = 1,
	TAG_ENDS_FRAME = 2,
	TAG_BITS = 2,
};

/*
 * What writer and reader both know about a stream. A column is stored as its
 * difference from a straight line through its last two values.
 */
struct history {
	struct uad_record *record; /* the last one */
	uint64_t *slopes; /* of the time, then of each column */
	uint32_t valid_words;
	uint32_t column_count;
};

static inline uint32_t chunk_header_crc(const struct chunk_header *header)
{
	return crc32(0, (const Bytef *)header, offsetof(struct chunk_header, header_crc));
}

struct history *histories_new(struct layout *layout);
size_t record_max_size(const struct history *history);
uint8_t *record_encode(uint8_t *out, struct history *history, uint64_t tag,
		       const struct uad_record *record);
uint8_t *entry_encode(uint8_t *out, uint32_t stream_count, const struct entry *entry);
bool entry_decode(const uint8_t **in, const uint8_t *end, struct entry *entry);
bool varint_decode(const uint8_t **in, const uint8_t *end, uint64_t *number);
bool record_decode(const uint8_t **in, const uint8_t *end, struct history *history, uint64_t tag);

struct json_object *description_encode(const struct layout *layout,
				       const struct uncadapt_info *info);
int description_decode(struct layout *layout, struct uncadapt_info *info, const char *text,
		       size_t size, struct uncadapt_error *error);

#endif
