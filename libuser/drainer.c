// SPDX-License-Identifier: BSD-3-Clause
/* The library's only thread, for callers who ask for it. */
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "error.h"
#include "session.h"

struct drainer {
	pthread_t thread;
	pid_t process;
	uncadapt_sink *sink;
	void *context;
	int result;
	struct uncadapt_error error;
};

static void *drain(void *argument)
{
	struct uncadapt_session *session = argument;
	struct drainer *drainer = session->drainer;
	struct uncadapt_value values[256];

	while (!session->info.finished && drainer->result >= 0) {
		drainer->result =
			uncadapt_drain(session, values, ARRAY_SIZE(values), &drainer->error);
		if (drainer->result > 0)
			drainer->sink(drainer->context, values, drainer->result);
		else if (!drainer->result)
			drainer->result = uncadapt_wait(session, -1, &drainer->error);
	}
	return NULL;
}

int uncadapt_drain_in_thread(struct uncadapt_session *session, uncadapt_sink *sink, void *context,
			     struct uncadapt_error *error)
{
	sigset_t all, callers;
	int err = live_check_ticks(session, "drain", error);

	if (err)
		return err;
	if (session->intake)
		return fail(error, UNCADAPT_ERR_INVALID,
			    "a session that follows a command must be drained by its caller");
	if (session->phase != PHASE_STARTED || session->drainer || !sink)
		return fail(
			error, UNCADAPT_ERR_INVALID,
			"draining in a thread needs a sink, and a running session that has no thread yet");
	session->drainer = ARENA_NEW(&session->layout.arena, struct drainer, 1);
	if (!session->drainer)
		return fail_memory(error);
	*session->drainer =
		(struct drainer){ .process = getpid(), .sink = sink, .context = context };

	/* A thread inherits its mask, and must never take one of the program's signals. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &callers);
	err = pthread_create(&session->drainer->thread, NULL, drain, session);
	pthread_sigmask(SIG_SETMASK, &callers, NULL);
	if (!err)
		return 0;
	session->drainer = NULL;
	errno = err;
	return fail_errno(error, "cannot start a thread");
}

/* A forked child has the session, but not its thread. */
static bool has_thread(const struct uncadapt_session *session)
{
	return session->drainer && session->drainer->process == getpid();
}

/* For a session that has stopped. */
int drainer_join(struct uncadapt_session *session, struct uncadapt_error *error)
{
	const struct drainer *drainer = session->drainer;

	if (!has_thread(session))
		return 0;
	pthread_join(drainer->thread, NULL);
	session->drainer = NULL;
	return drainer->result < 0 ? fail_with(error, &drainer->error) : 0;
}

void drainer_end(struct uncadapt_session *session)
{
	if (has_thread(session))
		uncadapt_stop(session, NULL);
}
