// SPDX-License-Identifier: BSD-3-Clause
/* Reading a recording, one chunk at a time. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "error.h"
#include "format.h"
#include "session.h"
#include "text.h"

struct replay {
	int fd;
	uint64_t offset; /* in the file */
	uint64_t chunk_offset;
	struct history *histories;
	uint8_t *buffer;
	size_t capacity;
	const uint8_t *next; /* the records that are left in the buffer */
	const uint8_t *end;
	bool is_cut; /* the file ended inside a chunk, or between two */
	uint64_t elapsed_ns; /* at the last frame of entries */
	bool has_entries; /* such a frame has just ended */
	bool has_status;
	bool has_ended;
	struct uncadapt_error failure;
};

/* Returns how much there was, or a negative errno. */
static ssize_t read_bytes(struct replay *replay, void *buffer, size_t size)
{
	size_t done = 0;

	while (done < size && !replay->is_cut) {
		const ssize_t count = read(replay->fd, buffer + done, size - done);

		if (count < 0 && errno != EINTR)
			return fail_errno(&replay->failure, "cannot read the recording");
		replay->is_cut = !count;
		done += count > 0 ? count : 0;
	}
	replay->offset += done;
	return (ssize_t)done;
}

static int fail_damaged(struct replay *replay, const char *what)
{
	return fail(&replay->failure, UNCADAPT_ERR_DAMAGED,
		    "the recording is damaged at byte %" PRIu64
		    " (%s); only what comes before can be read",
		    replay->chunk_offset, what);
}

/*
 * Returns the next chunk's type, with its payload from @next to @end, or 0 at
 * the end of the file. Of a chunk that is cut short, only records are of use.
 */
static int read_chunk(struct replay *replay)
{
	struct chunk_header header;
	ssize_t size;

	replay->chunk_offset = replay->offset;
	replay->next = replay->end;
	size = read_bytes(replay, &header, sizeof(header));
	if (size > 0 && replay->has_ended)
		return fail_damaged(replay, "data after its end");
	if (size < (ssize_t)sizeof(header))
		return size < 0 ? (int)size : 0;
	if (header.header_crc != chunk_header_crc(&header) || header.size > MAX_CHUNK_SIZE ||
	    !header.size || header.type < CHUNK_DESCRIPTION || header.type > CHUNK_RECORDS)
		return fail_damaged(replay, "a bad chunk header");

	if (header.size > replay->capacity) {
		free(replay->buffer);
		replay->capacity = header.size;
		replay->buffer = malloc(header.size);
		if (!replay->buffer)
			return fail_memory(&replay->failure);
	}
	size = read_bytes(replay, replay->buffer, header.size);
	if (size < 0)
		return (int)size;
	if (!replay->is_cut && header.payload_crc != crc32(0, replay->buffer, header.size))
		return fail_damaged(replay, "a wrong checksum");
	if (replay->is_cut && header.type != CHUNK_RECORDS)
		return 0;
	replay->next = replay->buffer;
	replay->end = replay->buffer + size;
	return (int)header.type;
}

static int take_status(struct replay *replay, struct uncadapt_info *info)
{
	struct status status;

	if (replay->end - replay->next != sizeof(status))
		return fail_damaged(replay, "a status of the wrong size");
	memcpy(&status, replay->next, sizeof(status));
	replay->next = replay->end;

	if (!replay->has_status) {
		info->start_ns = status.start_ns;
		info->end_ns = status.start_ns;
		info->realtime_offset_ns = status.realtime_offset_ns;
	}
	info->lost = status.lost;
	info->missed = status.missed;
	info->throttled = status.throttled;
	replay->has_status = true;
	replay->has_ended = status.is_last;
	return 0;
}

/* Returns 1 once there are records in the buffer, or 0 at the end of the file. */
static int find_records(struct replay *replay, struct uncadapt_info *info)
{
	while (replay->next == replay->end) {
		const int type = read_chunk(replay);
		int err = 0;

		if (type <= 0)
			return type;
		if (type == CHUNK_STATUS)
			err = take_status(replay, info);
		else if (type != CHUNK_RECORDS || !replay->has_status)
			err = fail_damaged(replay, "a chunk out of place");
		if (err)
			return err;
	}
	return 1;
}

/* Returns as take_record() does. A session that does not follow passes over them. */
static int take_entry(struct uncadapt_session *session, const struct entry *entry)
{
	struct replay *replay = session->replay;
	int err = 0;

	/* Text goes to terminals. */
	if (!text_is_printable(entry->texts[0] ?: "") || !text_is_printable(entry->texts[1] ?: ""))
		err = -EBADMSG;
	else if (session->tracks)
		err = tracks_apply(session->tracks, entry);
	if (err)
		return err == -ENOMEM ? fail_memory(&replay->failure) :
					fail_damaged(replay, "a wrong software counter");
	if (entry->type != ENTRY_FRAME)
		return 1;
	replay->elapsed_ns += entry->step_ns;
	session->info.end_ns =
		max_u64(session->info.end_ns, session->info.start_ns + replay->elapsed_ns);
	replay->has_entries = true;
	return 0;
}

