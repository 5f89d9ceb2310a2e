// SPDX-License-Identifier: BSD-3-Clause
#include <getopt.h>
#include <math.h>
#include <string.h>

#include "../report/formats.h"
#include "command.h"
#include "path.h"

static const struct {
	char letter;
	const char *argument;
	const char *help;
	const char *recorded; /* the help for a recording, if that differs */
} short_options[] = {
	{ 'e', "EVENTS", "a comma list (see 'uncadapt list'); default: the useful ones here",
	  "a comma list, which may have patterns such as 'power.*'" },
	{ 'd', "DEVICES", "such as node0,cpu2-5; default: every node, and this cpuset's CPUs",
	  "such as node0,cpu2-5" },
	{ 'I', "PERIOD", "such as 50us, 10ms or 1s" },
	{ 'o', "FILE", "%h is the host, %j the job, %r the rank; - is standard output" },
};

static const struct {
	const char *name;
	printer_constructor constructor;
	const char *help;
	struct conversion conversion;
} formats[] = {
	{ "csv",
	  csv_new,
	  "time_s,device,event,value,unit,host, in base units",
	  { csv_converter_new } },
	{ "json",
	  json_new,
	  "one JSON document, with a value on each line",
	  { json_converter_new } },
	{ "html",
	  NULL,
	  "one page of zoomable timelines, which works offline",
	  { html_new,
	    "this uncadapt was built without uPlot, which --html needs; run 'make uplot' and build it again",
	    .has_totals = true, .is_drawn = true, .is_for_browser = true } },
	{ "perfetto",
	  NULL,
	  "counter tracks for Perfetto's viewer",
	  { perfetto_new, .is_drawn = true, .is_for_browser = true } },
	{ "otf2",
	  NULL,
	  "a trace for Vampir, in the directory that -o names",
	  { otf2_new,
	    "this uncadapt was built without libotf2, which --otf2 needs; install libopen-trace-format2-dev and build it again",
	    .is_drawn = true, .makes_directory = true } },
};

/* What getopt_long() returns for long options; for a format, plus its index in formats[]. */
enum {
	OPTION_NAME = 256,
	OPTION_USER,
	OPTION_GROUP,
	OPTION_CPUS,
	OPTION_FROM,
	OPTION_TO,
	FIRST_FORMAT,
};

static const struct {
	int value;
	const char *name;
	const char *argument;
	const char *help;
} grant_options[] = {
	{ OPTION_NAME, "name", "N",
	  "make one rule set of all files; default: each file's own name" },
	{ OPTION_USER, "user", "U", "also for these users, unless a 'for' line says for whom" },
	{ OPTION_GROUP, "group", "G",
	  "likewise for groups; both take names or ids, and may repeat" },
	{ OPTION_CPUS, "cpus", "LIST", "only on these CPUs, such as 0-3,8" },
};

void list_append(char **list, const char *item)
{
	char *longer = *list ? xasprintf("%s,%s", *list, item) : xasprintf("%s", item);

	free(*list);
	*list = longer;
}

/* Unlike a period, it may be 0, longer than a day, or in bare seconds as time_s is. */
static int take_time(int64_t *ns, const struct command *command, const char *text)
{
	char *unit;
	const double seconds = strtod(text, &unit);
	const bool is_in_seconds = !*unit || !strcasecmp(unit, "s");
	uint64_t period_ns = 0;

	if (unit == text || !(seconds >= 0 && seconds * NS_PER_S <= MAX_TIME_NS) ||
	    (!is_in_seconds && seconds && uncadapt_parse_period(text, &period_ns, NULL)))
		return usage_error(command,
				   "'%s' is not a time from the start, such as 90s or 250ms", text);
	*ns = is_in_seconds ? llround(seconds * NS_PER_S) : (int64_t)period_ns;
	return 0;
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
	case OPTION_NAME:
		if (options->name)
			return usage_error(command, "'%s' is a second --name", optarg);
		options->name = optarg;
		return 0;
	case OPTION_USER:
		list_append(&options->users, optarg);
		return 0;
	case OPTION_GROUP:
		list_append(&options->groups, optarg);
		return 0;
	case OPTION_CPUS:
		list_append(&options->cpus, optarg);
		return 0;
	case OPTION_FROM:
		return take_time(&options->from_ns, command, optarg);
	case OPTION_TO:
		if (take_time(&options->to_ns, command, optarg))
			return EXIT_USAGE;
		return options->to_ns ? 0 : usage_error(command, "--to %s leaves nothing", optarg);
	case ':':
		if (optopt >= OPTION_NAME)
			return usage_error(command, "%s needs a value", word);
		return usage_error(command, "-%c needs a value", optopt);
	case '?':
		if (optopt && optopt != 'h' && optopt < OPTION_NAME)
			return usage_error(command, "unknown option '-%c'", optopt);
		return usage_error(command, "unknown option '%s'", word);
	default:
		if (options->conversion &&
		    options->conversion != &formats[option - FIRST_FORMAT].conversion)
			return usage_error(command, "%s is a second format, and one is the limit",
					   word);
		options->format = formats[option - FIRST_FORMAT].constructor;
		options->conversion = &formats[option - FIRST_FORMAT].conversion;
		return 0;
	}
}

