/* SPDX-License-Identifier: BSD-3-Clause */
/* Samples while a job runs, or until a signal comes. */
#ifndef TOOL_RUN_H
#define TOOL_RUN_H

#include <signal.h>
#include <uncadapt.h>

#include "command.h"
#include "job.h"
#include "remarks.h"

enum progress {
	PROGRESS_FAILED = -1, /* and the user has been told why */
	PROGRESS_IDLE,
	PROGRESS_MORE, /* call again without sleeping */
};

struct run {
	struct uncadapt_session *session;
	struct job *job; /* or NULL */
	struct remarks *remarks; /* NULL to print none while running */
	enum progress (*consume)(void *context); /* empties the rings */
	void *context;
	bool started; /* out: sampling began, and so did the job */
	bool complete; /* out: and every sample was consumed */
};

/* Opens with the period of -I; or else with @usual_ns, or a longer one if the policy wants that. */
struct uncadapt_session *run_open(const struct options *options, uint64_t usual_ns,
				  const struct uncadapt_options *tuning);

/* Those that end a run. They stay blocked, so that a late one cannot cut the output short. */
sigset_t run_block_signals(bool has_job);

/* Returns the job's exit status; or, if that is 0 and something failed, ours. */
int run_session(struct run *run);

#endif
