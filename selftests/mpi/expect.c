// SPDX-License-Identifier: BSD-3-Clause
#include <fnmatch.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uncadapt.h>

#include "expect.h"

#define MAX_COUNTERS 256

/* Times, and what the library counts, differ from run to run. */
static const char varying[] = "*@(TIME|UNEXPECTED|OOS|SEQUENCE|LENGTH|_MPI|BYTES_PUT|BYTES_GET)*";

static void print_line(const char *name, const char *actual, const char *expected)
{
	int rank;

	PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (!rank)
		printf("%s|%s|%s\n", name, actual, expected);
	fflush(stdout);
}

static int by_text(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void list_moved(char *list)
{
	static char moved[MAX_COUNTERS][64];
	static int64_t before[MAX_COUNTERS];
	const struct uncadapt_counter *counter;
	int count = 0;

	for (uint32_t i = 0; (counter = uncadapt_counter(i)); i++) {
		int64_t value = -1;

		uncadapt_counter_read(counter->handle, &value);
		if (value != before[i] && fnmatch(varying, counter->name, FNM_EXTMATCH))
			snprintf(moved[count++], sizeof(*moved), "%s=%ld",
				 counter->name + strlen("OMPI_"), value - before[i]);
		before[i] = value;
	}
	qsort(moved, count, sizeof(*moved), by_text);
	for (int i = 0; i < count; i++)
		list = stpcpy(stpcpy(list, i ? " " : ""), moved[i]);
}

void expect(const char *name, const char *format, ...)
{
	char actual[MAX_COUNTERS * 64] = "", expected[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(expected, sizeof(expected), format, arguments);
	va_end(arguments);
	list_moved(actual);
	print_line(name, actual, expected);
}

void expect_number(const char *name, long actual, long expected)
{
	char texts[2][24];

	snprintf(texts[0], sizeof(*texts), "%ld", actual);
	snprintf(texts[1], sizeof(*texts), "%ld", expected);
	print_line(name, texts[0], texts[1]);
}

long counter_value(const char *name)
{
	const struct uncadapt_counter *counter;
	int64_t value;

	for (uint32_t i = 0; (counter = uncadapt_counter(i)); i++) {
		if (!strcmp(counter->name, name))
			return uncadapt_counter_read(counter->handle, &value) ? -1 : value;
	}
	return -2;
}