/* Returns 1 if the frame goes on, and 0 if it ends here. */
static int take_record(struct uncadapt_session *session)
{
	const uint32_t stream_count = session->layout.stream_count;
	struct replay *replay = session->replay;
	struct frame *frame = &session->frame;
	uint64_t tag;

	if (varint_decode(&replay->next, replay->end, &tag)) {
		const uint64_t stream = tag >> TAG_BITS;

		if (stream >= stream_count + ENTRY_TYPES ||
		    (stream >= stream_count ? frame->count : !!frame->records[stream]))
			return fail_damaged(replay, "a record of the wrong stream");
		if (stream >= stream_count) {
			struct entry entry = { stream - stream_count };

			if (entry_decode(&replay->next, replay->end, &entry))
				return take_entry(session, &entry);
		} else if (record_decode(&replay->next, replay->end, &replay->histories[stream],
					 tag)) {
			frame_add(frame, stream, replay->histories[stream].record);
			return !(tag & TAG_ENDS_FRAME);
		}
	}
	replay->next = replay->end;
	return replay->is_cut ? 0 : fail_damaged(replay, "a broken record");
}

int replay_next(struct uncadapt_session *session, struct uncadapt_error *error)
{
	struct replay *replay = session->replay;
	int more = !replay->failure.code;

	frame_clear(&session->frame);
	replay->has_entries = false;
	while (more > 0) {
		more = find_records(replay, &session->info);
		if (more > 0)
			more = take_record(session);
	}
	if (replay->failure.code)
		return fail_with(error, &replay->failure);
	if (session->frame.count || replay->has_entries)
		return session->frame.count ? FOUND_RECORDS : FOUND_ENTRIES;
	subset_note_unmatched(session);
	session->info.finished = true;
	session->info.truncated = !replay->has_ended;
	return 0;
}

static int read_file_header(struct replay *replay)
{
	struct file_header header = {};
	const ssize_t size = read_bytes(replay, &header, sizeof(header));

	if (size < 0)
		return (int)size;
	if (!size)
		return fail(&replay->failure, UNCADAPT_ERR_DAMAGED,
			    "the file is empty, not a recording");
	if (memcmp(header.magic, FORMAT_MAGIC, min_u64(size, sizeof(header.magic))))
		return fail(&replay->failure, UNCADAPT_ERR_DAMAGED,
			    "the file is not a recording; 'uncadapt record' makes one");
	if (!replay->is_cut && (!header.version || header.version > FORMAT_VERSION))
		return fail(
			&replay->failure, UNCADAPT_ERR_DAMAGED,
			"the recording is damaged, or needs a newer uncadapt: it says format %u, and this one reads up to %d",
			header.version, FORMAT_VERSION);
	return 0;
}

static int read_beginning(struct uncadapt_session *session)
{
	struct replay *replay = session->replay;
	struct uncadapt_error *failure = &replay->failure;
	const int type = read_file_header(replay) ?: read_chunk(replay);
	int err;

	if (type < 0)
		return type;
	if (!type)
		return fail(failure, UNCADAPT_ERR_DAMAGED,
			    "the recording is damaged: it is cut short inside its description");
	if (type != CHUNK_DESCRIPTION)
		return fail_damaged(replay, "no description");

	err = description_decode(&session->layout, &session->info, (const char *)replay->next, replay->end - replay->next, failure) ?:
		      session_finish_layout(session, failure);
	if (err)
		return err;
	replay->next = replay->end;
	replay->histories = histories_new(&session->layout);
	if (!replay->histories)
		return fail_memory(failure);

	/* So that the start time is known before the first value. Damage here comes out later. */
	find_records(replay, &session->info);
	return 0;
}

struct uncadapt_session *uncadapt_replay(int fd, struct uncadapt_error *error)
{
	struct uncadapt_session *session = session_new(error);

	if (!session)
		return NULL;
	session->replay = ARENA_NEW(&session->layout.arena, struct replay, 1);
	if (session->replay) {
		session->replay->fd = fd;
		if (!read_beginning(session))
			return session;
		fail_with(error, &session->replay->failure);
	} else {
		fail_memory(error);
	}
	uncadapt_close(session);
	return NULL;
}

void replay_free(struct replay *replay)
{
	if (replay)
		free(replay->buffer);
}
