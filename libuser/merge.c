// SPDX-License-Identifier: BSD-3-Clause
#include "merge.h"

#define STOP_KEY (UINT64_MAX - 1)
#define NO_KEY	 UINT64_MAX

/*
 * Records with one key form a frame. All starts go together and so do all stops,
 * though they are taken one after another. A pause or a revocation follows its
 * tick's record.
 */
static uint64_t key_of(const struct stream *stream)
{
	const struct uad_record *record = stream_record(stream, stream->tail);

	if (stream->tail == stream->head)
		return NO_KEY;
	if (!record->flags)
		return 2 * record->tick;
	if (record->flags & UAD_RECORD_START)
		return 0;
	return record->flags == UAD_RECORD_STOP ? STOP_KEY : 2 * record->tick + 1;
}

static void look_at_rings(struct merge *merge, struct uncadapt_info *info)
{
	merge->horizon = NO_KEY;
	merge->all_stopped = true;
	info->lost = 0;
	info->missed = 0;
	info->throttled = 0;

	for (uint32_t i = 0; i < merge->streams.count; i++) {
		struct stream *stream = &merge->streams.items[i];
		const struct uad_producer *producer = stream->producer;
		/* The kernel releases these three in the opposite order. */
		const uint32_t state = __atomic_load_n(&producer->state, __ATOMIC_ACQUIRE);
		const uint64_t next_tick = __atomic_load_n(&producer->next_tick, __ATOMIC_ACQUIRE);

		stream->head = __atomic_load_n(&producer->head, __ATOMIC_ACQUIRE);
		if (state != UAD_STATE_STOPPED) {
			merge->all_stopped = false;
			merge->horizon =
				min_u64(merge->horizon,
					state == UAD_STATE_PAUSED ? STOP_KEY : 2 * next_tick);
		}
		info->lost += __atomic_load_n(&producer->lost, __ATOMIC_RELAXED);
		info->missed += __atomic_load_n(&producer->missed, __ATOMIC_RELAXED);
		info->throttled += __atomic_load_n(&producer->throttled, __ATOMIC_RELAXED);
	}
}

static bool fill(const struct merge *merge, struct frame *frame)
{
	uint64_t lowest = merge->horizon;

	for (uint32_t i = 0; i < merge->streams.count; i++) {
		const struct stream *stream = &merge->streams.items[i];
		const uint64_t key = key_of(stream);

		if (key < lowest) {
			lowest = key;
			frame_clear(frame);
		} else if (key > lowest || !frame->count) {
			continue;
		}
		frame_add(frame, i, stream_record(stream, stream->tail));
	}
	return frame->count;
}

/* Out of line, so that streams in step do not pay for its registers. */
static __attribute__((noinline)) bool search(struct merge *merge, struct frame *frame,
					     struct uncadapt_info *info)
{
	frame_clear(frame);
	if (fill(merge, frame))
		return true;
	look_at_rings(merge, info);
	if (fill(merge, frame))
		return true;
	info->finished = merge->all_stopped;
	return false;
}

/* Gives the previous frame's slots back to the kernel, and finds the next, if it is complete. */
bool merge_next(struct merge *merge, struct frame *frame, struct uncadapt_info *info)
{
	const struct uad_record **const records = frame->records;
	/* Nearly always, every stream goes on with the same tick. */
	bool in_step = frame->count == merge->streams.count;

	for (uint32_t i = 0; i < frame->count; i++) {
		struct stream *stream = &merge->streams.items[frame->streams[i]];
		const uint64_t tail = ++stream->tail;

		if (in_step) {
			records[i] = stream_record(stream, tail);
			in_step = tail != stream->head && !records[i]->flags &&
				  records[i]->tick == records[0]->tick;
		}
		/* Pairs with the kernel's acquire before it reuses the slot. */
		__atomic_store_n(&stream->consumer->tail, tail, __ATOMIC_RELEASE);
	}
	return in_step || search(merge, frame, info);
}
