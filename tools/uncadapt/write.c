// SPDX-License-Identifier: BSD-3-Clause
#include <limits.h>

#include "command.h"
#include "job.h"

static int lease_for_job(const char *settings, const struct options *options)
{
	struct uncadapt_error error;
	struct uncadapt_lease *lease = uncadapt_lease(settings, options->devices, &error);
	int status;

	if (!lease)
		return fail("%s", error.message);
	status = job_run(options->job);
	/* Whoever compares two runs must know if one did not have its settings. */
	if (uncadapt_lease_check(lease, &error)) {
		say("%s", error.message);
		status = status ?: EXIT_FAILURE;
	}
	uncadapt_release(lease);
	return status;
}

static int run_write(const struct options *options)
{
	struct uncadapt_error error;
	char *settings = NULL;
	int status = 0;

	for (char *const *setting = options->operands; *setting; setting++)
		list_append(&settings, *setting);
	if (options->job)
		status = lease_for_job(settings, options);
	else if (uncadapt_write(settings, options->devices, &error))
		status = fail("%s", error.message);
	free(settings);
	return status;
}

const struct command write_command = {
	.name = "write",
	.synopsis = "NAME|ADDRESS=VALUE... [-d DEVICES] [-- COMMAND]",
	.summary = "Change settings or registers, for one command or until a reset",
	.details =
		"Writes all of them, or none. With a command, the kernel undoes them when it\n"
		"ends, however it ends. Without, they last until 'uncadapt reset' or the end of\n"
		"the grant. 'uncadapt list' shows the settings and their values. 0x620:6:0=20\n"
		"writes a range of bits, and NAME@node1=VALUE has its own devices.",
	.example = "uncore.max=2.0GHz turbo=off -- ./job",
	.letters = "d:",
	.required_operand = "NAME=VALUE",
	.max_operands = INT_MAX,
	.runs_job_after_dashes = true,
	.run = run_write,
};
