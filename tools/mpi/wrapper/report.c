// SPDX-License-Identifier: BSD-3-Clause
/* Rank 0's CSV file, or its summary. */
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "job.h"

#define NAME_WIDTH 28

static char *path;

static void complain(void)
{
	say("cannot write UNCADAPT_MPI_REPORT, %s: %m; unless that is put right, a summary takes its place",
	    path);
}

static bool path_is_writable(void)
{
	return !access(path, W_OK) ||
	       (errno == ENOENT && !access(dirname(strdupa(path)), W_OK | X_OK));
}

/* The program may change its directory later, and a typo is best found before a long run. */
void report_prepare(bool is_spawned)
{
	const char *name = getenv("UNCADAPT_MPI_REPORT");
	char *directory, suffix[16] = "";

	if (!name || !*name)
		return;
	if (is_spawned)
		snprintf(suffix, sizeof(suffix), ".%d", getpid());
	directory = *name == '/' ? NULL : get_current_dir_name();
	if (asprintf(&path, "%s%s%s%s", directory ?: "", directory ? "/" : "", name, suffix) < 0)
		path = NULL;
	free(directory);
	if (path && !path_is_writable())
		complain();
}

static void print_value(FILE *file, int width, enum counter_id id, int64_t value)
{
	if (counter_kind(id) == UNCADAPT_TIMER)
		fprintf(file, "%*.6f", width, value / 1e9);
	else
		fprintf(file, "%*" PRId64, width, value);
}

static void print_host_value(FILE *file, int width, int event, double value)
{
	fprintf(file, "%*.*f", width, strcmp(host_events[event].unit, "B") ? 3 : 0, value);
}

static void write_rank(FILE *file, int rank, const struct rank_result *result)
{
	for (enum counter_id id = 0; id < COUNTER_COUNT; id++) {
		if (!*counter_name(id))
			continue;
		fprintf(file, "%d,%s,", rank, counter_name(id));
		if (result->available[id])
			print_value(file, 0, id, result->values[id]);
		fputc('\n', file);
	}
	fprintf(file, "%d,time.elapsed,%.6f\n", rank, result->seconds);
	for (int i = 0; result->measures_host && i < HOST_EVENT_COUNT; i++) {
		fprintf(file, "%d,%s,", rank, host_events[i].name);
		if (!isnan(result->host.totals[i]))
			print_host_value(file, 0, i, result->host.totals[i]);
		fputc('\n', file);
	}
}

static bool write_csv(const struct rank_result *ranks, int count)
{
	FILE *file = fopen(path, "we");
	bool failed;

	if (!file)
		return false;
	fputs("rank,counter,value\n", file);
	for (int rank = 0; rank < count; rank++)
		write_rank(file, rank, &ranks[rank]);
	failed = ferror(file);
	return !fclose(file) && !failed;
}

/* Prints the counter's line unless it is 0 everywhere. False if a rank lacks it. */
static bool summarise_counter(FILE *file, enum counter_id id, const struct rank_result *ranks,
			      int count)
{
	int64_t sum = 0, least = INT64_MAX, most = 0;

	for (int rank = 0; rank < count; rank++) {
		int64_t value = ranks[rank].values[id];

		if (!ranks[rank].available[id])
			return false;
		sum += value;
		least = value < least ? value : least;
		most = value > most ? value : most;
	}
	if (!most)
		return true;
	fprintf(file, "  %-*s ", NAME_WIDTH, counter_name(id));
	print_value(file, 16, id, sum);
	fputc(' ', file);
	print_value(file, 15, id, least);
	fputc(' ', file);
	print_value(file, 15, id, most);
	fprintf(file, "%s%s\n", counter_unit(id) ? " " : "", counter_unit(id) ?: "");
	return true;
}

static void summarise_counters(FILE *file, const struct rank_result *ranks, int count)
{
	bool lacking[COUNTER_COUNT] = {}, any = false;

	fprintf(file, "  %-*s %16s %15s %15s\n", NAME_WIDTH, "counter", "job", "least of a rank",
		"most");
	for (enum counter_id id = 0; id < COUNTER_COUNT; id++)
		lacking[id] = *counter_name(id) && !summarise_counter(file, id, ranks, count);
	for (enum counter_id id = 0; id < COUNTER_COUNT; id++) {
		if (lacking[id])
			fprintf(file, "%s %s", any ? "" : "  unavailable:", counter_name(id));
		any |= lacking[id];
	}
	if (any)
		fputc('\n', file);
}

/* The sum of some hosts is not the job's, so it is given only as that. */
static void summarise_host_event(FILE *file, int event, const struct rank_result *ranks, int count,
				 int hosts)
{
	int measured = 0;
	double sum = 0;

	for (int rank = 0; rank < count; rank++) {
		if (ranks[rank].measures_host && !isnan(ranks[rank].host.totals[event])) {
			sum += ranks[rank].host.totals[event];
			measured++;
		}
	}
	fprintf(file, "  %-*s ", NAME_WIDTH, host_events[event].name);
	if (measured < hosts)
		fprintf(file, "%16s%s", "unavailable", measured ? "; " : "\n");
	if (!measured)
		return;
	print_host_value(file, measured < hosts ? 0 : 16, event, sum);
	fprintf(file, " %s", host_events[event].unit);
	if (measured < hosts)
		fprintf(file, " on %d of the %d hosts", measured, hosts);
	fputc('\n', file);
}

/* For each event, that of the first host that has one. */
static void summarise_problems(FILE *file, const struct rank_result *ranks, int count)
{
	const char *previous = "";

	for (int event = 0; event < HOST_EVENT_COUNT; event++) {
		const char *problem = "";

		for (int rank = 0; rank < count && !*problem; rank++)
			problem = ranks[rank].host.problems[event];
		if (*problem && strcmp(problem, previous))
			fprintf(file, "  on %s\n", problem);
		previous = problem;
	}
}

static void summarise(FILE *file, const struct rank_result *ranks, int count)
{
	double seconds = 0;
	int hosts = 0;

	for (int rank = 0; rank < count; rank++) {
		hosts += ranks[rank].measures_host;
		seconds = fmax(seconds, ranks[rank].seconds);
	}
	fprintf(file, "uncadapt-mpi: %d rank%s on %d host%s, %.3f s\n", count,
		count == 1 ? "" : "s", hosts, hosts == 1 ? "" : "s", seconds);
	summarise_counters(file, ranks, count);
	for (int event = 0; event < HOST_EVENT_COUNT; event++)
		summarise_host_event(file, event, ranks, count, hosts);
	summarise_problems(file, ranks, count);
}

/* In one write, so that other ranks' output does not cut into it. */
static void print_summary(const struct rank_result *ranks, int count)
{
	char *text = NULL;
	size_t size;
	FILE *file = open_memstream(&text, &size);

	summarise(file ?: stderr, ranks, count);
	if (file && !fclose(file))
		fputs(text, stderr);
	free(text);
}

void report(const struct rank_result *ranks, int count)
{
	/* The program's locale may write a comma for the decimal point. */
	locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), previous = uselocale(plain);

	if (!path || !write_csv(ranks, count)) {
		if (path)
			complain();
		print_summary(ranks, count);
	}
	uselocale(previous);
	if (plain)
		freelocale(plain);
}