int operands_check(const struct command *command, const char *who, char *const *operands,
		   const char *required, int max)
{
	if (!operands[0] && required)
		return usage_error(command, "%s needs %s", who, required);
	for (int i = 0; operands[i]; i++) {
		if (i == max)
			return usage_error(command, "unexpected argument '%s'", operands[i]);
	}
	return 0;
}

static void separate_counters(struct options *options)
{
	char *const list = options->events;

	options->events = NULL;
	for (char *name = list; name;) {
		char *const end = name + uncadapt_name_length(name);
		char *const next = *end ? end + 1 : NULL;

		*end = '\0';
		list_append(strncasecmp(name + strspn(name, " \t"), "sw:", strlen("sw:")) ?
				    &options->events :
				    &options->counters,
			    name);
		name = next;
	}
	free(list);
}

/* Returns how many words are left before it. */
static int cut_off_job(struct options *options, int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (!strcmp(argv[i], "--")) {
			argv[i] = NULL;
			options->job_line = argv + i + 1;
			return i;
		}
	}
	return argc;
}

static bool takes_format(const struct command *command, size_t index)
{
	return formats[index].constructor ? command->has_formats : command->reads_recordings;
}

int options_parse(struct options *options, const struct command *command, int argc, char **argv)
{
	struct option long_options[ARRAY_SIZE(formats) + ARRAY_SIZE(grant_options) + 4] = {
		{ "help", no_argument, NULL, 'h' },
	};
	struct option *next = long_options + 1;
	char *letters = xasprintf("%s:h%s", command->runs_job ? "+" : "", command->letters);
	int option, status = 0;

	if (command->runs_job_after_dashes)
		argc = cut_off_job(options, argc, argv);
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (takes_format(command, i))
			*next++ = (struct option){ formats[i].name, no_argument, NULL,
						   FIRST_FORMAT + (int)i };
	if (command->reads_recordings) {
		*next++ = (struct option){ "from", required_argument, NULL, OPTION_FROM };
		*next++ = (struct option){ "to", required_argument, NULL, OPTION_TO };
	}
	for (size_t i = 0; command->has_grant && i < ARRAY_SIZE(grant_options); i++)
		*next++ = (struct option){ grant_options[i].name, required_argument, NULL,
					   grant_options[i].value };
	while (!status && (option = getopt_long(argc, argv, letters, long_options, NULL)) != -1)
		status = take_option(options, command, option, argv[optind - 1]);
	free(letters);
	if (status || options->help)
		return status;

	options->operands = argv + optind;
	if (command->runs_job && options->operands[0]) {
		options->job_line = options->operands;
		separate_counters(options);
	}
	/* A command in a variable that is empty must not turn a lease into a lasting write. */
	if (options->job_line && !options->job_line[0])
		return usage_error(command, "%s must be followed by a command", "--");
	return operands_check(command, command->name, options->operands, command->required_operand,
			      command->max_operands);
}

void options_free(struct options *options)
{
	free(options->events);
	free(options->counters);
	free(options->devices);
	free(options->users);
	free(options->groups);
	free(options->cpus);
	free(options->output);
}

void options_describe(struct output *output, const struct command *command)
{
	for (size_t i = 0; i < ARRAY_SIZE(short_options); i++) {
		if (strchr(command->letters, short_options[i].letter))
			output_printf(
				output, "  -%c %-8s %s\n", short_options[i].letter,
				short_options[i].argument,
				(command->reads_recordings ? short_options[i].recorded : NULL) ?:
					short_options[i].help);
	}
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (takes_format(command, i))
			output_printf(output, "  --%-9s %s\n", formats[i].name, formats[i].help);
	if (command->reads_recordings)
		output_printf(
			output,
			"  --from TIME from the start of the earliest recording, such as 90s or 250ms\n"
			"  --to TIME   likewise; default: the end\n");
	for (size_t i = 0; command->has_grant && i < ARRAY_SIZE(grant_options); i++)
		output_printf(output, "  --%s %-*s %s\n", grant_options[i].name,
			      8 - (int)strlen(grant_options[i].name), grant_options[i].argument,
			      grant_options[i].help);
	output_printf(output, "  %-11s %s\n", "-h, --help", "this text");
}
