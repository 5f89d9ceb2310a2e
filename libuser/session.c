// SPDX-License-Identifier: BSD-3-Clause
/* What live and replayed sessions have in common. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "error.h"
#include "session.h"

const char *uncadapt_version(void)
{
	return UNCADAPT_VERSION;
}

static int set_total_unit(struct arena *arena, struct uncadapt_event *event)
{
	static const char *const named_totals[][2] = { { "W", "J" }, { "1/s", "count" } };
	const char *per = strrchr(event->unit, '/');

	if (event->kind != UNCADAPT_RATE) {
		event->total_unit = event->kind == UNCADAPT_AMOUNT ? event->unit : NULL;
		return 0;
	}
	event->total_unit = TEXT_LOOK_UP(named_totals, event->unit);
	if (event->total_unit || !per || strcmp(per, "/s"))
		return 0;
	event->total_unit = arena_strndup(arena, event->unit, per - event->unit);
	return event->total_unit ? 0 : -ENOMEM;
}

struct uncadapt_session *session_new(struct uncadapt_error *error)
{
	struct uncadapt_session *session = calloc(1, sizeof(*session));

	if (!session) {
		fail_memory(error);
		return NULL;
	}
	session->all_fd = -1;
	session->epoll_fd = -1;
	return session;
}

/* Makes room for decoding, once the layout is complete. */
int session_finish_layout(struct uncadapt_session *session, struct uncadapt_error *error)
{
	struct layout *layout = &session->layout;
	struct arena *arena = &layout->arena;

	for (uint32_t i = 0; i < layout->event_count; i++)
		if (set_total_unit(arena, &layout->events[i].public))
			return fail_memory(error);
	session->info.event_count = layout->event_count;
	session->info.series_count = layout->series_count;
	session->frame.records = ARENA_NEW(arena, const struct uad_record *, layout->stream_count);
	session->frame.streams = ARENA_NEW(arena, uint32_t, layout->stream_count);
	session->pauses = ARENA_NEW(arena, struct pause, layout->stream_count);
	session->due_ticks = ARENA_NEW(arena, uint64_t, layout->stream_count);
	if (!session->frame.records || !session->frame.streams || !session->pauses ||
	    !session->due_ticks || decoder_init(&session->decoder, layout))
		return fail_memory(error);
	return 0;
}

void uncadapt_close(struct uncadapt_session *session)
{
	if (!session)
		return;
	drainer_end(session);
	intake_free(session->intake);
	streams_close(&session->merge.streams);
	if (session->epoll_fd >= 0)
		close(session->epoll_fd);
	if (session->all_fd >= 0)
		close(session->all_fd);
	resampler_free(session->resampler);
	replay_free(session->replay);
	arena_free(&session->layout.arena);
	free(session);
}

/* For a record that no tick took: says what a pause has cost. */
void session_note_edge(struct uncadapt_session *session, uint32_t stream)
{
	const struct uad_record *record = session->frame.records[stream];
	const struct device_name device = device_name(session->layout.streams[stream].device);
	struct pause *pause = &session->pauses[stream];
	const double from = (double)(pause->since_ns - session->info.start_ns) / 1e9;
	const double to = (double)(record->time_ns - session->info.start_ns) / 1e9;

	if (record->flags & UAD_RECORD_REVOKED) {
		decoder_cut_off(&session->decoder, &session->layout, stream);
		layout_notice(
			&session->layout,
			"the grant was withdrawn, so what it allowed was not measured to the end");
	}

	if (!pause->since_ns)
		;
	else if (record->flags & UAD_RECORD_STOP)
		layout_notice(
			&session->layout,
			"%s went offline at %.3f s and did not come back, so it was not measured after that",
			device.text, from);
	else if (record->gaps[UAD_SOURCE_REGISTER] != pause->gaps[UAD_SOURCE_REGISTER])
		layout_notice(
			&session->layout,
			"%s was offline or suspended from %.3f s to %.3f s, and was not measured then",
			device.text, from, to);
	else if (record->gaps[UAD_SOURCE_EVENT] != pause->gaps[UAD_SOURCE_EVENT])
		layout_notice(
			&session->layout,
			"%s did not count PMU events from %.3f s to %.3f s, while a CPU or box went offline",
			device.text, from, to);

	*pause = (struct pause){ record->flags & (UAD_RECORD_PAUSE | UAD_RECORD_REVOKED) ?
					 record->time_ns :
					 0,
				 { record->gaps[0], record->gaps[1] } };
}

