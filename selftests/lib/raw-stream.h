/* SPDX-License-Identifier: BSD-3-Clause */
/* A stream without the library, read as Documentation/kernel-interface.md prescribes. */
#ifndef RAW_STREAM_H
#define RAW_STREAM_H

#include <poll.h>
#include <sys/mman.h>

#include "raw-device.h"

#define ACQUIRE(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)

/* A record of up to 64 channels. */
struct sample {
	uint64_t tick;
	uint64_t time_ns;
	uint32_t flags;
	uint16_t gaps[2];
	uint64_t valid;
	uint64_t values[64];
};

struct stream {
	int fd;
	struct uad_stream_config config;
	const volatile struct uad_producer *producer;
	struct uad_consumer *consumer;
	/* What has been taken from the ring. */
	struct sample first, last;
	uint64_t delivered;
	uint32_t flags_seen;
	bool misplaced; /* a tick was out of order, or its stamp outside its period */
};

static inline struct uad_channel msr(uint64_t address)
{
	return (struct uad_channel){ .source = UAD_SOURCE_REGISTER, .address = address };
}

static inline struct uad_channel event(const char *pmu, uint64_t config)
{
	struct uad_channel channel = { .source = UAD_SOURCE_EVENT, .config = { config } };

	snprintf(channel.pmu, sizeof(channel.pmu), "%.*s", UAD_NAME_SIZE - 1, pmu);
	return channel;
}

/* Copies of one channel, until the next call. */
static inline struct uad_channel *repeated(struct uad_channel channel)
{
	static struct uad_channel channels[UAD_MAX_CHANNELS + 1];

	for (size_t i = 0; i < COUNT(channels); i++)
		channels[i] = channel;
	return channels;
}

/* A period of 0 makes it on demand. */
static inline struct uad_stream_config plan(struct uad_channel *channels, uint32_t count,
					    uint64_t period_ns, uint32_t records)
{
	return (struct uad_stream_config){
		.channels = (uintptr_t)channels,
		.channel_count = count,
		.flags = period_ns ? 0 : UAD_STREAM_ON_DEMAND,
		.period_ns = period_ns,
		.ring_records = records,
		.watermark = records / 2,
	};
}

/* What a new descriptor of @device answers. */
static inline int try_config(const char *device, struct uad_stream_config config)
{
	const int fd = open_device(device);
	const int err = call(fd, UAD_IOC_CONFIGURE, &config);

	close(fd);
	return err;
}

static inline int try_channel(const char *device, struct uad_channel channel)
{
	return try_config(device, plan(&channel, 1, 0, 0));
}

static inline struct stream stream_open(const char *device, struct uad_stream_config config)
{
	struct stream stream = { open_device(device), config };

	ktap_require(!call(stream.fd, UAD_IOC_CONFIGURE, &stream.config));
	stream.producer = mmap(NULL, stream.config.mapping_size, PROT_READ, MAP_SHARED, stream.fd,
			       UAD_MMAP_PRODUCER);
	stream.consumer = mmap(NULL, UAD_MMAP_PRODUCER, PROT_READ | PROT_WRITE, MAP_SHARED,
			       stream.fd, UAD_MMAP_CONSUMER);
	ktap_require(stream.producer != MAP_FAILED && stream.consumer != MAP_FAILED);
	return stream;
}

static inline struct stream stream_start(const char *device, struct uad_stream_config config)
{
	const struct stream stream = stream_open(device, config);

	ktap_require(!call(stream.fd, UAD_IOC_START, NULL));
	return stream;
}

static inline void stream_close(struct stream *stream)
{
	munmap((void *)stream->producer, stream->config.mapping_size);
	munmap(stream->consumer, UAD_MMAP_PRODUCER);
	close(stream->fd);
}

static inline struct sample sample_at(const struct stream *stream, size_t offset)
{
	const size_t size = stream->config.record_size;
	struct sample sample = {};

	memcpy(&sample, (const char *)stream->producer + offset,
	       size < sizeof(sample) ? size : sizeof(sample));
	return sample;
}

