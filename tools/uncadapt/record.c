// SPDX-License-Identifier: BSD-3-Clause
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"
#include "quantity.h"
#include "run.h"

#define DEFAULT_PERIOD_NS (10 * NS_PER_MS)

struct recorder {
	struct uncadapt_session *session;
	struct output *output; /* the library writes to its descriptor */
	bool has_job;
	bool ended;
};

static enum progress save(void *context)
{
	struct recorder *recorder = context;
	struct uncadapt_error error;

	if (recorder->ended)
		return PROGRESS_IDLE;
	if (uncadapt_save(recorder->session, &error) >= 0) {
		recorder->ended = uncadapt_info(recorder->session)->finished;
		return PROGRESS_IDLE;
	}
	say("%s: %s%s", recorder->output->name, error.message,
	    recorder->has_job ? "; the command is left to finish" : "");
	return PROGRESS_FAILED;
}

/* Returns a new string. */
static char *describe_result(const struct recorder *recorder)
{
	const struct uncadapt_info *info = uncadapt_info(recorder->session);
	const struct quantity duration = quantity_duration(run_duration_ns(info));
	struct quantity size = { 0 };
	char what[32] = "software counters";
	struct stat file;

	if (!fstat(recorder->output->fd, &file) && S_ISREG(file.st_mode))
		size = quantity_scaled((double)file.st_size, "B");
	if (info->event_count)
		snprintf(what, sizeof(what), "%" PRIu32 " event%s", info->event_count,
			 info->event_count == 1 ? "" : "s");
	return xasprintf("wrote %s: %" PRIu64 " samples of %s over %s%s%s%s%s",
			 recorder->output->name, info->delivered, what, duration.number,
			 duration.unit, *size.number ? ", " : "", size.number, size.unit);
}

/* Closes the output. */
static int record(struct recorder *recorder, struct job *job)
{
	struct remarks remarks = { recorder->session };
	struct run run = { recorder->session, job, &remarks, save, recorder };
	struct uncadapt_error error;
	char *result;
	int status;

	if (isatty(recorder->output->fd))
		status = fail("a recording is binary, and %s is a terminal; give -o a file",
			      recorder->output->name);
	else if (uncadapt_record(recorder->session, recorder->output->fd, &error))
		status = fail("%s: %s", recorder->output->name, error.message);
	else
		status = run_session(&run);

	result = describe_result(recorder);
	if (output_close(recorder->output)) {
		status = status ? status : EXIT_FAILURE;
	} else if (run.complete) {
		remarks_print_last(&remarks);
		say("%s", result);
	}
	free(result);
	return status;
}

static int run_record(const struct options *options)
{
	struct recorder recorder = { .has_job = options->job };
	int status;

	if (!options->output) {
		say("record needs -o FILE; see 'uncadapt record --help'");
		return EXIT_USAGE;
	}
	recorder.session = run_open(options, DEFAULT_PERIOD_NS, NULL);
	if (!recorder.session)
		return EXIT_FAILURE;
	recorder.output = output_open(options->output, -1);
	status = recorder.output ? record(&recorder, options->job) : EXIT_FAILURE;
	uncadapt_close(recorder.session);
	return status;
}

const struct command record_command = {
	.name = "record",
	.synopsis = "[-e EVENTS] [-d DEVICES] [-I PERIOD] -o FILE [-- COMMAND]",
	.summary = "Sample into a file while a command runs, or until Ctrl-C",
	.details =
		"The default period is 10ms, or longer if the policy asks for that. The file is\n"
		"written as the run goes, and stays readable if the recorder is killed.\n"
		"Exits with the command's status.",
	.example = "-I 100us -e power.package,mem.read -o run.unc -- ./job",
	.letters = "e:d:I:o:",
	.max_operands = INT_MAX,
	.runs_job = true,
	.run = run_record,
};
