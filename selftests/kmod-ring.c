// SPDX-License-Identifier: BSD-3-Clause
/*
 * The mapping: its protection, the ring, poll, and the latest record.
 * machines: haswell
 */
#include "raw-stream.h"

static struct uad_stream_config clock_every(uint64_t period_ns, uint32_t records)
{
	return plan(repeated(msr(TSC)), 1, period_ns, records);
}

static int try_map(int fd, size_t size, int protection, int flags, off_t offset)
{
	return mmap(NULL, size, protection, flags, fd, offset) == MAP_FAILED ? -errno : 0;
}

static void test_protection(void)
{
	const struct stream stream = stream_open("cpu1", clock_every(MS, 1024));
	const size_t size = stream.config.mapping_size, page = UAD_MMAP_PRODUCER;
	const int fd = stream.fd, writable = PROT_READ | PROT_WRITE;
	void *producer = (void *)stream.producer;

	ktap_equal(try_map(open_device("cpu1"), page, PROT_READ, MAP_SHARED, 0), -ENODATA,
		   "no mapping without a stream");
	ktap_equal(try_map(fd, size, writable, MAP_SHARED, page), -EPERM, "no writable ring");
	ktap_equal(result_of(mprotect(producer, size, writable)), -EACCES, "nor by mprotect");
	ktap_equal(result_of(pwrite(open("/proc/self/mem", O_RDWR), "x", 1, (uintptr_t)producer)),
		   -EIO, "nor as a debugger");
	ktap_equal(try_map(fd, size, PROT_READ, MAP_PRIVATE, page), -EINVAL, "no private copy");
	ktap_equal(try_map(fd, size + page, PROT_READ, MAP_SHARED, page), -EINVAL, "none too long");
	ktap_equal(try_map(fd, page, PROT_READ, MAP_SHARED, 2 * page), -EINVAL, "none of a part");
	ktap_equal(try_map(fd, 2 * page, writable, MAP_SHARED, 0), -EINVAL,
		   "the consumer's is one page");
	ktap_ok(mremap(stream.consumer, page, 2 * page, MREMAP_MAYMOVE) == MAP_FAILED,
		"and cannot grow");
}

static void test_poll(void)
{
	struct stream stream = stream_start("cpu1", clock_every(10 * MS, 16));
	bool at_watermark = true;

	ktap_equal(stream_poll(&stream, 0), 0, "not ready below the watermark");
	for (int round = 0; round < 5; round++) {
		at_watermark &= stream_poll(&stream, 1000) == POLLIN &&
				ktap_is_equal(stream.producer->head - stream.consumer->tail, 8);
		stream_drain(&stream);
	}
	ktap_ok(at_watermark, "woken at the watermark, time after time");
	ktap_require(!call(stream.fd, UAD_IOC_STOP, NULL));
	ktap_equal(stream_poll(&stream, 0), POLLIN | POLLHUP, "a stop hands over the rest");
	stream_drain(&stream);
	ktap_equal(stream_poll(&stream, 0), POLLHUP, "and then only hangs up");
	ktap_ok(stream_adds_up(&stream) && !stream.producer->lost, "a prompt reader loses nothing");
}

static void test_full(void)
{
	struct stream stream = stream_start("cpu1", clock_every(MS, 8));
	const long wakeups = interrupts("IWI:", 1);
	struct sample latest;

	sleep_ns(200 * MS);
	latest = stream_latest(&stream);
	ktap_ok(now_ns() - latest.time_ns < 5 * MS && !latest.flags && latest.valid == 1,
		"the latest record is fresh with the ring full");
	ktap_ok(interrupts("IWI:", 1) - wakeups < 50, "an absent reader is not woken at each tick");
	stream_stop(&stream);
	ktap_equal(stream.delivered, 6, "a full ring keeps its oldest records");
	ktap_ok(stream_adds_up(&stream) && stream.producer->lost > 150,
		"the rest are lost, but for the stop record");
}

static void test_nonsense(void)
{
	static const uint64_t tails[] = { UINT64_MAX, 1ULL << 63, 1ULL << 32, 1000, 3 };
	struct stream stream = stream_start("cpu1", clock_every(MS, 8));
	const volatile struct uad_producer *producer = stream.producer;

	stream_next(&stream);
	for (size_t i = 0; i < COUNT(tails); i++) {
		memset(stream.consumer, 0xa5, UAD_MMAP_PRODUCER);
		stream.consumer->tail = tails[i];
		stream_poll(&stream, 0);
		sleep_ns(10 * MS);
	}
	stream.consumer->tail = UINT64_MAX / 3;
	ktap_require(!call(stream.fd, UAD_IOC_STOP, NULL));
	stream.delivered = producer->head - 2;
	stream.consumer->tail = producer->head - 1;
	stream_drain(&stream);
	ktap_ok(stream_adds_up(&stream), "nonsense in the consumer page only loses records");
}

static void test_read_now(void)
{
	struct stream streams[] = {
		stream_start("cpu1", clock_every(UAD_MAX_PERIOD_NS, 4)),
		stream_start("node1", clock_every(0, 0)),
		stream_start("cpu2", clock_every(0, 0)),
	};
	const int all = open_device("all"), fds[] = { streams[0].fd, streams[1].fd, streams[2].fd };
	uint64_t before;
	long ipis;

	ktap_equal(stream_read_now(&streams[0]).flags, UAD_RECORD_REFRESH, "read-now is flagged");
	ktap_equal(streams[0].producer->head, 1, "and leaves the ring alone");

	before = now_ns();
	ipis = interrupts("CAL:", 2);
	for (int i = 0; i < 200; i++)
		ktap_require(!read_streams(all, fds, COUNT(fds)));
	ktap_within(interrupts("CAL:", 2) - ipis, 200, 25, "two streams of a CPU share an IPI");
	for (size_t i = 0; i < COUNT(streams); i++)
		ktap_ok(stream_latest(&streams[i]).time_ns > before, "stream %zu was read", i);
}

static void test_columns(void)
{
	struct uad_channel *channels = repeated(msr(POWER_LIMIT));
	const struct uad_record *record;
	struct stream stream;

	for (int i = 0; i < 70; i++)
		channels[i].flags = UAD_CHANNEL_GAUGE;
	channels[0] = event("uncore_imc_0", CAS_READ);
	channels[1].shift = 8;
	channels[1].width = 12;
	channels[65] = msr(PKG_ENERGY);
	stream = stream_start("node0", plan(channels, 70, 0, 0));
	sim("msr node0 %#x constant 0xabcdef", POWER_LIMIT);
	sim("msr node0 %#x fault", PKG_ENERGY);
	stream_read_now(&stream);
	record = (const void *)((const char *)stream.producer + stream.config.latest_offset);
	ktap_equal(record->data[2 + 1], 0xbcd, "a gauge records its field, in its own column");
	ktap_equal(record->data[2 + 69], 0xabcdef, "or the whole register");
	ktap_ok(record->data[0] == UINT64_MAX && record->data[1] == 0x3d,
		"the validity bitmap goes on past 64 channels");
}

int main(void)
{
	pin(0);
	test_protection();
	test_poll();
	test_full();
	test_nonsense();
	test_read_now();
	test_columns();
	return ktap_done();
}
