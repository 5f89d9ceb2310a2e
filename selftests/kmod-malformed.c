// SPDX-License-Identifier: BSD-3-Clause
/*
 * Each malformed field, exceeded limit and call out of order gets its documented error.
 * machines: haswell
 */
#include "raw-stream.h"

#define BAD_POINTER 8

/* Each of these applies @change to a valid request, and names the result after it. */
#define CHECK_CONFIG(error, change)                                                   \
	do {                                                                          \
		struct uad_stream_config config = plan(repeated(msr(TSC)), 1, MS, 8); \
		change;                                                               \
		ktap_equal(try_config("cpu0", config), error, "%s", #change);         \
	} while (0)

#define CHECK_CHANNEL(valid, error, change)                                               \
	do {                                                                              \
		struct uad_channel channel = valid;                                       \
		change;                                                                   \
		ktap_equal(try_channel("node0", channel), error, #valid ": %s", #change); \
	} while (0)

#define CHECK_ACCESS(fd, change)                                                 \
	do {                                                                     \
		struct uad_access access = { TSC };                              \
		change;                                                          \
		ktap_equal(batch(fd, &access, 1), -EINVAL, #fd ": %s", #change); \
	} while (0)

static int all, cpu;

static void test_config(void)
{
	const struct uad_stream_config on_demand = plan(repeated(msr(TSC)), 1, 0, 0);

	CHECK_CONFIG(-EFAULT, config.channels = BAD_POINTER);
	CHECK_CONFIG(-EINVAL, config.channel_count = 0);
	CHECK_CONFIG(0, config.channel_count = UAD_MAX_CHANNELS);
	CHECK_CONFIG(-E2BIG, config.channel_count = UAD_MAX_CHANNELS + 1);
	CHECK_CONFIG(-EINVAL, config.flags = 2);
	CHECK_CONFIG(-EINVAL, config.reserved[1] = 1);
	CHECK_CONFIG(-EINVAL, config.row_count = 1);
	CHECK_CONFIG(-ERANGE, config.period_ns = 0);
	CHECK_CONFIG(-ERANGE, config.period_ns = 10 * US - 1);
	CHECK_CONFIG(0, config.period_ns = 10 * US);
	CHECK_CONFIG(0, config.period_ns = UAD_MAX_PERIOD_NS);
	CHECK_CONFIG(-ERANGE, config.period_ns = UAD_MAX_PERIOD_NS + 1);
	CHECK_CONFIG(-EINVAL, config.ring_records = 0);
	CHECK_CONFIG(-EINVAL, (config.ring_records = 2, config.watermark = 1));
	CHECK_CONFIG(-EINVAL, config.ring_records = 12);
	CHECK_CONFIG(-EFBIG, config.ring_records = 1U << 23);
	CHECK_CONFIG(-EFBIG, config.ring_records = 1U << 31);
	CHECK_CONFIG(-EINVAL, config.watermark = 0);
	CHECK_CONFIG(-EINVAL, config.watermark = 8);
	CHECK_CONFIG(-EINVAL, (config = on_demand, config.period_ns = MS));
	CHECK_CONFIG(-EINVAL, (config = on_demand, config.ring_records = 8));
	CHECK_CONFIG(-EINVAL, (config = on_demand, config.watermark = 1));
	ktap_equal(try_channel("all", msr(TSC)), -EINVAL, "all has no stream");
}

static void test_channels(void)
{
	const struct uad_channel energy = msr(PKG_ENERGY), imc = event("uncore_imc_0", CAS_READ);
	struct uad_channel mixed[] = { energy, msr(APERF), msr(LSTAR) };

	CHECK_CHANNEL(energy, -EINVAL, channel.flags = UAD_CHANNEL_NO_USER);
	CHECK_CHANNEL(energy, -EINVAL, channel.reserved = 1);
	CHECK_CHANNEL(energy, -EINVAL, channel.config[2] = 1);
	CHECK_CHANNEL(energy, -EINVAL, channel.pmu[5] = 'x');
	CHECK_CHANNEL(energy, -EINVAL, channel.shift = 32);
	CHECK_CHANNEL(energy, -EINVAL, channel.width = 33);
	CHECK_CHANNEL(energy, -EINVAL, (channel.shift = 1, channel.width = 255));
	CHECK_CHANNEL(energy, 0, (channel.shift = 31, channel.width = 1));
	CHECK_CHANNEL(imc, -EINVAL, channel.source = 3);
	CHECK_CHANNEL(imc, -EINVAL, channel.flags = UAD_CHANNEL_GAUGE);
	CHECK_CHANNEL(imc, -EINVAL, channel.flags = 0x8000);
	CHECK_CHANNEL(imc, -EOPNOTSUPP, channel.flags = UAD_CHANNEL_ROTATE);
	CHECK_CHANNEL(imc, -EINVAL, channel.address = TSC);
	CHECK_CHANNEL(imc, -EINVAL, channel.shift = 1);
	CHECK_CHANNEL(imc, -EINVAL, channel.width = 48);
	CHECK_CHANNEL(imc, -EINVAL, memset(channel.pmu + 7, 'x', UAD_NAME_SIZE - 7));
	ktap_ok(try_config("node0", plan(mixed, 3, 0, 0)) == -EXDEV && !mixed[0].error &&
			mixed[1].error == -EXDEV && mixed[2].error == -EACCES,
		"each channel gets its own error, and the call the first");
}

static void test_batches(void)
{
	static struct uad_access accesses[UAD_MAX_BATCH + 1];

	CHECK_ACCESS(cpu, access.operation = UAD_OP_LEASE + 1);
	CHECK_ACCESS(cpu, access.device = UAD_DEVICE_CPU(1));
	CHECK_ACCESS(all, access.device = UAD_DEVICE_SELF);
	for (size_t i = 0; i <= UAD_MAX_CPU_READS; i++)
		accesses[i].address = TSC;
	ktap_equal(batch(cpu, accesses, 0), -EINVAL, "an empty batch");
	ktap_equal(batch(cpu, accesses, UAD_MAX_CPU_READS), 0, "the most reads of one CPU");
	ktap_equal(batch(cpu, accesses, UAD_MAX_CPU_READS + 1), -E2BIG, "one more");
	memset(accesses, 0, sizeof(accesses));
	ktap_equal(batch(cpu, accesses, UAD_MAX_BATCH), UAD_MAX_BATCH, "the largest batch");
	ktap_equal(batch(cpu, accesses, UAD_MAX_BATCH + 1), -E2BIG, "one more");
	ktap_equal(batch(cpu, (void *)BAD_POINTER, 1), -EFAULT, "a batch at a bad address");
}

static void test_stream_lists(void)
{
	struct stream wide = stream_start("cpu1", plan(repeated(msr(TSC)), UAD_MAX_CHANNELS, 0, 0));
	int fds[UAD_MAX_CPU_READS / UAD_MAX_CHANNELS + 1];
	struct uad_stream_list reserved = { (uintptr_t)fds, 1, 1 };

	for (size_t i = 0; i < COUNT(fds); i++)
		fds[i] = wide.fd;
	ktap_equal(read_streams(all, fds, COUNT(fds) - 1), 0, "streams: the most for one CPU");
	ktap_equal(read_streams(all, fds, COUNT(fds)), -E2BIG, "streams: one more");
	ktap_equal(read_streams(all, fds, 0), -EINVAL, "streams: none");
	ktap_equal(read_streams(all, fds, UAD_MAX_BATCH + 1), -E2BIG, "streams: too many");
	ktap_equal(read_streams(all, (void *)BAD_POINTER, 1), -EFAULT, "streams: a bad address");
	ktap_equal(call(all, UAD_IOC_READ_STREAMS, &reserved), -EINVAL, "streams: reserved");
	ktap_equal(read_streams(cpu, fds, 1), -EINVAL, "streams: only on all");
	ktap_equal(read_streams(all, (int[]){ wide.fd, -1 }, 2), -EBADF, "streams: no file");
	ktap_equal(read_streams(all, (int[]){ wide.fd, 1 }, 2), -ENODATA, "streams: another file");
	ktap_equal(read_streams(all, &cpu, 1), -ENODATA, "streams: not configured");
	stream_stop(&wide);
	ktap_equal(read_streams(all, fds, 2), -EPIPE, "streams: stopped");
}

static void test_holders(void)
{
	struct uad_holders query = { "uncore_imc_0", UAD_DEVICE_NODE(2) };

	ktap_equal(call(all, UAD_IOC_HOLDERS, &query), -ENXIO, "holders: no such device");
	query.device = UAD_DEVICE_NODE(0);
	ktap_equal(call(cpu, UAD_IOC_HOLDERS, &query), -EINVAL, "holders: only on all");
	memset(query.pmu + 7, 'x', UAD_NAME_SIZE - 7);
	ktap_equal(call(all, UAD_IOC_HOLDERS, &query), -EINVAL, "holders: an endless name");
}

static void test_order(void)
{
	struct uad_stream_config config = plan(repeated(msr(TSC)), 1, MS, 8);
	static const struct {
		unsigned long command;
		int result;
	} steps[] = {
		{ UAD_IOC_START, -ENODATA },	  { UAD_IOC_STOP, -ENODATA },
		{ UAD_IOC_READ_NOW, -ENODATA },	  { UAD_IOC_CONFIGURE, 0 },
		{ UAD_IOC_CONFIGURE, -EALREADY }, { UAD_IOC_STOP, -EPIPE },
		{ UAD_IOC_READ_NOW, -EPIPE },	  { UAD_IOC_START, 0 },
		{ UAD_IOC_START, -EALREADY },	  { UAD_IOC_STOP, 0 },
		{ UAD_IOC_STOP, -EPIPE },	  { UAD_IOC_READ_NOW, -EPIPE },
		{ UAD_IOC_START, -EALREADY },	  { _IO(UAD_IOC_MAGIC, 0xff), -ENOTTY },
	};

	for (size_t i = 0; i < COUNT(steps); i++)
		ktap_equal(call(cpu, steps[i].command, &config), steps[i].result,
			   "step %zu of a stream's life", i);
}

static void test_pointers(void)
{
	static const unsigned long commands[] = {
		UAD_IOC_MACHINE, UAD_IOC_CPUS,	    UAD_IOC_REGISTERS,	  UAD_IOC_PMUS,
		UAD_IOC_BATCH,	 UAD_IOC_CONFIGURE, UAD_IOC_READ_STREAMS, UAD_IOC_HOLDERS,
	};
	struct uad_list list = { BAD_POINTER, 1 };

	for (size_t i = 0; i < COUNT(commands); i++)
		ktap_equal(call(all, commands[i], NULL), -EFAULT, "ioctl %#lx of NULL",
			   commands[i]);
	ktap_equal(call(all, UAD_IOC_CPUS, &list), -EFAULT, "a list at a bad address");
	ktap_equal(call(open("/dev/uncadapt/all", O_WRONLY), UAD_IOC_CPUS, &list), -EBADF,
		   "a descriptor that is not open for reading");
}

int main(void)
{
	all = open_device("all");
	cpu = open_device("cpu0");
	test_config();
	test_channels();
	test_batches();
	test_stream_lists();
	test_holders();
	test_order();
	test_pointers();
	return ktap_done();
}
