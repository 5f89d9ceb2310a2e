/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_LAYOUT_H
#define UNCADAPT_LAYOUT_H

#include <uncore_adapt.h>

#include "arena.h"
#include "formula.h"

#define NO_OPERAND UINT32_MAX

/* A column of a stream's records, which is added into an operand. */
struct term {
	uint32_t stream;
	uint16_t column;
	uint8_t operand;
	uint8_t source; /* enum uad_source */
};

struct series {
	struct uncadapt_series public;
	struct formula formula;
	struct term *terms; /* none if the event cannot be read on this device */
	uint32_t term_count;
	bool has_core; /* it reads counters that a core's CPUs share */
	uint32_t core;
};

struct event {
	struct uncadapt_event public;
	const char **operands; /* their sources' names */
	uint32_t operand_count;
	uint32_t gauges; /* a bit for each operand that is not a counter */
	uint32_t energy; /* the first operand that moves in steps, or NO_OPERAND */
};

struct stream_layout {
	uint32_t device;
	uint32_t column_count;
};

/* How records turn into values: the same for a live session and for its recording. */
struct layout {
	struct arena arena;
	struct event *events;
	struct series *series;
	struct stream_layout *streams;
	const char **notices;
	uint32_t event_count;
	uint32_t series_count;
	uint32_t stream_count;
	uint32_t notice_count;
};

/* The records that were taken together. */
struct frame {
	const struct uad_record **records; /* by stream; NULL for those that have none */
	uint32_t *streams; /* those that have one, rising */
	uint32_t count;
};

static inline uint32_t valid_words(const struct stream_layout *stream)
{
	return UAD_VALID_WORDS(stream->column_count);
}

static inline size_t record_size(const struct stream_layout *stream)
{
	return sizeof(struct uad_record) +
	       (valid_words(stream) + stream->column_count) * sizeof(uint64_t);
}

static inline void frame_clear(struct frame *frame)
{
	while (frame->count)
		frame->records[frame->streams[--frame->count]] = NULL;
}

static inline void frame_add(struct frame *frame, uint32_t stream, const struct uad_record *record)
{
	frame->records[stream] = record;
	frame->streams[frame->count++] = stream;
}

/* @cores has a bit for each that an earlier series of the event has. */
static inline void series_mark_duplicate(struct series *series, uint64_t *cores)
{
	series->public.is_duplicate = cores[series->core / 64] >> series->core % 64 & 1;
	cores[series->core / 64] |= 1ULL << series->core % 64;
}

struct series *layout_add_series(struct layout *layout, uint32_t device, uint32_t node);
PRINTF_LIKE(2) void layout_notice(struct layout *layout, const char *format, ...);

#endif
