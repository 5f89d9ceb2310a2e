/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_SUBJECT_H
#define UNCADAPT_SUBJECT_H

#include "board.h"
#include "entry.h"
#include "stream.h"
#include "text.h"

/* One process that a recorder follows. */
struct subject {
	struct subject *next;
	uint32_t pid;
	int fd; /* its connection; once it has sent its board, a pidfd or -1 */
	struct board *board; /* NULL before that, and after its end */
	uint64_t ended_ns; /* 0 while it runs */
	uint32_t cell_count; /* that were looked at */
	uint32_t row_count; /* that are sampled */
	struct tap *taps;
	uint32_t tap_count;
	uint32_t sampled_count;
	struct sampler *samplers; /* oldest first */
	uint32_t cpu; /* that they run on */
	uint64_t load_ns; /* what they take of each period there */
};

/* The frame that entries are made for. */
struct moment {
	uint64_t tick;
	uint64_t time_ns;
	bool is_last;
	double cycle_ns;
};

/* What the subjects of a session share. */
struct intake {
	struct uncadapt_session *session;
	int listener; /* -1 after the stop */
	int epoll_fd;
	struct subject *callers; /* that have sent nothing yet */
	uint32_t caller_count;
	char variable[sizeof(RECORDER_VARIABLE "=") + RECORDER_NAME_SIZE + RECORDER_SECRET_SIZE];
	struct subject *subjects;
	struct subject **end;
	struct text_list patterns; /* none: every counter */
	bool *has_matched; /* by pattern */
	uint64_t *loads_ns; /* by CPU */
	struct cycles cycles;
	uint32_t track_count;
	uint32_t series_count;
	uint32_t notices_told;
	uint64_t elapsed_ns; /* at the last frame that had entries */
	struct moment due; /* with no time if no entries are owed */
	bool has_said; /* anything in this frame */
	bool has_seen_stop;
	bool has_ended;
	bool is_short_of_memory;
};

void subject_look(struct subject *subject, struct intake *intake);
void subject_end(struct subject *subject, struct intake *intake);
bool subject_has_sampled(struct subject *subject, uint64_t tick);
bool subject_report(struct subject *subject, struct intake *intake, const struct moment *moment);
void subject_free(struct subject *subject);

/* In follow.c. */
void follow_say(struct intake *intake, const struct entry *entry);

#endif
