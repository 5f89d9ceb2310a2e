// SPDX-License-Identifier: BSD-3-Clause
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "command.h"
#include "job.h"
#include "path.h"

static const struct command *const commands[] = {
	&list_command,	 &read_command,	  &write_command,  &reset_command,
	&stat_command,	 &record_command, &report_command, &export_command,
	&policy_command, &top_command,	  &doctor_command,
};

static int print_overview(void)
{
	struct output *output = output_standard(STDOUT_FILENO);

	output_printf(output,
		      "Usage: uncadapt COMMAND [OPTION...]\n\n"
		      "Measures energy, memory bandwidth, frequency and C-states, and tunes the\n"
		      "chip, through the uncore_adapt kernel module.\n\nCommands:\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		output_printf(output, "  %-7s %s\n", commands[i]->name, commands[i]->summary);
	output_printf(output, "\nExamples:\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		output_printf(output, "  uncadapt %s %s\n", commands[i]->name,
			      commands[i]->example);
	output_printf(output, "\nSee also 'uncadapt COMMAND --help' and 'uncadapt --version'.\n");
	return output_close(output);
}

static int print_help(const struct command *command)
{
	struct output *output = output_standard(STDOUT_FILENO);

	output_printf(output, "Usage: uncadapt %s %s\n\n%s.\n%s\n\nOptions:\n", command->name,
		      command->synopsis, command->summary, command->details);
	options_describe(output, command);
	output_printf(output, "\nExample:\n  uncadapt %s %s\n", command->name, command->example);
	return output_close(output);
}

static int print_version(void)
{
	struct output *output = output_standard(STDOUT_FILENO);

	output_printf(output, "uncadapt %s\n", uncadapt_version());
	return output_close(output);
}

/* Otherwise a device or a recording could take a closed one's number, and be sent our text. */
static void reserve_standard_descriptors(void)
{
	int fd;

	do {
		fd = open("/dev/null", O_PATH | O_CLOEXEC);
	} while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

static void adjust_process(void)
{
	struct rlimit files;

	/* A failed write is reported, and must not end us while a job runs. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);

	/* A session holds a descriptor for each device. */
	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
}

static int run_command(const struct command *command, struct options *options)
{
	int status;

	reserve_standard_descriptors();
	/* Forked before anything changes, the job inherits just what we were given. */
	if (options->job_line) {
		status = job_prepare(&options->job, options->job_line,
				     path_is_standard(options->output));
		if (status)
			return status;
	}
	adjust_process();
	status = command->run(options);
	job_free(options->job);
	return status;
}

static int dispatch(const struct command *command, int argc, char **argv)
{
	struct options options = { 0 };
	int status = options_parse(&options, command, argc, argv);

	if (!status)
		status = options.help ? print_help(command) : run_command(command, &options);
	options_free(&options);
	return status;
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		say("no command given; see 'uncadapt --help'");
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
		return print_overview();
	if (!strcmp(argv[1], "--version"))
		return print_version();
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(argv[1], commands[i]->name))
			return dispatch(commands[i], argc - 1, argv + 1);
	}
	say("unknown command '%s'; see 'uncadapt --help'", argv[1]);
	return EXIT_USAGE;
}
