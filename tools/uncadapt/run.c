// SPDX-License-Identifier: BSD-3-Clause
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "run.h"
#include "util.h"

#define LONGEST_FLOOR_NS (10 * NS_PER_S)

enum {
	WATCH_SIGNALS,
	WATCH_SAMPLES,
	WATCH_COUNT
};

sigset_t run_block_signals(bool has_job)
{
	struct sigaction hangup;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	/* Under nohup it stays ignored. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&set, SIGHUP);
	if (has_job) {
		sigaddset(&set, SIGQUIT);
		sigaddset(&set, SIGCHLD);
	}
	sigprocmask(SIG_BLOCK, &set, NULL);
	return set;
}

/* Returns whether the signal ends the run. */
static bool take_signal(struct job *job, int signals, int *status)
{
	struct signalfd_siginfo received;

	if (read(signals, &received, sizeof(received)) != sizeof(received))
		return false;
	if (!job)
		return true;
	if (received.ssi_signo == SIGCHLD)
		return job_has_ended(job, status);
	job_forward(job, &received);
	return false;
}

static enum progress take_samples(const struct run *run)
{
	struct uncadapt_error error;
	enum progress progress;

	if (uncadapt_wait(run->session, 0, &error) < 0) {
		say("%s", error.message);
		return PROGRESS_FAILED;
	}
	progress = run->consume(run->context);
	if (run->remarks)
		remarks_print_notices(run->remarks);
	return progress;
}

/* Sleeps and consumes until the run is over. Returns false if samples were given up. */
static bool follow(const struct run *run, int signals, int *status)
{
	struct pollfd watched[WATCH_COUNT] = {
		[WATCH_SIGNALS] = { .fd = signals, .events = POLLIN },
		[WATCH_SAMPLES] = { .fd = uncadapt_fd(run->session), .events = POLLIN },
	};
	enum progress progress = PROGRESS_IDLE;

	for (;;) {
		if (poll(watched, WATCH_COUNT, progress == PROGRESS_MORE ? 0 : -1) < 0) {
			if (errno == EINTR)
				continue;
			say("cannot wait for samples: %m");
			return false;
		}
		if (watched[WATCH_SIGNALS].revents && take_signal(run->job, signals, status))
			break;
		if (!watched[WATCH_SAMPLES].revents && progress != PROGRESS_MORE)
			continue;

		progress = take_samples(run);
		if (progress == PROGRESS_FAILED)
			uncadapt_stop(run->session, NULL);
		else if (!uncadapt_info(run->session)->finished)
			continue;
		if (!run->job)
			break;
		/* The job matters more than its measurement: it runs on. */
		watched[WATCH_SAMPLES].fd = -1;
	}
	return progress != PROGRESS_FAILED;
}

static bool finish(const struct run *run)
{
	struct uncadapt_error error;
	enum progress progress;

	if (uncadapt_stop(run->session, &error)) {
		say("%s", error.message);
		return false;
	}
	do {
		progress = run->consume(run->context);
	} while (progress == PROGRESS_MORE);
	return progress == PROGRESS_IDLE;
}

struct uncadapt_session *run_open(const struct options *options, uint64_t usual_ns,
				  const struct uncadapt_options *tuning)
{
	uint64_t period_ns = options->period_ns ? options->period_ns : usual_ns;
	struct uncadapt_session *session;
	struct uncadapt_error error;

	do {
		session = options->counters && !options->events ?
				  uncadapt_open_software(period_ns, tuning, &error) :
				  uncadapt_open(options->events, options->devices, period_ns,
						tuning, &error);
		period_ns *= 10;
	} while (!session && !options->period_ns && error.code == UNCADAPT_ERR_LIMIT &&
		 period_ns <= LONGEST_FLOOR_NS);
	if (session && (!options->job || !uncadapt_follow(session, options->counters, &error)))
		return session;
	say("%s%s", error.message,
	    error.code == UNCADAPT_ERR_NO_MODULE && options->job ?
		    "; without it, \"stat -e 'sw:*'\" gives the totals of a program's own counters" :
		    "");
	uncadapt_close(session);
	return NULL;
}

int run_session(struct run *run)
{
	const sigset_t blocked = run_block_signals(run->job);
	int signals = signalfd(-1, &blocked, SFD_CLOEXEC);
	struct uncadapt_error error;
	int status = 0;

	if (signals < 0)
		return fail("cannot watch for signals: %m");
	if (run->remarks)
		remarks_print_notices(run->remarks);
	if (uncadapt_start(run->session, &error))
		status = fail("%s", error.message);
	else if (run->job)
		status = job_start(run->job, uncadapt_info(run->session)->variable);
	run->started = !status;
	run->complete = run->started && follow(run, signals, &status) && finish(run);
	close(signals);
	return status || run->complete ? status : EXIT_FAILURE;
}
