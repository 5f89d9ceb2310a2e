// SPDX-License-Identifier: BSD-3-Clause
/* Writing a recording as the session goes. */
#include <json-c/json.h>
#include <string.h>
#include <sys/uio.h>

#include "error.h"
#include "format.h"
#include "session.h"

#define CHUNK_TARGET	 65536
#define STATUS_PERIOD_NS NS_PER_SEC

struct writer {
	int fd;
	bool has_ended;
	struct history *histories;
	uint8_t *buffer;
	uint8_t *out; /* in that */
	uint64_t status_ns; /* of the last status; 0 before the first */
	/* After a failed write the file stays as it is: cut short, not damaged. */
	struct uncadapt_error failure;
};

static int write_parts(struct writer *writer, struct iovec *parts, int count)
{
	while (count && !writer->failure.code) {
		ssize_t written = writev(writer->fd, parts, count);

		if (written < 0 && errno != EINTR)
			return fail_errno(&writer->failure, "cannot write the recording");
		for (; count && written >= (ssize_t)parts->iov_len; parts++, count--)
			written -= (ssize_t)parts->iov_len;
		if (count && written > 0) {
			parts->iov_base += written;
			parts->iov_len -= written;
		}
	}
	return -writer->failure.errnum;
}

static int write_chunk(struct writer *writer, enum chunk_type type, const void *payload,
		       size_t size)
{
	struct chunk_header header = { type, size, crc32(0, payload, size) };
	struct iovec parts[] = { { &header, sizeof(header) }, { (void *)payload, size } };

	header.header_crc = chunk_header_crc(&header);
	return write_parts(writer, parts, ARRAY_SIZE(parts));
}

static int write_beginning(struct writer *writer, const struct uncadapt_session *session)
{
	struct file_header header = { FORMAT_MAGIC, FORMAT_VERSION };
	json_object *description = description_encode(&session->layout, &session->info);
	const char *text = NULL;
	size_t size;
	int err;

	if (description)
		text = json_object_to_json_string_length(
			description, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE,
			&size);
	if (!text)
		err = fail_memory(&writer->failure);
	else if (size > MAX_CHUNK_SIZE)
		err = fail(&writer->failure, UNCADAPT_ERR_LIMIT,
			   "describing so many series takes more than %u MiB; record fewer",
			   MAX_CHUNK_SIZE >> 20);
	else
		err = write_parts(writer, &(struct iovec){ &header, sizeof(header) }, 1) ?:
			      write_chunk(writer, CHUNK_DESCRIPTION, text, size);
	json_object_put(description);
	return err;
}

int uncadapt_record(struct uncadapt_session *session, int fd, struct uncadapt_error *error)
{
	struct layout *layout = &session->layout;
	const int err = live_check_ticks(session, "record", error);
	struct writer *writer;
	size_t largest = MAX_ENTRY_SIZE;

	if (err)
		return err;
	if (session->phase != PHASE_OPEN)
		return fail(error, UNCADAPT_ERR_INVALID, "call uncadapt_record() before the start");

	writer = ARENA_NEW(&layout->arena, struct writer, 1);
	if (!writer)
		return fail_memory(error);
	writer->fd = fd;
	writer->histories = histories_new(layout);
	if (!writer->histories)
		return fail_memory(error);
	for (uint32_t i = 0; i < layout->stream_count; i++)
		largest = max_u64(largest, record_max_size(&writer->histories[i]));
	writer->buffer = arena_array(&layout->arena, CHUNK_TARGET + largest, 1);
	if (!writer->buffer)
		return fail_memory(error);
	writer->out = writer->buffer;

	if (write_beginning(writer, session))
		return fail_with(error, &writer->failure);
	session->writer = writer;
	return 0;
}

static void write_status(struct writer *writer, const struct uncadapt_info *info, bool is_last)
{
	const struct status status = {
		.start_ns = info->start_ns,
		.time_ns = max_u64(info->start_ns, info->end_ns),
		.realtime_offset_ns =
			writer->status_ns ? realtime_offset_ns() : info->realtime_offset_ns,
		.lost = info->lost,
		.missed = info->missed,
		.throttled = info->throttled,
		.is_last = is_last,
	};

	writer->status_ns = status.time_ns;
	writer->has_ended = is_last;
	write_chunk(writer, CHUNK_STATUS, &status, sizeof(status));
}

static inline void advance(struct writer *writer, uint8_t *out, ptrdiff_t chunk_size)
{
	if (out - writer->buffer >= chunk_size) {
		write_chunk(writer, CHUNK_RECORDS, writer->buffer, out - writer->buffer);
		out = writer->buffer;
	}
	writer->out = out;
}

void writer_add_entry(struct uncadapt_session *session, const struct entry *entry)
{
	struct writer *writer = session->writer;

	advance(writer, entry_encode(writer->out, session->layout.stream_count, entry),
		CHUNK_TARGET);
}

static void write_records(struct uncadapt_session *session)
{
	struct writer *writer = session->writer;
	const struct frame *frame = &session->frame;
	int found;

	while ((found = live_next(session, &writer->failure)) > 0) {
		if (found == FOUND_ENTRIES)
			continue;
		session_note_frame(session);
		if (!session_keeps_frame(session))
			continue;
		for (uint32_t i = 0; i < frame->count; i++) {
			const uint32_t stream = frame->streams[i];
			const uint64_t tag =
				stream << TAG_BITS | (i + 1 == frame->count ? TAG_ENDS_FRAME : 0);

			advance(writer,
				record_encode(writer->out, &writer->histories[stream], tag,
					      frame->records[stream]),
				CHUNK_TARGET);
		}
	}
	advance(writer, writer->out, 1);
}

int uncadapt_save(struct uncadapt_session *session, struct uncadapt_error *error)
{
	const struct uncadapt_info *info = &session->info;
	struct writer *writer = session->writer;

	if (!writer || session->phase == PHASE_OPEN)
		return fail(error, UNCADAPT_ERR_INVALID,
			    "call uncadapt_record() and uncadapt_start() before uncadapt_save()");

	if (!writer->has_ended) {
		if (!writer->status_ns)
			write_status(writer, info, false);
		write_records(session);
		if (info->finished || info->end_ns >= writer->status_ns + STATUS_PERIOD_NS)
			write_status(writer, info, info->finished);
	}
	return writer->failure.code ? fail_with(error, &writer->failure) : 0;
}
