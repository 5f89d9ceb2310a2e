// SPDX-License-Identifier: BSD-3-Clause
/* Records and entries as they are stored. */
#include <string.h>

#include "format.h"

static const struct {
	uint8_t numbers;
	uint8_t texts;
} entry_shapes[ENTRY_TYPES] = {
	[ENTRY_FRAME] = { 1 }, [ENTRY_TRACK] = { 3, 2 },  [ENTRY_VALUE] = { 2 },
	[ENTRY_FLAGS] = { 2 }, [ENTRY_NOTICE] = { 0, 1 },
};

struct history *histories_new(struct layout *layout)
{
	struct history *histories = ARENA_NEW(&layout->arena, struct history, layout->stream_count);

	for (uint32_t i = 0; histories && i < layout->stream_count; i++) {
		const struct stream_layout *stream = &layout->streams[i];

		histories[i] = (struct history){
			.record = arena_array(&layout->arena, 1, record_size(stream)),
			.slopes = ARENA_NEW(&layout->arena, uint64_t, 1 + stream->column_count),
			.valid_words = valid_words(stream),
			.column_count = stream->column_count,
		};
		if (!histories[i].record || !histories[i].slopes)
			return NULL;
	}
	return histories;
}

size_t record_max_size(const struct history *history)
{
	/* The tag, tick, flags, two gaps and the time come first. */
	return (size_t)(6 + history->valid_words + history->column_count) * MAX_VARINT_SIZE;
}

static inline uint8_t *put_varint(uint8_t *out, uint64_t number)
{
	for (; __builtin_expect(number > 0x7f, 0); number >>= 7)
		*out++ = number | 0x80;
	*out++ = number;
	return out;
}

/* Small differences of either sign become small numbers. */
static inline uint8_t *put_difference(uint8_t *out, uint64_t difference)
{
	return put_varint(out, difference << 1 ^ (uint64_t)((int64_t)difference >> 63));
}

static inline uint8_t *put_column(uint8_t *out, __u64 *last, uint64_t *slope, uint64_t value)
{
	const uint64_t step = value - *last, surprise = step - *slope;

	*last = value;
	*slope = step;
	return put_difference(out, surprise);
}

static bool follows(const struct history *history, const struct uad_record *record)
{
	const struct uad_record *last = history->record;

	if (record->tick != last->tick + 1 || record->flags || record->gaps[0] != last->gaps[0] ||
	    record->gaps[1] != last->gaps[1])
		return false;
	for (uint32_t i = 0; i < history->valid_words; i++)
		if (record->data[i] != last->data[i])
			return false;
	return true;
}

static uint8_t *put_header(uint8_t *out, const struct history *history,
			   const struct uad_record *record)
{
	struct uad_record *last = history->record;

	out = put_difference(out, record->tick - last->tick);
	out = put_varint(out, record->flags);
	for (size_t i = 0; i < ARRAY_SIZE(record->gaps); i++) {
		last->gaps[i] = record->gaps[i];
		out = put_varint(out, record->gaps[i]);
	}
	for (uint32_t i = 0; i < history->valid_words; i++) {
		last->data[i] = record->data[i];
		out = put_varint(out, record->data[i]);
	}
	return out;
}

/* Needs record_max_size() bytes at @out, and returns the end of what it wrote. */
uint8_t *record_encode(uint8_t *out, struct history *history, uint64_t tag,
		       const struct uad_record *record)
{
	struct uad_record *const last = history->record;
	const __u64 *const values = record->data + history->valid_words;
	__u64 *const last_values = last->data + history->valid_words;
	const size_t count = history->column_count;
	uint64_t *const slopes = history->slopes;

	if (__builtin_expect(follows(history, record), 1))
		out = put_varint(out, tag);
	else
		out = put_header(put_varint(out, tag | TAG_HAS_HEADER), history, record);
	last->tick = record->tick;

	out = put_column(out, &last->time_ns, slopes, record->time_ns);
	for (size_t i = 0; i < count; i++)
		out = put_column(out, &last_values[i], &slopes[1 + i], values[i]);
	return out;
}

/* Likewise with MAX_ENTRY_SIZE bytes. The types are numbered on from the streams. */
uint8_t *entry_encode(uint8_t *out, uint32_t stream_count, const struct entry *entry)
{
	out = put_varint(out, (uint64_t)(stream_count + entry->type) << TAG_BITS);
	for (int i = 0; i < entry_shapes[entry->type].numbers; i++)
		out = put_difference(out, entry->numbers[i]);
	for (int i = 0; i < entry_shapes[entry->type].texts; i++)
		out = mempcpy(out, entry->texts[i], strlen(entry->texts[i]) + 1);
	return out;
}

bool varint_decode(const uint8_t **in, const uint8_t *end, uint64_t *number)
{
	uint64_t result = 0;

	for (unsigned int shift = 0; shift < 64 && *in != end; shift += 7) {
		const uint8_t byte = *(*in)++;

		result |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80) {
			*number = result;
			return true;
		}
	}
	return false;
}

/* Once it has run out, it yields zeros. */
struct cursor {
	const uint8_t *in;
	const uint8_t *end;
	bool whole;
};

static inline uint64_t get_varint(struct cursor *cursor)
{
	uint64_t number = 0;

	cursor->whole &= varint_decode(&cursor->in, cursor->end, &number);
	return number;
}

static inline uint64_t get_difference(struct cursor *cursor)
{
	const uint64_t number = get_varint(cursor);

	return number >> 1 ^ -(number & 1);
}

static inline void get_column(struct cursor *cursor, __u64 *value, uint64_t *slope)
{
	*slope += get_difference(cursor);
	*value += *slope;
}

/* Decodes what follows @tag into the history's record. Fails if that is not all there. */
bool record_decode(const uint8_t **in, const uint8_t *end, struct history *history, uint64_t tag)
{
	struct cursor cursor = { *in, end, true };
	struct uad_record *record = history->record;

	if (tag & TAG_HAS_HEADER) {
		record->tick += get_difference(&cursor);
		record->flags = get_varint(&cursor);
		for (size_t i = 0; i < ARRAY_SIZE(record->gaps); i++)
			record->gaps[i] = get_varint(&cursor);
		for (uint32_t i = 0; i < history->valid_words; i++)
			record->data[i] = get_varint(&cursor);
	} else {
		record->tick++;
		record->flags = 0;
	}
	get_column(&cursor, &record->time_ns, history->slopes);
	for (size_t i = 0; i < history->column_count; i++)
		get_column(&cursor, &record->data[history->valid_words + i],
			   &history->slopes[1 + i]);
	*in = cursor.in;
	return cursor.whole;
}

/* Likewise for an entry that has its type. Its texts stay where they are. */
bool entry_decode(const uint8_t **in, const uint8_t *end, struct entry *entry)
{
	struct cursor cursor = { *in, end, true };

	for (int i = 0; i < entry_shapes[entry->type].numbers; i++)
		entry->numbers[i] = get_difference(&cursor);
	for (int i = 0; i < entry_shapes[entry->type].texts; i++) {
		const uint8_t *last =
			memchr(cursor.in, 0, min_u64(end - cursor.in, MAX_ENTRY_SIZE));

		entry->texts[i] = (const char *)cursor.in;
		if (!last)
			return false;
		cursor.in = last + 1;
	}
	*in = cursor.in;
	return cursor.whole;
}
