// SPDX-License-Identifier: BSD-3-Clause
/* "perf stat" as a second opinion: a process for each event, so that one refusal costs no other. */
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define PMUS	  "/sys/bus/event_source/devices/"
#define MIB	  1048576
#define NOT_FOUND 127

struct perf_event {
	const char *ours;
	const char *needs; /* a pattern for a path */
	const char *theirs;
	double scale;
	bool is_whole; /* each CPU that reports it reports all of it */
};

/* Names and never codes, so that the encodings are Linux's and not a copy of ours. */
static const struct perf_event events[] = {
	{ "power.package", PMUS "power/events/energy-pkg", "power/energy-pkg/", 1, true },
	{ "power.dram", PMUS "power/events/energy-ram", "power/energy-ram/", 1, true },
	{ "freq.busy", PMUS "cpu*/events/cpu-cycles", "cycles", 1 },
	{ "mem.read", PMUS "uncore_imc*/events/cas_count_read", "uncore_imc/cas_count_read/", MIB },
	{ "mem.write", PMUS "uncore_imc*/events/cas_count_write", "uncore_imc/cas_count_write/",
	  MIB },
	{ "mem.read", PMUS "uncore_imc*/events/cas_count_read_sch0",
	  "uncore_imc/cas_count_read_sch0/,uncore_imc/cas_count_read_sch1/", MIB },
	{ "mem.write", PMUS "uncore_imc*/events/cas_count_write_sch0",
	  "uncore_imc/cas_count_write_sch0/,uncore_imc/cas_count_write_sch1/", MIB },
	{ "mem.read", PMUS "uncore_edc_eclk*", "unc_m_cas_count.rd", 64 },
	{ "mem.write", PMUS "uncore_edc_eclk*", "unc_m_cas_count.wr", 64 },
	{ "mem.read", PMUS "amd_umc*", "umc_cas_cmd.rd", 64 },
	{ "mem.write", PMUS "amd_umc*", "umc_cas_cmd.wr", 64 },
};

void perf_version(char *line, int size)
{
	FILE *output = popen("perf --version 2>/dev/null", "re");

	if (!output || !fgets(line, size, output))
		snprintf(line, size, "no perf");
	line[strcspn(line, "\n")] = '\0';
	if (output)
		pclose(output);
}

static void execute(const struct perf *perf, int control)
{
	char descriptors[32];

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	dup2(fileno(perf->output), STDOUT_FILENO);
	dup2(fileno(perf->output), STDERR_FILENO);
	snprintf(descriptors, sizeof(descriptors), "--control=fd:%d,%d", dup(control),
		 dup(control));
	setenv("LC_ALL", "C", 1);
	execlp("perf", "perf", "stat", "--all-cpus", "--no-aggr", "--no-merge", "--no-scale", "-x;",
	       "--delay=-1", descriptors, "-e", perf->event->theirs, NULL);
	_exit(errno == ENOENT ? NOT_FOUND : 1);
}

/* Returns when perf is ready to be enabled, or has given up. */
void perf_start(struct perf *perf, const char *event)
{
	int sockets[2];

	for (size_t i = 0; i < ARRAY_SIZE(events) && !perf->event; i++)
		if (!strcmp(events[i].ours, event) && path_exists(events[i].needs))
			perf->event = &events[i];
	if (!perf->event) {
		set_missing(&perf->state, "the kernel offers perf no event for %s", event);
		return;
	}
	perf->output = fdopen(memfd_create("perf", MFD_CLOEXEC), "r");
	if (!perf->output || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets))
		err(CANNOT_RUN, "cannot start perf");
	perf->pid = fork();
	if (perf->pid < 0)
		err(CANNOT_RUN, "cannot start perf");
	if (!perf->pid)
		execute(perf, sockets[1]);
	close(sockets[1]);
	perf->control = sockets[0];
	perf_command(perf, "disable\n");
}

static int reap(struct perf *perf)
{
	int status = 0;

	waitpid(perf->pid, &status, 0);
	close(perf->control);
	perf->pid = 0;
	return status;
}

static void explain_exit(struct perf *perf, int status)
{
	char words[100] = "";
	size_t length = 0;
	int c;

	if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND) {
		set_missing(&perf->state, "perf is not installed");
		return;
	}
	rewind(perf->output);
	while (length < sizeof(words) - 1 && (c = getc(perf->output)) != EOF)
		if (c > ' ' || (length && words[length - 1] != ' '))
			words[length++] = c > ' ' ? c : ' ';
	set_missing(&perf->state, "perf failed: %s", words);
}

/* Waits for the acknowledgement, so that perf's interval encloses ours. */
void perf_command(struct perf *perf, const char *command)
{
	char answer[16];

	if (perf->pid && (send(perf->control, command, strlen(command), MSG_NOSIGNAL) < 0 ||
			  recv(perf->control, answer, sizeof(answer), 0) <= 0))
		explain_exit(perf, reap(perf));
}

void perf_stop(struct perf *perf)
{
	if (!perf->pid)
		return;
	kill(perf->pid, SIGINT);
	reap(perf);
}

/* A line is "CPU;count;unit;event;nanoseconds;...", for each box and CPU that counted. */
static bool parse_line(char *line, unsigned int *cpu, double *count, double *seconds)
{
	char *fields[5];

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		fields[i] = strsep(&line, ";");
		if (!fields[i])
			return false;
	}
	*seconds = strtod(fields[4], NULL) / 1e9;
	return sscanf(fields[0], "CPU%u", cpu) == 1 && sscanf(fields[1], "%lf", count) == 1 &&
	       *seconds > 0;
}

struct reference perf_rate(struct perf *perf, const struct machine *machine, struct place place)
{
	struct reference result = perf->state;
	double count, seconds;
	unsigned int cpu;
	char line[512];

	if (*result.missing)
		return result;
	rewind(perf->output);
	while (fgets(line, sizeof(line), perf->output)) {
		if (!parse_line(line, &cpu, &count, &seconds) ||
		    !machine_has_cpu_in(machine, cpu, place))
			continue;
		result.rate += count * perf->event->scale / seconds;
		if (seconds > result.seconds)
			result.seconds = seconds;
		if (perf->event->is_whole)
			break;
	}
	if (!result.seconds)
		set_missing(&result, "perf did not count %s there", perf->event->theirs);
	return result;
}

void perf_free(struct perf *perf)
{
	if (perf->output)
		fclose(perf->output);
}
