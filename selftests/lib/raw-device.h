/* SPDX-License-Identifier: BSD-3-Clause */
/* The module's devices without the library. Calls return what the kernel does: 0 or -errno. */
#ifndef RAW_DEVICE_H
#define RAW_DEVICE_H

#include <sched.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <time.h>
#include <uncore_adapt.h>

#include "sim.h"

#define US 1000ULL
#define MS 1000000ULL
#define S  1000000000ULL

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Of the simulated Haswell-EP. */
enum {
	TSC = 0x10,
	APERF = 0xe8,
	PKG_C3 = 0x3f8,
	PKG_C6 = 0x3f9,
	POWER_LIMIT = 0x610,
	PKG_ENERGY = 0x611,
	CAS_READ = 0x304,
	CAS_WRITE = 0xc04,
};

#define LSTAR 0xc0000082

static inline uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * S + now.tv_nsec;
}

static inline void sleep_ns(uint64_t ns)
{
	nanosleep(&(struct timespec){ ns / S, ns % S }, NULL);
}

static inline void pin(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	ktap_require(!sched_setaffinity(0, sizeof(set), &set));
}

static inline int result_of(long status)
{
	return status < 0 ? -errno : 0;
}

/* A child's exit status, or the signal that ended it, negated. */
static inline int reap(pid_t child)
{
	int status;

	ktap_require(waitpid(child, &status, 0) == child);
	return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static inline int write_file(const char *path, const char *text)
{
	const int fd = open(path, O_WRONLY);
	const int err = result_of(fd < 0 ? fd : write(fd, text, strlen(text)));

	close(fd);
	return err;
}

static inline void set_online(int cpu, bool online)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpu);
	ktap_require(!write_file(path, online ? "1" : "0"));
}

#define IRQ_TABLE "/proc/interrupts"

/* From one of its rows: "CAL:" for function calls, "LOC:" for the timer. */
static inline long interrupts_on(const char *row, int first_cpu, int last_cpu)
{
	FILE *file = fopen(IRQ_TABLE, "r");
	char line[4096], *field = NULL;
	long count = 0;

	ktap_require(file);
	while (!field && fgets(line, sizeof(line), file))
		field = strstr(line, row);
	ktap_require(field);
	field += strlen(row);
	for (int cpu = 0; cpu <= last_cpu; cpu++)
		count += strtol(field, &field, 10) * (cpu >= first_cpu);
	fclose(file);
	return count;
}

static inline long interrupts(const char *row, int cpu)
{
	return interrupts_on(row, cpu, cpu);
}

static inline int open_device(const char *name)
{
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/dev/uncadapt/%s", name);
	fd = open(path, O_RDWR);
	ktap_require(fd >= 0);
	return fd;
}

static inline int call(int fd, unsigned long command, void *argument)
{
	return result_of(ioctl(fd, command, argument));
}

static inline int read_register(int fd, uint64_t address, uint64_t *value)
{
	uint64_t ignored;

	return result_of(pread(fd, value ?: &ignored, sizeof(ignored), address));
}

/* Returns how many accesses failed, or the call's error. */
static inline int batch(int fd, struct uad_access *accesses, uint32_t count)
{
	struct uad_batch request = { (uintptr_t)accesses, count };

	return call(fd, UAD_IOC_BATCH, &request) ?: (int)request.failed;
}

static inline int read_streams(int all, const int *fds, uint32_t count)
{
	return call(all, UAD_IOC_READ_STREAMS, &(struct uad_stream_list){ (uintptr_t)fds, count });
}

#endif
