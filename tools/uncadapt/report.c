// SPDX-License-Identifier: BSD-3-Clause
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "command.h"
#include "path.h"
#include "remarks.h"
#include "software.h"

static int print_recording(struct uncadapt_session *session, const char *name, int fd,
			   const struct options *options)
{
	struct output *output = output_open(options->output, fd);
	struct remarks remarks = { session };
	struct uncadapt_error error;
	struct printer *printer;
	int count;

	if (!output)
		return EXIT_FAILURE;
	printer = (options->format ? options->format : summary_new)(session, output);
	do {
		count = printer_drain(printer, session, &error);
	} while (count > 0 && !output->errnum);
	/* Rows before the damage are right, but totals would pass for those of the run. */
	if (count < 0 && !options->format)
		output_discard(output);
	printer->finish(printer);
	if (output_close(output))
		return EXIT_FAILURE;
	if (count < 0)
		return fail("%s: %s", name, error.message);

	remarks_print_last(&remarks);
	if (options->format)
		software_say_short(session);
	if (uncadapt_info(session)->truncated)
		say("%s is truncated (its recorder was killed, ran out of space or still runs); it was read up to its last whole record",
		    name);
	return 0;
}

static int run_report(const struct options *options)
{
	const char *name = options->operands[0];
	struct uncadapt_session *session;
	struct uncadapt_error error;
	int fd = STDIN_FILENO;
	int status;

	if (path_is_standard(name))
		name = "standard input";
	else
		fd = open(name, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (fd < 0)
		return fail("cannot open '%s': %m; name a file that 'uncadapt record' wrote", name);
	/* Keeps a new recorder from emptying it. If one is at work already, read what there is. */
	flock(fd, LOCK_SH | LOCK_NB);

	session = uncadapt_replay(fd, &error);
	if (session && !uncadapt_follow(session, NULL, &error))
		status = print_recording(session, name, fd, options);
	else
		status = fail("%s: %s", name, error.message);
	uncadapt_close(session);
	close(fd);
	return status;
}

const struct command report_command = {
	.name = "report",
	.synopsis = "FILE [--csv|--json] [-o FILE]",
	.summary = "Summarise a recording, or convert it",
	.details =
		"The table has each series' mean, minimum, maximum and total. CSV and JSON have\n"
		"every interval. It needs no module. A FILE of - is standard input.",
	.example = "run.unc --csv",
	.letters = "o:",
	.required_operand = "a recording",
	.max_operands = 1,
	.has_formats = true,
	.run = run_report,
};
