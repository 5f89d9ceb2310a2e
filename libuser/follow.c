// SPDX-License-Identifier: BSD-3-Clause
/* Sessions that follow a command: after each tick's frame come the entries of its processes. */
#include "error.h"
#include "session.h"
#include "subject.h"

int uncadapt_follow(struct uncadapt_session *session, const char *counters,
		    struct uncadapt_error *error)
{
	int err;

	if (session->tracks || session->decoder.frame_number ||
	    (session->replay ? !!counters : session->phase != PHASE_OPEN))
		return fail(
			error, UNCADAPT_ERR_INVALID,
			"call uncadapt_follow() once, before the start; on a recording, before the first value and with no list");
	session->tracks = tracks_new(session);
	if (!session->tracks)
		return fail_memory(error);
	err = session->replay ? 0 : intake_open(session, counters, error);
	if (err)
		session->tracks = NULL;
	return err;
}

void follow_say(struct intake *intake, const struct entry *entry)
{
	struct uncadapt_session *session = intake->session;

	intake->has_said = true;
	if (session->writer)
		writer_add_entry(session, entry);
	else if (tracks_apply(session->tracks, entry))
		intake->is_short_of_memory = true;
}

static void report(struct intake *intake, struct moment moment)
{
	const struct layout *layout = &intake->session->layout;
	const uint64_t elapsed_ns = moment.time_ns - intake->session->info.start_ns;
	struct subject **link = &intake->subjects;

	intake->has_said = *link;
	if (*link)
		moment.cycle_ns = cycles_ns_each(&intake->cycles);
	for (struct subject *subject; (subject = *link);) {
		if (subject_report(subject, intake, &moment)) {
			*link = subject->next;
			subject_free(subject);
		} else {
			link = &subject->next;
		}
	}
	intake->end = link;

	while (intake->notices_told < layout->notice_count)
		follow_say(intake,
			   &(struct entry){ ENTRY_NOTICE,
					    .notice = layout->notices[intake->notices_told++] });
	if (!intake->has_said)
		return;
	follow_say(intake,
		   &(struct entry){ ENTRY_FRAME, .step_ns = elapsed_ns - intake->elapsed_ns });
	intake->elapsed_ns = elapsed_ns;
}

/* A process's timer may fire after the hardware's, on another CPU. */
static bool all_have_sampled(const struct intake *intake, uint64_t tick)
{
	for (struct subject *subject = intake->subjects; subject; subject = subject->next)
		if (!subject_has_sampled(subject, tick))
			return false;
	return true;
}

/* The last entries go with the hardware's stop, unless that has come early or not at all. */
static enum found end_run(struct uncadapt_session *session)
{
	struct intake *intake = session->intake;

	session->info.finished = intake->has_ended;
	if (intake->has_ended || session->phase != PHASE_STOPPED)
		return FOUND_NOTHING;
	if (!intake->has_seen_stop)
		session->info.end_ns = max_u64(session->info.end_ns, session->stop_ns);
	intake->has_ended = true;
	report(intake, (struct moment){ UINT64_MAX, session->info.end_ns, true });
	return FOUND_ENTRIES;
}

/* As merge_next(), with entries between the frames. Returns an enum found, or a negative errno. */
int follow_next(struct uncadapt_session *session, struct uncadapt_error *error)
{
	struct intake *intake = session->intake;
	const struct frame *frame = &session->frame;
	const struct uad_record *first;

	if (intake->is_short_of_memory)
		return fail_memory(error);
	if (intake->due.time_ns) {
		if (!all_have_sampled(intake, intake->due.tick))
			return FOUND_NOTHING;
		report(intake, intake->due);
		intake->due.time_ns = 0;
		return FOUND_ENTRIES;
	}
	if (!session->merge.streams.count)
		return end_run(session);
	if (!merge_next(&session->merge, &session->frame, &session->info))
		return session->info.finished ? end_run(session) : FOUND_NOTHING;

	first = frame->records[frame->streams[0]];
	intake->has_seen_stop = first->flags == UAD_RECORD_STOP;
	if (!first->flags && intake->subjects)
		intake->due = (struct moment){ first->tick, first->time_ns };
	return FOUND_RECORDS;
}
