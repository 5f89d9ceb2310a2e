// SPDX-License-Identifier: BSD-3-Clause
/* Facts about this machine. */
#include <err.h>
#include <glob.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

void machine_open(struct machine *machine)
{
	const struct uncadapt_series *series;
	struct uncadapt_error error;
	cpu_set_t allowed[8];

	/* Every CPU has a TSC, so its series are a map from CPUs to nodes. */
	machine->session = uncadapt_open_monitor("msr:0x10", "all", &error);
	if (!machine->session) {
		warnx("%s", error.message);
		if (error.code == UNCADAPT_ERR_NO_MODULE)
			warnx("or, from the source tree: make && sudo insmod build/kmod/$(uname -r)/uncore_adapt.ko");
		else if (geteuid())
			warnx("run it as root: sudo make check-hardware");
		exit(CANNOT_RUN);
	}
	if (sched_getaffinity(0, sizeof(allowed), allowed))
		err(CANNOT_RUN, "cannot read the affinity");
	machine->first_cpu = UINT_MAX;
	for (uint32_t i = 0; (series = uncadapt_series(machine->session, i)); i++) {
		if (!CPU_ISSET_S(series->number, sizeof(allowed), allowed))
			continue;
		if (machine->first_cpu == UINT_MAX)
			machine->first_cpu = series->number;
		machine->last_cpu = series->number;
	}
}

static bool is_in(const struct uncadapt_series *cpu, struct place place)
{
	return place.number == (place.is_node ? cpu->node : cpu->number);
}

bool machine_has_cpu_in(const struct machine *machine, unsigned int cpu, struct place place)
{
	const struct uncadapt_series *series;

	for (uint32_t i = 0; (series = uncadapt_series(machine->session, i)); i++)
		if (series->number == cpu)
			return is_in(series, place);
	return false;
}

unsigned int machine_cpu_in(const struct machine *machine, struct place place)
{
	const struct uncadapt_series *series;

	for (uint32_t i = 0; (series = uncadapt_series(machine->session, i)); i++)
		if (is_in(series, place))
			return series->number;
	return UINT_MAX;
}

/* The report is meant to be published, and these messages can name processes, users and files. */
const char *shareable_message(const struct uncadapt_error *error)
{
	if (error->code == UNCADAPT_ERR_BUSY)
		return "no counter is free";
	if (error->code == UNCADAPT_ERR_POLICY)
		return "the policy does not allow it";
	if (error->code == UNCADAPT_ERR_UNKNOWN_NAME)
		return "run 'uncadapt list' for the reason";
	return error->message;
}

bool can_measure(const char *event)
{
	struct uncadapt_session *session = uncadapt_open_monitor(event, NULL, NULL);
	const bool opened = session;

	uncadapt_close(session);
	return opened;
}

double now_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

bool path_exists(const char *pattern)
{
	glob_t found;
	const bool exists = !glob(pattern, 0, NULL, &found);

	globfree(&found);
	return exists;
}

__attribute__((format(printf, 3, 0))) static bool vread_line(char *line, int size,
							     const char *format, va_list args)
{
	char path[PATH_MAX];
	FILE *file;

	vsnprintf(path, sizeof(path), format, args);
	*line = '\0';
	file = fopen(path, "re");
	if (!file)
		return false;
	if (fgets(line, size, file))
		line[strcspn(line, "\n")] = '\0';
	fclose(file);
	return *line;
}

bool read_line(char *line, int size, const char *format, ...)
{
	va_list args;
	bool found;

	va_start(args, format);
	found = vread_line(line, size, format, args);
	va_end(args);
	return found;
}

/* NaN if the file cannot be read. */
double read_number(const char *format, ...)
{
	char line[64];
	va_list args;
	bool found;

	va_start(args, format);
	found = vread_line(line, sizeof(line), format, args);
	va_end(args);
	return found ? strtod(line, NULL) : NAN;
}

/* The first reason is the cause, so it stays. */
void set_missing(struct reference *reference, const char *format, ...)
{
	va_list args;

	if (*reference->missing)
		return;
	va_start(args, format);
	vsnprintf(reference->missing, sizeof(reference->missing), format, args);
	va_end(args);
}
