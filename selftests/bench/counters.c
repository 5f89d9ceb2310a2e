// SPDX-License-Identifier: BSD-3-Clause
#include <err.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

#include "counters.h"

const char *counter_names(int count)
{
	static char names[UAD_MAX_CHANNELS * sizeof(",msr:0x10:63:15")];
	char *end = names;

	ktap_require(count > 0 && count <= UAD_MAX_CHANNELS);
	for (int i = 0; i < count; i++)
		end += sprintf(end, ",msr:%#x:%d:%d", TSC, 63 - i % 32, i / 32);
	return names + 1;
}

static int perf_open(struct perf_event_attr attr, int leader)
{
	int fd;

	attr.size = sizeof(attr);
	attr.read_format = PERF_FORMAT_GROUP;
	attr.disabled = leader < 0;
	fd = (int)syscall(SYS_perf_event_open, &attr, -1, 0, leader, 0);
	ktap_require(fd >= 0);
	return fd;
}

int perf_group_open(int count, uint64_t period_ns)
{
	const struct perf_event_attr clock = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = period_ns,
		.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_READ,
	};
	FILE *type = fopen("/sys/bus/event_source/devices/msr/type", "r");
	struct perf_event_attr tsc = {};
	int leader;

	ktap_require(type && fscanf(type, "%u", &tsc.type) == 1);
	fclose(type);
	leader = perf_open(period_ns ? clock : tsc, -1);
	for (int i = !period_ns; i < count; i++)
		perf_open(tsc, leader);
	ktap_require(!ioctl(leader, PERF_EVENT_IOC_ENABLE, 0));
	return leader;
}

void perf_group_read(int leader, int count)
{
	uint64_t values[1 + UAD_MAX_CHANNELS];
	const ssize_t size = (1 + count) * (ssize_t)sizeof(*values);

	ktap_require(read(leader, values, size) == size);
}

int msr_open(int cpu)
{
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/dev/cpu/%d/msr", cpu);
	fd = open(path, O_RDWR);
	ktap_require(fd >= 0);
	return fd;
}

void msr_read(int fd, int count)
{
	while (count--)
		ktap_require(!read_register(fd, TSC, NULL));
}

long ipis_to_others(int cpus)
{
	return interrupts_on("CAL:", 1, cpus - 1);
}

void require_library(bool ok, const struct uncadapt_error *error)
{
	if (!ok)
		errx(EXIT_FAILURE, "%s", error->message);
}

void drain_all(struct uncadapt_session *session)
{
	struct uncadapt_value values[512];
	struct uncadapt_error error;
	int count;

	do {
		count = uncadapt_drain(session, values, COUNT(values), &error);
	} while (count > 0);
	require_library(!count, &error);
}
