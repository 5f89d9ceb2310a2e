// SPDX-License-Identifier: BSD-3-Clause
/* Copies of every stream's latest record, and the differences between them. */
#include <stdlib.h>
#include <sys/ioctl.h>

#include "error.h"
#include "session.h"

struct uncadapt_snapshot {
	const struct uncadapt_session *session;
	struct uad_record **records; /* by stream */
	int32_t *fds;
	struct arena arena;
};

struct pair {
	const struct uncadapt_snapshot *before;
	const struct uncadapt_snapshot *after;
};

static bool allocate(struct uncadapt_snapshot *snapshot, const struct streams *streams)
{
	snapshot->records = ARENA_NEW(&snapshot->arena, struct uad_record *, streams->count);
	snapshot->fds = ARENA_NEW(&snapshot->arena, int32_t, streams->count);
	if (!snapshot->records || !snapshot->fds)
		return false;
	for (uint32_t i = 0; i < streams->count; i++) {
		snapshot->fds[i] = streams->items[i].fd;
		snapshot->records[i] =
			arena_array(&snapshot->arena, 1, streams->items[i].record_size);
		if (!snapshot->records[i])
			return false;
	}
	return true;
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
	if (!snapshot || !allocate(snapshot, &session->merge.streams)) {
		uncadapt_snapshot_free(snapshot);
		fail_memory(error);
		return NULL;
	}
	snapshot->session = session;
	return snapshot;
}

void uncadapt_snapshot_free(struct uncadapt_snapshot *snapshot)
{
	if (snapshot)
		arena_free(&snapshot->arena);
	free(snapshot);
}

void uncadapt_snapshot_latest(struct uncadapt_snapshot *snapshot)
{
	const struct streams *streams = &snapshot->session->merge.streams;

	for (uint32_t i = 0; i < streams->count; i++)
		stream_copy_latest(&streams->items[i], snapshot->records[i]);
}

int uncadapt_snapshot_now(struct uncadapt_snapshot *snapshot, struct uncadapt_error *error)
{
	const struct uad_stream_list list = { .fds = (uintptr_t)snapshot->fds,
					      .count = snapshot->session->merge.streams.count };

	if (list.count == 1 ? ioctl(snapshot->fds[0], UAD_IOC_READ_NOW) :
			      ioctl(snapshot->session->all_fd, UAD_IOC_READ_STREAMS, &list))
		return errno == EPIPE ?
			       fail(error, UNCADAPT_ERR_INVALID,
				    "a snapshot needs a session that is started and not stopped") :
			       fail_errno(error, "cannot take a snapshot");
	uncadapt_snapshot_latest(snapshot);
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
