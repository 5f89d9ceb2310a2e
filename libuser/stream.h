/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_STREAM_H
#define UNCADAPT_STREAM_H

#include "plan.h"

/* One of the kernel's streams, open and mapped. */
struct stream {
	int fd;
	const struct uad_producer *producer;
	struct uad_consumer *consumer; /* NULL without a ring */
	const struct uad_record *latest;
	const char *slots;
	uint64_t head; /* as last seen */
	uint64_t tail;
	uint32_t slot_mask;
	uint32_t record_size;
	uint32_t mapping_size;
};

/* A period of 0 is a stream that is only read on demand. */
struct timing {
	uint64_t period_ns;
	uint64_t buffer_ns;
	uint64_t latency_ns;
};

struct streams {
	struct stream *items;
	uint32_t count;
};

/* Software channels: the page at @first, and those at the same place in the following rows. */
struct rows {
	const void *first;
	uint32_t stride;
	uint32_t count;
	struct uad_channel *channels;
	uint32_t channel_count;
};

int stream_open_rows(struct stream *stream, uint32_t device, const struct rows *rows,
		     const struct timing *timing, struct uncadapt_error *error);
void stream_close(const struct stream *stream);
int streams_add(struct streams *streams, const struct stream *stream, struct stream_layout shape,
		struct layout *layout, struct uncadapt_error *error);
int streams_open(struct streams *streams, struct plan *plan, const struct timing *timing,
		 struct layout *layout, struct uncadapt_error *error);
void streams_close(struct streams *streams);

static inline const struct uad_record *stream_record(const struct stream *stream, uint64_t index)
{
	return (const void *)(stream->slots + (index & stream->slot_mask) * stream->record_size);
}

#endif
