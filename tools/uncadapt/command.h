/* SPDX-License-Identifier: BSD-3-Clause */
/* The commands, and the command line that they are given. */
#ifndef TOOL_COMMAND_H
#define TOOL_COMMAND_H

#include <stdint.h>

#include "printer.h"
#include "timeline.h"

/* The most that --from and --to take: 31 years. */
#define MAX_TIME_NS 1'000'000'000'000'000'000LL

struct job;

/* A format, as "report" writes it. */
struct conversion {
	converter_constructor *new; /* NULL if this build lacks it */
	const char *absence; /* what to say then */
	bool has_totals;
	bool is_drawn; /* it needs the gaps and weights that uncadapt_resample() gives */
	bool is_for_browser;
	bool makes_directory;
};

struct options {
	char *events; /* every -e, joined; or NULL */
	char *counters; /* the sw: names that were taken out of it, for a command */
	char *devices; /* likewise -d */
	char *users; /* --user */
	char *groups; /* --group */
	char *cpus; /* --cpus */
	const char *name; /* --name; or NULL */
	char *output; /* -o, expanded; or NULL */
	uint64_t period_ns; /* 0 without -I */
	int64_t from_ns; /* --from, or 0 */
	int64_t to_ns; /* --to, or 0 */
	printer_constructor format; /* NULL for the command's own table */
	const struct conversion *conversion; /* the same choice, for "report" */
	char **operands; /* ends with NULL */
	char **job_line; /* the command to run, likewise; or NULL */
	struct job *job; /* that command, ready to run */
	bool help;
};

struct command {
	const char *name;
	const char *synopsis;
	const char *summary;
	const char *details;
	const char *example;
	const char *letters; /* its short options, as getopt() takes them */
	const char *required_operand; /* what to ask for if there is none; NULL if optional */
	int max_operands;
	bool has_formats;
	bool reads_recordings; /* takes --from, --to, and the formats that have no printer */
	bool has_grant; /* takes --name, --user, --group and --cpus */
	bool runs_job; /* the first operand ends the options, and starts a command line */
	bool runs_job_after_dashes; /* has operands of its own, and a command line after -- */
	int (*run)(const struct options *options); /* returns the exit status */
};

extern const struct command list_command;
extern const struct command read_command;
extern const struct command write_command;
extern const struct command reset_command;
extern const struct command stat_command;
extern const struct command record_command;
extern const struct command report_command;
extern const struct command export_command;
extern const struct command policy_command;
extern const struct command doctor_command;
extern const struct command top_command;

#define usage_error(command, format, ...) \
	(say(format "; see 'uncadapt %s --help'", __VA_ARGS__, (command)->name), EXIT_USAGE)

/* @argv starts at the command's name. Returns 0 or the exit status. */
int options_parse(struct options *options, const struct command *command, int argc, char **argv);
/* @who needs @required unless that is NULL, and takes at most @max. Returns the same. */
int operands_check(const struct command *command, const char *who, char *const *operands,
		   const char *required, int max);
void options_free(struct options *options);
void options_describe(struct output *output, const struct command *command);

/* Adds @item to the comma list in *@list, which starts as NULL. */
void list_append(char **list, const char *item);

#endif
