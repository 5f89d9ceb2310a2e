// SPDX-License-Identifier: BSD-3-Clause
/* Giving a plan's channels to the kernel, in as few streams as it allows. */
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "error.h"
#include "period.h"
#include "stream.h"

#define DEFAULT_BUFFER_NS NS_PER_SEC
#define DEFAULT_RING_MAX  (4U << 20)
#define MIN_RING_RECORDS  64

static int size_ring(struct uad_stream_config *config, const struct timing *timing,
		     struct uncadapt_error *error)
{
	const struct stream_layout shape = { .column_count = config->channel_count };
	const uint64_t most =
		(timing->buffer_ns ? UAD_MAX_RING_BYTES : DEFAULT_RING_MAX) / record_size(&shape);
	const uint64_t buffer_ns = timing->buffer_ns ?: DEFAULT_BUFFER_NS;
	/* Beside the ticks there are the start and stop records. */
	const uint64_t wanted = buffer_ns / timing->period_ns + 3;
	uint32_t records = MIN_RING_RECORDS;

	while (records < wanted && 2ULL * records <= most)
		records *= 2;
	if (records < wanted && timing->buffer_ns)
		return fail(
			error, UNCADAPT_ERR_LIMIT,
			"a buffer of %s needs a ring of more than %llu MiB; ask for less, or for a longer period",
			period_text(buffer_ns).text, UAD_MAX_RING_BYTES >> 20);

	config->period_ns = timing->period_ns;
	config->ring_records = records;
	config->watermark = min_u64(
		max_u64((timing->latency_ns ?: buffer_ns / 4) / timing->period_ns, 1), records / 4);
	return 0;
}

static int map(struct stream *stream, const struct uad_stream_config *config,
	       struct uncadapt_error *error)
{
	void *area = mmap(NULL, config->mapping_size, PROT_READ, MAP_SHARED, stream->fd,
			  UAD_MMAP_PRODUCER);

	if (area == MAP_FAILED)
		return fail_errno(error, "cannot map a stream");
	stream->producer = area;
	stream->latest = area + config->latest_offset;
	stream->slots = area + config->ring_offset;
	stream->slot_mask = config->ring_records - 1;
	stream->record_size = config->record_size;
	stream->mapping_size = config->mapping_size;
	if (!config->ring_records)
		return 0;

	area = mmap(NULL, UAD_MMAP_PRODUCER, PROT_READ | PROT_WRITE, MAP_SHARED, stream->fd,
		    UAD_MMAP_CONSUMER);
	if (area == MAP_FAILED)
		return fail_errno(error, "cannot map a stream");
	stream->consumer = area;
	return 0;
}

void stream_close(const struct stream *stream)
{
	if (stream->consumer)
		munmap(stream->consumer, UAD_MMAP_PRODUCER);
	if (stream->producer)
		munmap((void *)stream->producer, stream->mapping_size);
	close(stream->fd);
}

static bool is_waiting(const struct planned_channel *planned)
{
	return planned->stream == NO_INDEX && !planned->channel.error;
}

struct attempt {
	struct planned_channel *planned[UAD_MAX_CHANNELS];
	struct uad_channel channels[UAD_MAX_CHANNELS];
	uint32_t count;
};

static void gather(struct attempt *attempt, const struct plan *plan, uint32_t first)
{
	const uint32_t most = plan->channels[first].is_floored ? 1 : UAD_MAX_CHANNELS;

	attempt->count = 0;
	for (uint32_t i = first; i != NO_INDEX && attempt->count < most;
	     i = plan->channels[i].next) {
		struct planned_channel *planned = &plan->channels[i];

		if (is_waiting(planned) && planned->device == plan->channels[first].device &&
		    (i == first || !planned->is_floored)) {
			attempt->planned[attempt->count] = planned;
			attempt->channels[attempt->count++] = planned->channel;
		}
	}
}

/* Returns whether any channel was to blame. An event that lives on another CPU moves there. */
static bool note_refusals(const struct attempt *attempt)
{
	bool any = false;

	for (uint32_t i = 0; i < attempt->count; i++) {
		const struct uad_channel *answer = &attempt->channels[i];
		struct planned_channel *planned = attempt->planned[i];

		planned->channel.floor_ns = answer->floor_ns;
		if (answer->error == -EDOM && !planned->is_floored)
			planned->is_floored = true;
		else if (answer->error == -EXDEV && answer->cpu != UAD_NO_CPU &&
			 planned->device != UAD_DEVICE_CPU(answer->cpu))
			planned->device = UAD_DEVICE_CPU(answer->cpu);
		else
			planned->channel.error = answer->error;
		any |= answer->error != 0;
	}
	return any;
}

