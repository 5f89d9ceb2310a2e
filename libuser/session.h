/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_SESSION_H
#define UNCADAPT_SESSION_H

#include "decode.h"
#include "intake.h"
#include "merge.h"
#include "resample.h"
#include "text.h"
#include "tracks.h"

enum phase {
	PHASE_OPEN,
	PHASE_STARTED,
	PHASE_STOPPED,
};

/* What comes next in a session. */
enum found {
	FOUND_NOTHING,
	FOUND_RECORDS, /* in the frame */
	FOUND_ENTRIES, /* already given to the tracks, or to the writer */
};

/* The last pause of a stream, for the notice about it. */
struct pause {
	uint64_t since_ns; /* 0 while it runs */
	uint16_t gaps[2];
};

struct uncadapt_session {
	struct uncadapt_info info;
	struct layout layout;
	struct frame frame;
	struct decoder decoder;
	struct pause *pauses; /* by stream */
	uint64_t stride; /* one tick in so many is kept */
	uint64_t *due_ticks; /* by stream: the next one to keep */
	struct tracks *tracks; /* NULL unless it follows a command */

	/* Records come from the kernel, */
	struct merge merge;
	struct timing timing;
	struct intake *intake;
	enum phase phase;
	uint64_t stop_ns;
	int all_fd;
	int epoll_fd;
	struct writer *writer;
	struct drainer *drainer;
	/* or from a recording. */
	struct replay *replay;
	struct text_list counters; /* patterns from uncadapt_select(); none: all */
	bool *has_counter; /* by pattern */
	struct resampler *resampler; /* or NULL */
};

struct uncadapt_session *session_new(struct uncadapt_error *error);
int session_finish_layout(struct uncadapt_session *session, struct uncadapt_error *error);
void session_note_edge(struct uncadapt_session *session, uint32_t stream);
bool session_frame_is_due(struct uncadapt_session *session);
int session_next_frame(struct uncadapt_session *session, struct uncadapt_error *error);

/* Goes on where it left off in the current frame. */
static inline int session_decode(struct uncadapt_session *session, struct uncadapt_value *values,
				 int capacity)
{
	int count = decode_frame(&session->decoder, &session->layout, &session->frame, values,
				 capacity);

	if (session->tracks)
		count += tracks_decode(session->tracks, values + count, capacity - count);
	return count;
}

static inline bool session_keeps_frame(struct uncadapt_session *session)
{
	return session->stride <= 1 || session_frame_is_due(session);
}

/* Counts the current frame in. */
static inline void session_note_frame(struct uncadapt_session *session)
{
	const struct frame *frame = &session->frame;

	for (uint32_t i = 0; i < frame->count; i++) {
		const struct uad_record *record = frame->records[frame->streams[i]];

		session->info.end_ns = max_u64(session->info.end_ns, record->time_ns);
		if (record->flags)
			session_note_edge(session, frame->streams[i]);
		else
			session->info.delivered++;
	}
}

/* In live.c. */
struct uncadapt_session *live_open(struct machine *machine, const char *events,
				   const struct selection *selection, const struct timing *timing,
				   struct uncadapt_error *error);
int live_check_ticks(const struct uncadapt_session *session, const char *action,
		     struct uncadapt_error *error);
int fail_stream(const struct uncadapt_session *session, const char *action,
		struct uncadapt_error *error);
int watch_ring(const struct uncadapt_session *session, const struct stream *stream,
	       struct uncadapt_error *error);
int64_t realtime_offset_ns(void);

/* In follow.c and writer.c. */
int follow_next(struct uncadapt_session *session, struct uncadapt_error *error);
void writer_add_entry(struct uncadapt_session *session, const struct entry *entry);

/* Returns an enum found, or a negative errno. */
static inline int live_next(struct uncadapt_session *session, struct uncadapt_error *error)
{
	return session->intake ? follow_next(session, error) :
				 merge_next(&session->merge, &session->frame, &session->info);
}

/* In subset.c. */
bool subset_has_counter(struct uncadapt_session *session, const char *name);
void subset_note_unmatched(struct uncadapt_session *session);

/* In drainer.c. */
int drainer_join(struct uncadapt_session *session, struct uncadapt_error *error);
void drainer_end(struct uncadapt_session *session);

/* In replay.c. Returns as live_next() does. */
int replay_next(struct uncadapt_session *session, struct uncadapt_error *error);
void replay_free(struct replay *replay);

#endif
