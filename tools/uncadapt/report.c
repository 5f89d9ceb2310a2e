// SPDX-License-Identifier: BSD-3-Clause
#include <limits.h>
#include <unistd.h>

#include "command.h"
#include "path.h"
#include "progress.h"
#include "quantity.h"
#include "remarks.h"
#include "software.h"

static const struct conversion tables = { summaries_new, .has_totals = true };

static struct output *open_output(const struct timeline *timeline, const char *path)
{
	int *inputs = xcalloc(timeline->count, sizeof(*inputs));
	struct output *output;

	for (uint32_t i = 0; i < timeline->count; i++)
		inputs[i] = timeline->recordings[i].fd;
	output = output_open_beside(path, inputs, timeline->count);
	free(inputs);
	return output;
}

static void remark_on(const struct recording *recording, bool is_alone, bool is_table)
{
	struct remarks remarks = { recording->session };

	say_about(is_alone ? NULL : recording->name);
	remarks_print_last(&remarks);
	if (!is_table)
		software_say_short(recording->session);
	say_about(NULL);
	if (recording->info->truncated)
		say("%s is truncated (its recorder was killed, ran out of space or still runs); it was read up to its last whole record",
		    recording->name);
}

static int fail_empty_span(const struct timeline *timeline)
{
	const struct quantity end = quantity_duration(timeline_end_ns(timeline));

	return fail("no interval begins between --from and --to; the nearest sample is at %s%s",
		    end.number, end.unit);
}

static int convert(const struct timeline *timeline, const struct conversion *conversion,
		   const struct options *options)
{
	struct output *output = NULL;
	struct converter *converter;
	uint64_t value_count = 0;
	bool has_failed = false;
	int status;

	if (!conversion->makes_directory) {
		output = open_output(timeline, options->output);
		if (!output)
			return EXIT_FAILURE;
	}
	converter = conversion->new(
		(struct converter){ timeline, output, .has_failed = &has_failed }, options->output);
	if (!output || conversion->has_totals || !isatty(output->fd))
		progress_start(timeline);
	status = timeline_convert(timeline, converter, &value_count);
	progress_stop();
	if (!status && !has_failed && !value_count && (options->from_ns || options->to_ns))
		status = fail_empty_span(timeline);

	/* Rows before a failure are right, but totals would pass for those of the run. */
	if (output && (status || has_failed) && conversion->has_totals)
		output_discard(output);
	converter->finish(converter);
	if ((output && output_close(output)) || status || has_failed)
		return EXIT_FAILURE;
	for (uint32_t i = 0; i < timeline->count; i++)
		remark_on(&timeline->recordings[i], timeline->count == 1, conversion == &tables);
	return 0;
}

static int run_report(const struct options *options)
{
	const struct conversion *conversion = options->conversion ?: &tables;
	struct timeline timeline;
	int status;

	if (!conversion->new)
		return fail("%s", conversion->absence);
	if (conversion->makes_directory && (!options->output || path_is_standard(options->output)))
		return usage_error(&report_command, "this format needs %s", "-o DIRECTORY");
	if (conversion->is_for_browser && !options->output && isatty(STDOUT_FILENO))
		return usage_error(&report_command, "a terminal cannot show this; give %s",
				   "-o FILE");
	if (options->to_ns && options->to_ns <= options->from_ns)
		return usage_error(&report_command, "%s must be later than --from", "--to");

	status = timeline_open(&timeline, options) ?: convert(&timeline, conversion, options);
	timeline_close(&timeline);
	return status;
}

const struct command report_command = {
	.name = "report",
	.synopsis = "FILE... [--csv|--json|--html|--perfetto|--otf2] [-o FILE]\n"
		    "                       [-e EVENTS] [-d DEVICES] [-I PERIOD]\n"
		    "                       [--from TIME] [--to TIME]",
	.summary = "Summarise recordings, or convert them",
	.details =
		"The table has each series' mean, minimum, maximum and total. The other formats\n"
		"have the intervals. Several FILEs merge by their wall clocks, and - is standard\n"
		"input. Without -e and -d it takes all that was recorded; -I joins intervals.\n"
		"It needs no module.",
	.example = "run.unc --html -o run.html",
	.letters = "e:d:I:o:",
	.required_operand = "a recording",
	.max_operands = INT_MAX,
	.has_formats = true,
	.reads_recordings = true,
	.run = run_report,
};
