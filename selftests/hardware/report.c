// SPDX-License-Identifier: BSD-3-Clause
/* Judging each comparison, and a report that holds nothing private. */
#include <math.h>
#include <string.h>
#include <sys/utsname.h>

#include "check.h"

/* Covers powercap's DRAM unit of 15.3 uJ, which is 0.27 % more than the true 2^-16 J. */
#define SAME_COUNTER_TOLERANCE 0.01
/* Caches keep some of the buffer, and prefetches and page walks add to it. */
#define WORKLOAD_TOLERANCE 0.20
/* Energy counters move once a millisecond, so each of two intervals may be out by that. */
#define ENERGY_STEPS_SECONDS 0.002
/* Beyond this, agreement with the same counter would say little. */
#define MAX_TOLERANCE 0.10
#define MAX_PROBLEMS  12
#define MAX_NAMES     4

static const char *const source_names[SOURCES] = { "perf", "powercap", "workload" };

static struct {
	unsigned int agreed, disagreed, skipped;
	char reasons[32][sizeof(((struct reference *)0)->missing)];
	unsigned int reason_count;
} tally;

static bool has_problem(const struct uncadapt_entry *entry, const char *problem)
{
	return entry->problem && !strcmp(entry->problem, problem);
}

/* Prints entry @first and those that share its problem, unless an earlier one has done so. */
static bool print_problem(const struct uncadapt_table *table, uint32_t first)
{
	const struct uncadapt_entry *leader = uncadapt_table_entry(table, first), *entry;
	struct uncadapt_error error = {};
	unsigned int count = 0;

	for (uint32_t i = 0; (entry = uncadapt_table_entry(table, i)); i++) {
		if (!has_problem(entry, leader->problem))
			continue;
		if (i < first)
			return false;
		if (count++ < MAX_NAMES)
			printf("%s%s", count == 1 ? "  " : ", ", entry->name);
	}
	if (count > MAX_NAMES)
		printf(" and %u more", count - MAX_NAMES);
	/* An entry has no code to tell a private message by. */
	uncadapt_close(uncadapt_open_monitor(leader->name, NULL, &error));
	if (error.code && shareable_message(&error) == error.message)
		printf(": %s\n", leader->problem);
	else
		printf(": %s\n", error.code ? shareable_message(&error) : "only for a moment");
	return true;
}

static void print_problems(void)
{
	struct uncadapt_error error;
	struct uncadapt_table *table = uncadapt_list(NULL, &error);
	const struct uncadapt_entry *entry;
	unsigned int count = 0;

	puts("Unavailable in 'uncadapt list':");
	if (!table) {
		printf("  all: %s\n", shareable_message(&error));
		return;
	}
	for (uint32_t i = 0; (entry = uncadapt_table_entry(table, i)) && count < MAX_PROBLEMS; i++)
		count += entry->problem && print_problem(table, i);
	if (!count || entry)
		puts(count ? "  ..." : "  nothing");
	uncadapt_table_free(table);
}

static void print_cpuinfo(const char *label, const char *key)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	const char *value = NULL;
	char line[256];

	while (!value && file && fgets(line, sizeof(line), file))
		if (!strncmp(line, key, strlen(key)))
			value = strstr(line, ": ");
	printf("%-10s %s", label, value ? value + 2 : "unknown\n");
	if (file)
		fclose(file);
}

void report_machine(const struct machine *machine, double seconds)
{
	const struct uncadapt_info *info = uncadapt_info(machine->session);
	struct utsname names;
	char perf[64];

	uname(&names);
	perf_version(perf, sizeof(perf));
	printf("chip       %s, %u CPUs\n", info->chip, info->series_count);
	print_cpuinfo("model", "model name");
	print_cpuinfo("stepping", "stepping");
	print_cpuinfo("microcode", "microcode");
	printf("kernel     %s\n", names.release);
	printf("versions   uncadapt %s, %s\n", uncadapt_version(), perf);
	printf("interval   %g s\n\n", seconds);
	print_problems();
	printf("\n%-5s %-13s %-6s %-4s %8s", "load", "event", "device", "unit", "uncadapt");
	for (int i = 0; i < SOURCES; i++)
		printf("  %8s%s", source_names[i], i < SOURCES - 1 ? "             " : "\n");
}

static void leave_out(char *cell, size_t size, const char *reason)
{
	unsigned int i = 0;

	while (i < tally.reason_count && strcmp(tally.reasons[i], reason))
		i++;
	if (i == tally.reason_count && i < ARRAY_SIZE(tally.reasons))
		snprintf(tally.reasons[tally.reason_count++], sizeof(*tally.reasons), "%s", reason);
	snprintf(cell, size, " skip[%u]", i + 1);
	tally.skipped++;
}

static double tolerance_of(const struct row *row, enum source source)
{
	const double unshared = fabs(row->references[source]->seconds - row->ours.seconds);

	if (source == WORKLOAD)
		return WORKLOAD_TOLERANCE;
	/* In time that only one side saw, the rate may have been anything from none to double. */
	return SAME_COUNTER_TOLERANCE +
	       (unshared + (row->quantity->powercap_domain ? ENERGY_STEPS_SECONDS : 0)) /
		       row->ours.seconds;
}

static void judge(char *cell, size_t size, const struct row *row, enum source source)
{
	const struct reference *theirs = row->references[source];
	const double tolerance = tolerance_of(row, source);
	const double difference = fabs(row->ours.rate - theirs->rate);

	if (*row->ours.missing || *theirs->missing) {
		leave_out(cell, size, *row->ours.missing ? row->ours.missing : theirs->missing);
	} else if (fmax(row->ours.rate, theirs->rate) < row->quantity->negligible) {
		leave_out(cell, size, "both rates are too close to zero to compare");
	} else if (source != WORKLOAD && tolerance > MAX_TOLERANCE) {
		leave_out(cell, size, "the two intervals differ too much; try a longer one");
	} else {
		const bool agrees = difference <= tolerance * theirs->rate;

		snprintf(cell, size, "%8.3f %s %.1f%%", theirs->rate / row->quantity->scale,
			 agrees ? "ok" : "FAIL", 100 * tolerance);
		tally.agreed += agrees;
		tally.disagreed += !agrees;
	}
}

void report_row(const struct row *row)
{
	printf("%-5s %-13s %-6s %-4s ", row->workload, row->quantity->event, row->device,
	       row->quantity->unit);
	if (*row->ours.missing)
		printf("%8s", "-");
	else
		printf("%8.3f", row->ours.rate / row->quantity->scale);
	for (int i = 0; i < SOURCES; i++) {
		char cell[64] = "       -";

		if (row->references[i])
			judge(cell, sizeof(cell), row, i);
		printf("  %-*s", i < SOURCES - 1 ? 21 : 0, cell);
	}
	putchar('\n');
}

int report_verdict(void)
{
	puts("\nEach percentage is the difference that was allowed.");
	for (unsigned int i = 0; i < tally.reason_count; i++)
		printf("[%u] %s\n", i + 1, tally.reasons[i]);
	printf("\n%u agree, %u disagree, %u skipped\n", tally.agreed, tally.disagreed,
	       tally.skipped);
	if (tally.disagreed)
		return DISAGREEMENT;
	return tally.agreed ? ALL_AGREE : NOTHING_COMPARED;
}