void uncadapt_thin(struct uncadapt_session *session, uint64_t stride)
{
	session->stride = stride;
}

/* Each stream keeps its first tick in each stride, whichever ones it has missed. */
bool session_frame_is_due(struct uncadapt_session *session)
{
	const struct frame *frame = &session->frame;
	bool is_due = false;

	for (uint32_t i = 0; i < frame->count; i++) {
		const struct uad_record *record = frame->records[frame->streams[i]];
		uint64_t *due_tick = &session->due_ticks[frame->streams[i]];

		if (record->flags || record->tick >= *due_tick) {
			*due_tick = (record->tick / session->stride + 1) * session->stride;
			is_due = true;
		}
	}
	return is_due;
}

/* Returns as live_next() does. */
inline int session_next_frame(struct uncadapt_session *session, struct uncadapt_error *error)
{
	const int found = session->replay ? replay_next(session, error) : live_next(session, error);

	if (found == FOUND_RECORDS) {
		session_note_frame(session);
		session->decoder.frame_number++;
		if (session_keeps_frame(session))
			session->decoder.next_series = 0;
	}
	return found;
}

int uncadapt_drain(struct uncadapt_session *session, struct uncadapt_value *values, int capacity,
		   struct uncadapt_error *error)
{
	int count = 0, found = 1;

	if (capacity < 1)
		return fail(error, UNCADAPT_ERR_INVALID, "cannot drain into room for %d values",
			    capacity);
	if (!session->replay && live_check_ticks(session, "drain", error))
		return -EINVAL;
	if (session->resampler)
		return resampler_drain(session->resampler, values, capacity, error);

	while (found > 0) {
		count += session_decode(session, values + count, capacity - count);
		if (count == capacity)
			break;
		found = session_next_frame(session, error);
	}
	/* An error comes again on the next call, after the values before it. */
	return count ?: found;
}

const struct uncadapt_info *uncadapt_info(const struct uncadapt_session *session)
{
	return &session->info;
}

const char *uncadapt_notice(const struct uncadapt_session *session, uint32_t index)
{
	return index < session->layout.notice_count ? session->layout.notices[index] : NULL;
}

const struct uncadapt_event *uncadapt_event(const struct uncadapt_session *session, uint32_t index)
{
	const uint32_t count = session->layout.event_count;

	return index < count ? &session->layout.events[index].public :
			       tracks_event(session->tracks, index - count);
}

const struct uncadapt_series *uncadapt_series(const struct uncadapt_session *session,
					      uint32_t index)
{
	const uint32_t count = session->layout.series_count;

	return index < count ? &session->layout.series[index].public :
			       tracks_series(session->tracks, index - count);
}

int uncadapt_series_total(const struct uncadapt_session *session, uint32_t series,
			  struct uncadapt_value *value)
{
	if (series >= session->layout.series_count)
		return tracks_total(session->tracks, series - session->layout.series_count, value);
	return span_series_value(&session->layout, series, decoder_total, &session->decoder, value);
}

int uncadapt_event_total(const struct uncadapt_session *session, uint32_t event,
			 struct uncadapt_value *value)
{
	if (event >= session->layout.event_count)
		return tracks_total(session->tracks, event - session->layout.event_count, value);
	return span_event_value(&session->layout, event, decoder_total, &session->decoder, value);
}

int uncadapt_event_lap(struct uncadapt_session *session, uint32_t event,
		       struct uncadapt_value *value)
{
	return decoder_end_lap(&session->decoder, &session->layout, event, value);
}
