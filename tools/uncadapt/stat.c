// SPDX-License-Identifier: BSD-3-Clause
#include <limits.h>
#include <unistd.h>

#include "command.h"
#include "run.h"
#include "software.h"
#include "table.h"

/* Totals need ticks only to average levels and to tell a command's regions apart. */
#define TOTALS_PERIOD_NS    NS_PER_S
#define JOB_PERIOD_NS	    (100 * NS_PER_MS)
#define TOTALS_BUFFER_TICKS 120

/* Looks immediate, and still lets short periods share a wake-up. */
#define INTERVAL_LATENCY_NS (50 * NS_PER_MS)

/* Between two looks at the signals, in case the output cannot keep up. */
#define MAX_BATCHES 32

struct stat_run {
	struct uncadapt_session *session;
	struct output *output; /* NULL once it has failed */
	struct printer *printer; /* NULL while nothing is to be printed */
};

static void print_totals(struct printer *printer)
{
	const struct uncadapt_info *info = uncadapt_info(printer->session);
	struct uncadapt_value total;

	for (uint32_t i = 0; i < info->series_count + info->software_count; i++) {
		if (!uncadapt_series_total(printer->session, i, &total))
			printer->values(printer, &total, 1);
	}
}

/* Returns the exit status, after saying what could not be written. */
static int end_output(struct stat_run *stat)
{
	struct output *output = stat->output;

	if (stat->printer)
		stat->printer->finish(stat->printer);
	stat->printer = NULL;
	stat->output = NULL;
	return output ? output_close(output) : EXIT_FAILURE;
}

static enum progress consume(void *context)
{
	struct stat_run *stat = context;
	struct uncadapt_error error;
	int count = 1;

	for (int i = 0; count > 0 && i < MAX_BATCHES; i++)
		count = printer_drain(stat->printer, stat->session, &error);
	output_flush(stat->output);
	if (count < 0)
		say("%s", error.message);
	else if (stat->output->errnum)
		end_output(stat);
	else
		return count ? PROGRESS_MORE : PROGRESS_IDLE;
	return PROGRESS_FAILED;
}

static int measure(struct stat_run *stat, const struct options *options)
{
	const bool remarks_follow_rows = options->format && stat->output->fd == STDERR_FILENO;
	printer_constructor format = options->period_ns ? intervals_new : totals_new;
	struct remarks remarks = { stat->session };
	struct run run = { .session = stat->session,
			   .job = options->job,
			   .remarks = remarks_follow_rows ? NULL : &remarks,
			   .consume = consume,
			   .context = stat };
	int status;

	if (options->format)
		format = options->format;
	if (options->period_ns)
		stat->printer = format(stat->session, stat->output);
	status = run_session(&run);
	if (run.complete && !options->period_ns) {
		stat->printer = format(stat->session, stat->output);
		print_totals(stat->printer);
	}
	/* A command that never ran leaves its one line, and no empty table. */
	if (!run.started)
		output_discard(stat->output);
	if (end_output(stat) && !status)
		status = EXIT_FAILURE;
	if (!run.complete)
		return status;

	if (remarks_follow_rows)
		say_as_comments();
	remarks_print_last(&remarks);
	if (options->format)
		software_say_short(stat->session);
	if (options->format && !options->period_ns && totals_are_partial(stat->session))
		say("some values cover only the part of the run that could be read; -I shows which part");
	return status;
}

static int run_stat(const struct options *options)
{
	const uint64_t period_ns = options->job ? JOB_PERIOD_NS : TOTALS_PERIOD_NS;
	struct uncadapt_options tuning = { .size = sizeof(tuning) };
	struct stat_run stat = { 0 };
	int status;

	if (options->period_ns)
		tuning.latency_ns = INTERVAL_LATENCY_NS;
	else
		tuning.buffer_ns = TOTALS_BUFFER_TICKS * period_ns;
	stat.session =
		run_open(options, options->counters && !options->events ? 0 : period_ns, &tuning);
	if (!stat.session)
		return EXIT_FAILURE;
	if (options->job && !options->output)
		stat.output = output_standard(STDERR_FILENO);
	else
		stat.output = output_open(options->output, -1);
	status = stat.output ? measure(&stat, options) : EXIT_FAILURE;
	uncadapt_close(stat.session);
	return status;
}

const struct command stat_command = {
	.name = "stat",
	.synopsis = "[-e EVENTS] [-d DEVICES] [-I PERIOD] [--csv|--json]\n"
		    "                     [-o FILE] [-- COMMAND]",
	.summary = "Measure while a command runs, or until Ctrl-C",
	.details = "Prints the totals, and with -I each interval as it ends. With a command, it\n"
		   "prints to standard error and exits with the command's status.",
	.example = "-e power.package,mem.read,freq.busy -- ./job",
	.letters = "e:d:I:o:",
	.max_operands = INT_MAX,
	.has_formats = true,
	.runs_job = true,
	.run = run_stat,
};
