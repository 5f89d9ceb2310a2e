// SPDX-License-Identifier: BSD-3-Clause
/* Saying who has the counters that an event did not get. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "error.h"
#include "holders.h"

#define NAMED_HOLDERS 4

/* From /proc, whose mount options decide whose names this user may see. */
static void read_command(pid_t pid, char *name, size_t size)
{
	char path[32];
	ssize_t length = 0;
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/comm", pid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd >= 0) {
		length = read(fd, name, size);
		close(fd);
	}
	name[length > 0 ? length - 1 : 0] = '\0';
}

/* @pid is 0 for one that has exited, or is in another PID namespace. */
void holders_append_process(pid_t pid, struct uncadapt_error *error)
{
	char name[32];

	read_command(pid, name, sizeof(name));
	if (!pid)
		error_append(error, "a process that is not visible here");
	else if (pid == getpid())
		error_append(error, "this process");
	else
		error_append(error, "process %d (%s)", pid, *name ? name : "hidden");
}

static void append_holder(const struct uad_holder *holder, const char *lead,
			  struct uncadapt_error *error)
{
	error_append(error, "%s", lead);
	holders_append_process(holder->pid, error);
	if (holder->pid == getpid())
		error_append(error, ", for %u other event%s", holder->channels,
			     holder->channels == 1 ? "" : "s");
}

/* Adds to a message about @pmu being busy. */
void holders_append(const struct machine *machine, uint32_t device, const char *pmu,
		    struct uncadapt_error *error)
{
	struct uad_holders query = { .device = device };

	memcpy(query.pmu, pmu, sizeof(query.pmu));
	if (ioctl(machine->fd, UAD_IOC_HOLDERS, &query))
		return;
	if (!query.count)
		error_append(
			error,
			"; its counters are held outside uncore_adapt, as by perf or the NMI watchdog");
	for (uint32_t i = 0; i < query.count && i < NAMED_HOLDERS; i++)
		append_holder(&query.holders[i], i ? ", " : "; counters are held by ", error);
	if (query.count > NAMED_HOLDERS)
		error_append(error, " and more");
}
