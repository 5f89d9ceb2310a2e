// SPDX-License-Identifier: BSD-3-Clause
/* Copies of every stream's latest record, and the differences between them. */
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "error.h"
#include "session.h"

/* Where a series that is just one column lies, in bytes from the start of the first record. */
struct shortcut {
	uint32_t value;
	uint32_t validity;
	uint32_t gaps;
	uint64_t valid_bit; /* 0 for any other series */
	uint64_t subtracted; /* the bits of the earlier reading: none for a gauge */
};

struct uncadapt_snapshot {
	const struct uncadapt_session *session;
	struct uad_record **records; /* by stream, then NULL; they lie one after another */
	struct shortcut *shortcuts; /* by series */
	/* The ioctl that refreshes them all. */
	int fd;
	unsigned int command;
	struct uad_stream_list list;
	struct arena arena;
};

struct pair {
	const struct uncadapt_snapshot *before;
	const struct uncadapt_snapshot *after;
};

static bool allocate(struct uncadapt_snapshot *snapshot, const struct streams *streams)
{
	int32_t *fds = ARENA_NEW(&snapshot->arena, int32_t, streams->count);
	size_t size = 0;
	void *next;

	for (uint32_t i = 0; i < streams->count; i++)
		size += streams->items[i].record_size;
	next = arena_array(&snapshot->arena, 1, size);
	snapshot->records = ARENA_NEW(&snapshot->arena, struct uad_record *, streams->count + 1);
	if (!snapshot->records || !fds || !next)
		return false;
	snapshot->list = (struct uad_stream_list){ (uintptr_t)fds, streams->count };
	for (uint32_t i = 0; i < streams->count; i++) {
		fds[i] = streams->items[i].fd;
		snapshot->records[i] = next;
		next += streams->items[i].record_size;
	}
	return true;
}

static bool find_shortcuts(struct uncadapt_snapshot *snapshot, const struct layout *layout)
{
	const void *const start = snapshot->records[0];

	snapshot->shortcuts = ARENA_NEW(&snapshot->arena, struct shortcut, layout->series_count);
	for (uint32_t i = 0; snapshot->shortcuts && i < layout->series_count; i++) {
		const struct event *event = &layout->events[layout->series[i].public.event];
		const struct term *term = layout->series[i].terms;
		const struct uad_record *record;
		const __u64 *columns;

		if (!event->public.is_integer || layout->series[i].term_count != 1)
			continue;
		record = snapshot->records[term->stream];
		columns = record->data + valid_words(&layout->streams[term->stream]);
		snapshot->shortcuts[i] = (struct shortcut){
			.value = (const void *)&columns[term->column] - start,
			.validity = (const void *)&record->data[term->column / 64] - start,
			.gaps = (const void *)&record->gaps[term->source] - start,
			.valid_bit = 1ULL << term->column % 64,
			.subtracted = event->gauges ? 0 : UINT64_MAX,
		};
	}
	return snapshot->shortcuts;
}

struct uncadapt_snapshot *uncadapt_snapshot_new(struct uncadapt_session *session,
						struct uncadapt_error *error)
{
	struct uncadapt_snapshot *snapshot;

	if (session->replay) {
		error_set(error, UNCADAPT_ERR_INVALID, "a recording has no snapshots; drain it");
		return NULL;
	}
	snapshot = calloc(1, sizeof(*snapshot));
	if (!snapshot || !allocate(snapshot, &session->merge.streams) ||
	    !find_shortcuts(snapshot, &session->layout)) {
		uncadapt_snapshot_free(snapshot);
		fail_memory(error);
		return NULL;
	}
	snapshot->session = session;
	if (snapshot->list.count == 1) {
		snapshot->fd = session->merge.streams.items->fd;
		snapshot->command = UAD_IOC_READ_NOW;
	} else {
		snapshot->fd = session->all_fd;
		snapshot->command = UAD_IOC_READ_STREAMS;
	}
	return snapshot;
}

void uncadapt_snapshot_free(struct uncadapt_snapshot *snapshot)
{
	if (snapshot)
		arena_free(&snapshot->arena);
	free(snapshot);
}

