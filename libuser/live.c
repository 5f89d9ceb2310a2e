// SPDX-License-Identifier: BSD-3-Clause
/* Sessions on this machine: opening, starting, waiting and stopping. */
#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <time.h>

#include "board.h"
#include "error.h"
#include "period.h"
#include "session.h"

int watch_ring(const struct uncadapt_session *session, const struct stream *stream,
	       struct uncadapt_error *error)
{
	/* By edge, since a full ring may have to wait for another before it can be drained. */
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };

	return epoll_ctl(session->epoll_fd, EPOLL_CTL_ADD, stream->fd, &event) ?
		       fail_errno(error, "cannot watch the rings") :
		       0;
}

static int watch_rings(struct uncadapt_session *session, struct uncadapt_error *error)
{
	const struct streams *streams = &session->merge.streams;
	int err = 0;

	session->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	if (session->epoll_fd < 0)
		return fail_errno(error, "cannot watch the rings");
	for (uint32_t i = 0; i < streams->count && !err; i++)
		err = watch_ring(session, &streams->items[i], error);
	return err;
}

static int describe(struct uncadapt_session *session, const struct machine *machine,
		    struct uncadapt_error *error)
{
	struct arena *arena = &session->layout.arena;
	struct utsname names = {};

	uname(&names);
	/* The root of a container chooses its host name, and we print it. */
	for (char *c = names.nodename; *c; c++)
		if (*c < ' ' || *c > '~')
			*c = '?';
	session->info.host = arena_strndup(arena, names.nodename, sizeof(names.nodename));
	session->info.chip = arena_strndup(arena, machine->chip_text, SIZE_MAX);
	if (!session->info.host || !session->info.chip)
		return fail_memory(error);
	if (machine->fd < 0)
		return 0;

	session->all_fd = fcntl(machine->fd, F_DUPFD_CLOEXEC, 0);
	return session->all_fd < 0 ? fail_errno(error, "cannot open a session") : 0;
}

/* Stands for the list of a session that has no hardware events. */
static const char no_events[] = "";

/* A command's counters join the frames of a session, so it needs a stream, if only of zeros. */
static int open_clock(struct uncadapt_session *session, const struct machine *machine,
		      uint32_t device, struct uncadapt_error *error)
{
	alignas(4096) static struct uad_slot zeros[UAD_ROW_SLOTS];
	struct uad_channel channel = { .source = UAD_SOURCE_SOFTWARE };
	const struct rows rows = { zeros, 0, 1, &channel, 1 };
	struct stream stream;
	int err = machine_check_grant(machine, error) ?:
			  stream_open_rows(&stream, device, &rows, &session->timing, error);

	if (err)
		return err;
	err = streams_add(&session->merge.streams, &stream, (struct stream_layout){ device, 1 },
			  &session->layout, error);
	if (err)
		stream_close(&stream);
	return err;
}

static int open_streams(struct uncadapt_session *session, struct machine *machine,
			const char *events, const struct selection *selection,
			struct uncadapt_error *error)
{
	struct layout *layout = &session->layout;
	struct plan plan;

	if (events == no_events)
		return open_clock(session, machine, selection->cpus[0], error);
	return plan_events(&plan, machine, events, selection, error) ?:
		       streams_open(&session->merge.streams, &plan, &session->timing, layout, error) ?:
		       plan_settle(&plan, layout, error);
}

/* A session with no period is started at once. */
struct uncadapt_session *live_open(struct machine *machine, const char *events,
				   const struct selection *selection, const struct timing *timing,
				   struct uncadapt_error *error)
{
	struct uncadapt_session *session = session_new(error);

	if (!session)
		return NULL;
	session->timing = *timing;
	session->info.period_ns = timing->period_ns;
	if (open_streams(session, machine, events, selection, error) ||
	    session_finish_layout(session, error) || describe(session, machine, error) ||
	    (timing->period_ns ? watch_rings(session, error) : uncadapt_start(session, error))) {
		uncadapt_close(session);
		return NULL;
	}
	return session;
}

static int check_floor(const struct machine *machine, uint64_t period_ns,
		       struct uncadapt_error *error)
{
	if (!period_ns || period_ns >= machine->info.min_period_ns)
		return 0;
	return fail(
		error, UNCADAPT_ERR_LIMIT,
		"a period of %s could starve a CPU; the shortest is %s, set by the module's parameter min_period_ns",
		period_text(period_ns).text, period_text(machine->info.min_period_ns).text);
}

static struct uncadapt_session *open_by_names(const char *events, const char *devices,
					      const struct timing *timing,
					      struct uncadapt_error *error)
{
	struct uncadapt_session *session = NULL;
	struct selection selection;
	struct machine machine;

	if (!machine_open(&machine, error) && !check_floor(&machine, timing->period_ns, error) &&
	    !selection_parse(&selection, &machine, devices, error))
		session = live_open(&machine, events, &selection, timing, error);
	machine_close(&machine);
	return session;
}

struct uncadapt_session *uncadapt_open(const char *events, const char *devices, uint64_t period_ns,
				       const struct uncadapt_options *options,
				       struct uncadapt_error *error)
{
	struct timing timing = { period_ns };

	if (period_check(period_ns, error))
		return NULL;
	if (options) {
		if (options->size != sizeof(*options)) {
			error_set(
				error, UNCADAPT_ERR_INVALID,
				"the options' size is %zu; set it to sizeof(struct uncadapt_options), which is %zu in this library",
				options->size, sizeof(*options));
			return NULL;
		}
		timing.buffer_ns = options->buffer_ns;
		timing.latency_ns = options->latency_ns;
	}
	return open_by_names(events, devices, &timing, error);
}

