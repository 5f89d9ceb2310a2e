// SPDX-License-Identifier: BSD-3-Clause
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "command.h"
#include "exposition.h"
#include "path.h"
#include "run.h"
#include "textfile.h"

/* A peak means little unless every host takes it over the same time. The profiles allow this. */
#define SAMPLE_PERIOD_NS    (100 * NS_PER_MS)
#define DEFAULT_INTERVAL_NS (15 * NS_PER_S)
/* How soon there are values to read, and how soon a withdrawn grant is noticed. */
#define LONGEST_SLEEP_NS NS_PER_S
/* Peaks survive a stall of this length. */
#define BUFFER_NS (30 * NS_PER_S)

struct exporter {
	struct uncadapt_session *session;
	struct exposition *exposition;
	struct textfile *file; /* NULL to print one interval */
	struct tally *tally;
	uint64_t interval_ns;
	sigset_t signals;
};

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

/* By our own clock, since devices that are offline wake nobody. Returns false at a signal. */
static bool doze(const struct exporter *exporter, uint64_t until_ns)
{
	const uint64_t now = now_ns();
	const uint64_t ns = until_ns > now ? MIN(until_ns - now, LONGEST_SLEEP_NS) : 0;
	const struct timespec time = { (time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S) };

	return sigtimedwait(&exporter->signals, NULL, &time) < 0;
}

static int publish(struct exporter *exporter, uint64_t now)
{
	struct output *output =
		exporter->file ? textfile_begin(exporter->file) : output_standard(STDOUT_FILENO);

	if (!output)
		return EXIT_FAILURE;
	tally_end_interval(exporter->tally, now);
	exposition_write(exporter->exposition, exporter->tally, output);
	return exporter->file ? textfile_commit(exporter->file, output) : output_close(output);
}

static int follow(struct exporter *exporter)
{
	const struct uncadapt_info *info = uncadapt_info(exporter->session);
	const uint64_t interval_ns = MAX(exporter->interval_ns, info->period_ns);
	const uint64_t first_ns = exporter->file ? MIN(interval_ns, LONGEST_SLEEP_NS) : interval_ns;
	struct remarks remarks = { exporter->session };
	/* Long enough for a whole sample, wherever the ticks fall. */
	uint64_t due_ns = now_ns() + MAX(first_ns, 2 * info->period_ns);

	remarks_print_notices(&remarks);
	while (doze(exporter, due_ns)) {
		const uint64_t now = now_ns();
		int status = tally_drain(exporter->tally);

		if (status)
			return status;
		if (info->finished)
			return fail("the grant was withdrawn; see 'uncadapt policy show'");
		remarks_print_notices(&remarks);
		if (now < due_ns)
			continue;
		status = publish(exporter, now);
		if (status || !exporter->file)
			return status;
		due_ns = now + interval_ns - (now - due_ns) % interval_ns;
	}
	return 0;
}

static int export(struct exporter *exporter, const char *path)
{
	struct uncadapt_error error;

	exporter->exposition = exposition_new(exporter->session);
	if (!exporter->exposition)
		return EXIT_FAILURE;
	exporter->signals = run_block_signals(false);
	if (path) {
		exporter->file = textfile_open(path);
		if (!exporter->file)
			return EXIT_FAILURE;
		if (strcmp(strrchr(path, '.') ?: "", ".prom") != 0)
			say("node_exporter will not read %s, as its name does not end in .prom",
			    path);
	}
	if (uncadapt_start(exporter->session, &error))
		return fail("%s", error.message);
	exporter->tally = tally_new(exporter->session);
	return exporter->tally ? follow(exporter) : EXIT_FAILURE;
}

static int run_export(const struct options *options)
{
	const struct uncadapt_options tuning = { .size = sizeof(tuning), .buffer_ns = BUFFER_NS };
	const char *path = path_is_standard(options->output) ? NULL : options->output;
	struct exporter exporter = {
		.interval_ns = options->period_ns ?:
				       path	  ? DEFAULT_INTERVAL_NS :
						    NS_PER_S,
	};
	struct options sampling = *options;
	int status;

	if (options->period_ns >= SAMPLE_PERIOD_NS)
		sampling.period_ns = 0;
	exporter.session =
		run_open(&sampling, SAMPLE_PERIOD_NS, sampling.period_ns ? NULL : &tuning);
	if (!exporter.session)
		return EXIT_FAILURE;
	status = export(&exporter, path);
	textfile_close(exporter.file);
	tally_free(exporter.tally);
	exposition_free(exporter.exposition);
	uncadapt_close(exporter.session);
	return status;
}

const struct command export_command = {
	.name = "export",
	.synopsis = "[-e EVENTS] [-d DEVICES] [-I PERIOD] [-o FILE]",
	.summary = "Keep a file of metrics for Prometheus's node_exporter",
	.details =
		"Replaces FILE every PERIOD (default: 15s; use the scrape interval), and removes\n"
		"it when stopped. It has running totals, and each interval's highest sample of\n"
		"100ms. Without -o, prints one interval (default: 1s) and exits.",
	.example = "-o /var/lib/prometheus/node-exporter/uncadapt.prom",
	.letters = "e:d:I:o:",
	.run = run_export,
};
