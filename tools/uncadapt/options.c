// SPDX-License-Identifier: BSD-3-Clause
#include <getopt.h>
#include <string.h>

#include "command.h"
#include "path.h"

static const struct {
	char letter;
	const char *argument;
	const char *help;
} short_options[] = {
	{ 'e', "EVENTS", "a comma list (see 'uncadapt list'); default: the useful ones here" },
	{ 'd', "DEVICES", "such as node0,cpu2-5; default: every node, and this cpuset's CPUs" },
	{ 'I', "PERIOD", "such as 50us, 10ms or 1s" },
	{ 'o', "FILE", "%h is the host, %j the job, %r the rank; - is standard output" },
};

static const struct {
	const char *name;
	printer_constructor constructor;
	const char *help;
} formats[] = {
	{ "csv", csv_new, "time_s,device,event,value,unit,host, in base units" },
	{ "json", json_new, "one JSON document, with a value on each line" },
};

/* getopt_long() returns this plus the index in formats[]. */
#define FIRST_FORMAT 256

#define usage_error(command, format, ...) \
	(say(format "; see 'uncadapt %s --help'", __VA_ARGS__, (command)->name), EXIT_USAGE)

void list_append(char **list, const char *item)
{
	char *longer = *list ? xasprintf("%s,%s", *list, item) : xasprintf("%s", item);

	free(*list);
	*list = longer;
}

static int take_option(struct options *options, const struct command *command, int option,
		       const char *word)
{
	struct uncadapt_error error;

	switch (option) {
	case 'h':
		options->help = true;
		return 0;
	case 'e':
		list_append(&options->events, optarg);
		return 0;
	case 'd':
		list_append(&options->devices, optarg);
		return 0;
	case 'I':
		if (!uncadapt_parse_period(optarg, &options->period_ns, &error))
			return 0;
		say("%s", error.message);
		return EXIT_USAGE;
	case 'o':
		free(options->output);
		options->output = path_expand(optarg);
		return options->output ? 0 : EXIT_USAGE;
	case ':':
		return usage_error(command, "-%c needs a value", optopt);
	case '?':
		if (optopt && optopt != 'h' && optopt < FIRST_FORMAT)
			return usage_error(command, "unknown option '-%c'", optopt);
		return usage_error(command, "unknown option '%s'", word);
	default:
		if (options->format &&
		    options->format != formats[option - FIRST_FORMAT].constructor)
			return usage_error(command, "%s is a second format, and one is the limit",
					   word);
		options->format = formats[option - FIRST_FORMAT].constructor;
		return 0;
	}
}

int options_parse(struct options *options, const struct command *command, int argc, char **argv)
{
	struct option long_options[ARRAY_SIZE(formats) + 2] = { { "help", no_argument, NULL,
								  'h' } };
	char *letters = xasprintf("%s:h%s", command->runs_job ? "+" : "", command->letters);
	int option, status = 0;

	for (size_t i = 0; command->has_formats && i < ARRAY_SIZE(formats); i++) {
		long_options[i + 1].name = formats[i].name;
		long_options[i + 1].val = FIRST_FORMAT + (int)i;
	}
	while (!status && (option = getopt_long(argc, argv, letters, long_options, NULL)) != -1)
		status = take_option(options, command, option, argv[optind - 1]);
	free(letters);
	if (status || options->help)
		return status;

	options->operands = argv + optind;
	if (optind == argc && command->required_operand)
		return usage_error(command, "%s needs %s", command->name,
				   command->required_operand);
	if (argc - optind > command->max_operands)
		return usage_error(command, "unexpected argument '%s'",
				   options->operands[command->max_operands]);
	return 0;
}

void options_free(struct options *options)
{
	free(options->events);
	free(options->devices);
	free(options->output);
}

void options_describe(struct output *output, const struct command *command)
{
	for (size_t i = 0; i < ARRAY_SIZE(short_options); i++) {
		if (strchr(command->letters, short_options[i].letter))
			output_printf(output, "  -%c %-8s %s\n", short_options[i].letter,
				      short_options[i].argument, short_options[i].help);
	}
	for (size_t i = 0; command->has_formats && i < ARRAY_SIZE(formats); i++)
		output_printf(output, "  --%-9s %s\n", formats[i].name, formats[i].help);
	output_printf(output, "  %-11s %s\n", "-h, --help", "this text");
}