static inline struct sample stream_latest(const struct stream *stream)
{
	struct sample sample;
	uint32_t sequence;

	do {
		sequence = ACQUIRE(stream->producer->latest_sequence);
		sample = sample_at(stream, stream->config.latest_offset);
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
	} while (sequence % 2 || sequence != stream->producer->latest_sequence);
	return sample;
}

static inline struct sample stream_read_now(const struct stream *stream)
{
	ktap_require(!call(stream->fd, UAD_IOC_READ_NOW, NULL));
	return stream_latest(stream);
}

/* Takes a record into @stream->last, if there is one. */
static inline bool stream_next(struct stream *stream)
{
	const struct uad_stream_config *config = &stream->config;
	const uint64_t tail = stream->consumer->tail, previous = stream->last.tick;
	struct sample *sample = &stream->last;

	if (tail == ACQUIRE(stream->producer->head))
		return false;
	*sample = sample_at(stream, config->ring_offset +
					    tail % config->ring_records * config->record_size);
	__atomic_store_n(&stream->consumer->tail, tail + 1, __ATOMIC_RELEASE);

	if (sample->flags == UAD_RECORD_START)
		stream->first = *sample;
	stream->flags_seen |= sample->flags;
	stream->delivered += !sample->flags;
	stream->misplaced |= sample->time_ns / config->period_ns != sample->tick ||
			     sample->tick < previous + !sample->flags;
	return true;
}

static inline void stream_drain(struct stream *stream)
{
	while (stream_next(stream))
		;
}

/* Returns the stop record. */
static inline struct sample stream_stop(struct stream *stream)
{
	ktap_require(!call(stream->fd, UAD_IOC_STOP, NULL));
	stream_drain(stream);
	return stream->config.period_ns ? stream->last : stream_latest(stream);
}

/* Whether a stopped and drained stream accounts for every tick that was due. */
static inline bool stream_adds_up(const struct stream *stream)
{
	const volatile struct uad_producer *producer = stream->producer;

	return ktap_is_equal(stream->last.flags, UAD_RECORD_STOP) &&
	       ktap_is_equal(stream->misplaced, false) &&
	       ktap_is_equal(producer->next_tick, stream->last.tick + 1) &&
	       ktap_is_equal(stream->delivered + producer->lost + producer->missed,
			     stream->last.tick - stream->first.tick);
}

static inline int stream_poll(const struct stream *stream, int timeout_ms)
{
	struct pollfd wanted = { stream->fd, POLLIN };

	ktap_require(poll(&wanted, 1, timeout_ms) >= 0);
	return wanted.revents;
}

static inline bool stream_reaches(const struct stream *stream, enum uad_state state)
{
	for (int i = 0; i < 1000 && ACQUIRE(stream->producer->state) != state; i++)
		sleep_ns(10 * MS);
	return ktap_is_equal(stream->producer->state, state);
}

/* Lets a simulated register count for a while and stand still again. Returns by how much. */
static inline uint64_t count_for(const char *where, int address, int width, double rate,
				 uint64_t junk, uint64_t ns)
{
	const long double before = sim("msr %s %#x total", where, address);

	for (int running = 1; running >= 0; running--) {
		sim("msr %s %#x counter %d %.0f %#lx", where, address, width, running * rate, junk);
		sleep_ns(running ? ns : 2 * MS);
	}
	return sim("msr %s %#x total", where, address) - before;
}

/* The same for the memory reads of a node's first channel. Set mem.read to 0 beforehand. */
static inline uint64_t read_memory_for(const char *node, double rate, uint64_t ns)
{
	const long double before = sim("box %s imc_0 total %#x", node, CAS_READ);

	sim("set %s mem.read %.0f", node, rate);
	sleep_ns(ns);
	sim("set %s mem.read 0", node);
	return sim("box %s imc_0 total %#x", node, CAS_READ) - before;
}

#endif
