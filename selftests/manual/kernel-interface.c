// SPDX-License-Identifier: BSD-3-Clause
/* The program around the block of Documentation/kernel-interface.md. */
#include <stddef.h>

#include "raw-stream.h"

#define load(field)		    __atomic_load_n(field, __ATOMIC_RELAXED)
#define load_acquire(field)	    __atomic_load_n(field, __ATOMIC_ACQUIRE)
#define store_release(field, value) __atomic_store_n(field, value, __ATOMIC_RELEASE)
#define fence_acquire()		    __atomic_thread_fence(__ATOMIC_ACQUIRE)

static struct sample last;

static void use(const char *record)
{
	const uint64_t previous = last.tick;

	memcpy(&last, record, offsetof(struct sample, values));
	ktap_require(last.tick >= previous);
}

int main(void)
{
	struct uad_channel tsc = msr(0x10);
	const struct stream stream = stream_start("node0", plan(&tsc, 1, 10'000'000, 64));
	const volatile struct uad_producer *producer = stream.producer;
	struct uad_consumer *consumer = stream.consumer;
	const char *ring = (const char *)producer + stream.config.ring_offset;
	const char *latest = (const char *)producer + stream.config.latest_offset;
	const uint32_t ring_records = stream.config.ring_records;
	const uint32_t record_size = stream.config.record_size;
	struct sample copy[1];
	uint64_t tail = 0;
	uint32_t sequence;

	usleep(200'000);
	ktap_require(!call(stream.fd, UAD_IOC_STOP, NULL));
#include "kernel-interface-1.inc"
	ktap_ok(consumer->tail >= 20 && copy->time_ns == last.time_ns, "ring and latest agree");
	return ktap_done();
}