struct uncadapt_session *uncadapt_open_monitor(const char *events, const char *devices,
					       struct uncadapt_error *error)
{
	return open_by_names(events, devices, &(struct timing){}, error);
}

struct uncadapt_session *uncadapt_open_software(uint64_t period_ns,
						const struct uncadapt_options *options,
						struct uncadapt_error *error)
{
	const struct machine none = { .fd = -1, .chip_text = "software counters only" };
	struct uncadapt_session *session;

	if (period_ns)
		return uncadapt_open(no_events, NULL, period_ns, options, error);
	session = session_new(error);
	if (session && (session_finish_layout(session, error) || describe(session, &none, error) ||
			watch_rings(session, error))) {
		uncadapt_close(session);
		return NULL;
	}
	return session;
}

static int64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * (int64_t)NS_PER_SEC + now.tv_nsec;
}

int64_t realtime_offset_ns(void)
{
	const int64_t before = clock_ns(CLOCK_MONOTONIC), realtime = clock_ns(CLOCK_REALTIME);

	return realtime - (before + clock_ns(CLOCK_MONOTONIC)) / 2;
}

/* Explains the errno of an ioctl on the session's streams. */
int fail_stream(const struct uncadapt_session *session, const char *action,
		struct uncadapt_error *error)
{
	const struct streams *streams = &session->merge.streams;

	for (uint32_t i = 0; i < streams->count; i++)
		if (__atomic_load_n(&streams->items[i].producer->revoked, __ATOMIC_RELAXED))
			return fail(
				error, UNCADAPT_ERR_POLICY,
				"cannot %s: the grant was withdrawn; see 'uncadapt policy show'",
				action);
	if (errno == EPIPE)
		return fail(error, UNCADAPT_ERR_INVALID,
			    "cannot %s: the session is not started, or has stopped", action);
	return fail_errno(error, "cannot %s", action);
}

int uncadapt_start(struct uncadapt_session *session, struct uncadapt_error *error)
{
	const struct streams *streams = &session->merge.streams;

	if (session->replay || session->phase != PHASE_OPEN)
		return fail(error, UNCADAPT_ERR_INVALID,
			    "a session is started only once; open another");
	if (!session->layout.event_count && !session->intake)
		return fail(error, UNCADAPT_ERR_INVALID,
			    "the session has no events; call uncadapt_follow() before the start");
	session->info.realtime_offset_ns = realtime_offset_ns();
	session->info.start_ns = streams->count ? UINT64_MAX : monotonic_ns();
	for (const struct stream *stream = streams->items; stream < streams->items + streams->count;
	     stream++) {
		if (ioctl(stream->fd, UAD_IOC_START))
			return fail_stream(session, "start sampling", error);
		/* Under a floor, a stream can start from a reading that was taken just before. */
		session->info.start_ns = min_u64(
			session->info.start_ns,
			(stream->consumer ? stream_record(stream, 0) : stream->latest)->time_ns);
	}
	session->phase = PHASE_STARTED;
	return 0;
}

int uncadapt_stop(struct uncadapt_session *session, struct uncadapt_error *error)
{
	const struct streams *streams = &session->merge.streams;

	if (session->phase == PHASE_OPEN)
		return fail(error, UNCADAPT_ERR_INVALID, "the session has not been started");
	for (uint32_t i = 0; i < streams->count; i++)
		if (ioctl(streams->items[i].fd, UAD_IOC_STOP) && errno != EPIPE)
			return fail_errno(error, "cannot stop sampling");
	if (session->intake && session->phase != PHASE_STOPPED) {
		intake_stop(session->intake);
		session->stop_ns = monotonic_ns();
	}
	session->phase = PHASE_STOPPED;
	return drainer_join(session, error);
}

/* Whether the session has rings whose records are still the caller's to take. */
int live_check_ticks(const struct uncadapt_session *session, const char *action,
		     struct uncadapt_error *error)
{
	if (session->epoll_fd < 0)
		return fail(error, UNCADAPT_ERR_INVALID,
			    "cannot %s a session that takes no samples; use uncadapt_open()",
			    action);
	if (session->writer)
		return fail(error, UNCADAPT_ERR_INVALID,
			    "cannot %s a session that is being recorded; use uncadapt_save()",
			    action);
	return 0;
}

int uncadapt_fd(const struct uncadapt_session *session)
{
	return session->epoll_fd >= 0 ? session->epoll_fd : -EINVAL;
}

int uncadapt_wait(struct uncadapt_session *session, int timeout_ms, struct uncadapt_error *error)
{
	struct epoll_event events[256];
	int count, ready = 0;

	if (session->replay ||
	    (session->intake ? session->phase == PHASE_STOPPED : session->merge.all_stopped))
		return 1;
	if (session->epoll_fd < 0)
		return live_check_ticks(session, "wait for", error);

	do {
		count = epoll_wait(session->epoll_fd, events, ARRAY_SIZE(events),
				   ready ? 0 : timeout_ms);
		if (count < 0 && errno != EINTR)
			return fail_errno(error, "cannot wait for samples");
		ready |= count > 0;
	} while (count == ARRAY_SIZE(events));
	if (ready && session->intake)
		intake_serve(session->intake);
	return ready;
}