static int fail_configure(uint32_t device, struct uncadapt_error *error)
{
	static const struct {
		int errnum;
		const char *what;
		const char *parameter;
	} limits[] = {
		{ EUSERS, "streams", "user_streams" },
		{ ENOSPC, "channels", "user_channels" },
		{ EDQUOT, "ring memory", "user_ring_mib" },
		{ ETIME, "ticks a second", "user_ticks_per_second" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++)
		if (errno == limits[i].errnum)
			return fail(
				error, UNCADAPT_ERR_LIMIT,
				"this user has reached the limit on %s; sample fewer devices or less often, or ask for a higher module parameter %s",
				limits[i].what, limits[i].parameter);
	if (errno == E2BIG)
		return fail(error, UNCADAPT_ERR_LIMIT,
			    "%s has as many channels as it may; sample fewer events there",
			    device_name(device).text);
	if (errno == EACCES)
		return fail(error, UNCADAPT_ERR_POLICY, "the policy has just changed; try again");
	return fail_errno(error, "cannot set up sampling on %s", device_name(device).text);
}

/* Returns 1 if the kernel refused some channels, which then no longer wait for this device. */
static int configure(struct stream *stream, struct attempt *attempt, const struct timing *timing,
		     struct uncadapt_error *error)
{
	struct uad_stream_config config = {
		.channels = (uintptr_t)attempt->channels,
		.channel_count = attempt->count,
		.flags = timing->period_ns ? 0 : UAD_STREAM_ON_DEMAND,
	};
	const int err = timing->period_ns ? size_ring(&config, timing, error) : 0;

	if (err)
		return err;
	if (!ioctl(stream->fd, UAD_IOC_CONFIGURE, &config))
		return map(stream, &config, error);
	if (note_refusals(attempt))
		return 1;
	return fail_configure(attempt->planned[0]->device, error);
}

static int configure_rows(struct stream *stream, uint32_t device, const struct rows *rows,
			  const struct timing *timing, struct uncadapt_error *error)
{
	const struct uad_channel *channels = rows->channels;
	struct uad_stream_config config = {
		.channels = (uintptr_t)channels,
		.channel_count = rows->channel_count,
		.rows = (uintptr_t)rows->first,
		.row_stride = rows->stride,
		.row_count = rows->count,
	};
	const int err = size_ring(&config, timing, error);

	if (err)
		return err;
	if (!ioctl(stream->fd, UAD_IOC_CONFIGURE, &config))
		return map(stream, &config, error);
	return errno == ERANGE && channels->error ? machine_explain(channels, error) :
						    fail_configure(device, error);
}

int stream_open_rows(struct stream *stream, uint32_t device, const struct rows *rows,
		     const struct timing *timing, struct uncadapt_error *error)
{
	int err;

	*stream = (struct stream){ .fd = device_open(device, O_RDWR, error) };
	if (stream->fd < 0)
		return stream->fd;
	err = configure_rows(stream, device, rows, timing, error);
	if (err)
		stream_close(stream);
	return err;
}

int streams_add(struct streams *streams, const struct stream *stream, struct stream_layout shape,
		struct layout *layout, struct uncadapt_error *error)
{
	struct stream_layout *place =
		ARENA_APPEND(&layout->arena, layout->streams, layout->stream_count);
	struct stream *item =
		place ? ARENA_APPEND(&layout->arena, streams->items, streams->count) : NULL;

	if (!item)
		return fail_memory(error);
	*item = *stream;
	*place = shape;
	return 0;
}

static int enlist(struct streams *streams, const struct stream *stream,
		  const struct attempt *attempt, struct layout *layout,
		  struct uncadapt_error *error)
{
	const struct stream_layout shape = { attempt->planned[0]->device, attempt->count };
	const int err = streams_add(streams, stream, shape, layout, error);

	if (err)
		return err;
	for (uint32_t i = 0; i < attempt->count; i++) {
		attempt->planned[i]->stream = streams->count - 1;
		attempt->planned[i]->column = i;
	}
	if (attempt->channels[0].floor_ns)
		layout_notice(
			layout,
			"the policy lets some counters be read only every %s, so their start and end can be that much early",
			period_text(attempt->channels[0].floor_ns).text);
	return 0;
}

/* Afterwards each of the plan's channels has its column or its error. */
int streams_open(struct streams *streams, struct plan *plan, const struct timing *timing,
		 struct layout *layout, struct uncadapt_error *error)
{
	struct attempt attempt;

	for (uint32_t first = 0; first < plan->channel_count; first++) {
		while (is_waiting(&plan->channels[first])) {
			struct stream stream = {
				.fd = device_open(plan->channels[first].device, O_RDWR, error),
			};
			int err;

			if (stream.fd < 0)
				return stream.fd;
			gather(&attempt, plan, first);
			err = configure(&stream, &attempt, timing, error) ?:
				      enlist(streams, &stream, &attempt, layout, error);
			if (err)
				stream_close(&stream);
			if (err < 0)
				return err;
		}
	}
	return 0;
}

void streams_close(struct streams *streams)
{
	while (streams->count)
		stream_close(&streams->items[--streams->count]);
}