static inline void copy_latest(const struct stream *stream, struct uad_record *record)
{
	uint32_t before;

	do {
		/* Both barriers pair with the kernel's stores of the sequence around its copy. */
		before =
			__atomic_load_n(&stream->producer->latest_sequence, __ATOMIC_ACQUIRE) & ~1U;
		memcpy(record, stream->latest, stream->record_size);
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
	} while (__atomic_load_n(&stream->producer->latest_sequence, __ATOMIC_RELAXED) != before);
}

static inline void copy_all(const struct uncadapt_snapshot *snapshot)
{
	const struct stream *stream = snapshot->session->merge.streams.items;

	for (struct uad_record **record = snapshot->records; *record; record++)
		copy_latest(stream++, *record);
}

void uncadapt_snapshot_latest(struct uncadapt_snapshot *snapshot)
{
	copy_all(snapshot);
}

int uncadapt_snapshot_now(struct uncadapt_snapshot *snapshot, struct uncadapt_error *error)
{
	if (ioctl(snapshot->fd, snapshot->command, &snapshot->list))
		return fail_stream(snapshot->session, "take a snapshot", error);
	copy_all(snapshot);
	return 0;
}

static bool take(struct reading *reading, const struct uncadapt_snapshot *snapshot, uint32_t series)
{
	const struct layout *layout = &snapshot->session->layout;

	reading->time_ns = 0;
	return reading_take(reading, layout, &layout->series[series],
			    (const struct uad_record *const *)snapshot->records) == READING_VALID;
}

static void span_between(const void *context, uint32_t index, struct span *span)
{
	const struct pair *pair = context;
	const struct layout *layout = &pair->after->session->layout;
	const struct series *series = &layout->series[index];
	const struct event *event = &layout->events[series->public.event];
	const bool is_level = event->public.kind == UNCADAPT_LEVEL;
	struct reading before, after;
	const bool has_before = take(&before, pair->before, index);
	const bool has_after = take(&after, pair->after, index);
	const bool in_order = before.time_ns <= after.time_ns;

	span->end_ns = after.time_ns;
	span->length_ns = in_order ? after.time_ns - before.time_ns : 0;
	span->is_measured =
		has_after && (is_level || (has_before && in_order && before.gaps == after.gaps));
	span->is_partial = false;
	span->has_value = false;
	reading_subtract(event, &before, &after, span->operands);
	span->mean = is_level ? formula_evaluate(&series->formula, span->operands, 0) : 0;
}

int uncadapt_series_between(const struct uncadapt_snapshot *before,
			    const struct uncadapt_snapshot *after, uint32_t series,
			    struct uncadapt_value *value)
{
	if (before->session != after->session)
		return -EINVAL;
	return span_series_value(&after->session->layout, series, span_between,
				 &(struct pair){ before, after }, value);
}

int uncadapt_event_between(const struct uncadapt_snapshot *before,
			   const struct uncadapt_snapshot *after, uint32_t event,
			   struct uncadapt_value *value)
{
	if (before->session != after->session)
		return -EINVAL;
	return span_event_value(&after->session->layout, event, span_between,
				&(struct pair){ before, after }, value);
}

#define AT(type, start, offset) (*(const type *)((const void *)(start) + (offset)))

int uncadapt_integers_between(const struct uncadapt_snapshot *before,
			      const struct uncadapt_snapshot *after, uint64_t *integers)
{
	const struct uad_record *const older = before->records[0], *const newer = after->records[0];
	const struct shortcut *const end = after->shortcuts + after->session->layout.series_count;

	if (before->session != after->session)
		return -EINVAL;
	for (const struct shortcut *at = after->shortcuts; at != end; at++, integers++) {
		if (AT(__u64, older, at->validity) & AT(__u64, newer, at->validity) &
			    at->valid_bit &&
		    AT(__u16, older, at->gaps) == AT(__u16, newer, at->gaps))
			*integers = AT(__u64, newer, at->value) -
				    (AT(__u64, older, at->value) & at->subtracted);
		else
			*integers = UINT64_MAX;
	}
	return 0;
}
