// SPDX-License-Identifier: BSD-3-Clause
/*
 * A process that counts connects to an abstract socket, and sends its board with a secret from
 * its environment. A connection with no message asks for another look at its board.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "error.h"
#include "session.h"
#include "subject.h"

/* A process sends as soon as it has connected, so only a stranger's connections pile up. */
#define MAX_CALLERS 1024
/* So that a flood of calls leaves time for the rings. */
#define MAX_ACCEPTS 64

static int watch(const struct intake *intake, int fd, struct subject *subject)
{
	return epoll_ctl(intake->epoll_fd, EPOLL_CTL_ADD, fd,
			 &(struct epoll_event){ EPOLLIN, { subject } });
}

static int choose_counters(struct intake *intake, const char *counters,
			   struct uncadapt_error *error)
{
	struct arena *arena = &intake->session->layout.arena;
	struct text_list *list = &intake->patterns;
	const int err = counters ? text_split(arena, counters, "counter", list, error) : 0;

	if (err)
		return err;
	for (uint32_t i = 0; i < list->count; i++) {
		const char *name = text_after(list->items[i], "sw:");

		if (!name || !*name)
			return fail(error, UNCADAPT_ERR_INVALID,
				    "'%s' is no software counter; write sw:NAME, or sw:* for all",
				    list->items[i]);
		list->items[i] += name - list->items[i];
	}
	intake->has_matched = ARENA_NEW(arena, bool, list->count);
	return intake->has_matched ? 0 : fail_memory(error);
}

static const char *variable_value(const struct intake *intake)
{
	return intake->variable + strlen(RECORDER_VARIABLE "=");
}

static int start_listening(struct intake *intake)
{
	uint8_t random[(RECORDER_NAME_SIZE + RECORDER_SECRET_SIZE) / 2];
	char *end = stpcpy(intake->variable, RECORDER_VARIABLE "=");
	struct sockaddr_un address;
	socklen_t size;

	if (getrandom(random, sizeof(random), 0) != sizeof(random))
		return -1;
	for (size_t i = 0; i < sizeof(random); i++)
		end += snprintf(end, 3, "%02x", random[i]);
	size = recorder_address(&address, variable_value(intake));

	intake->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	intake->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	return intake->listener < 0 || intake->epoll_fd < 0 ||
	       bind(intake->listener, (struct sockaddr *)&address, size) ||
	       listen(intake->listener, SOMAXCONN) || watch(intake, intake->listener, NULL) ||
	       epoll_ctl(intake->session->epoll_fd, EPOLL_CTL_ADD, intake->epoll_fd,
			 &(struct epoll_event){ EPOLLIN });
}

int intake_open(struct uncadapt_session *session, const char *counters,
		struct uncadapt_error *error)
{
	struct intake *intake = ARENA_NEW(&session->layout.arena, struct intake, 1);
	int err;

	if (!intake)
		return fail_memory(error);
	*intake = (struct intake){ session, -1, -1, .end = &intake->subjects,
				   .notices_told = session->layout.notice_count };
	cycles_start(&intake->cycles);
	intake->loads_ns = calloc(MAX_CPUS, sizeof(*intake->loads_ns));
	err = intake->loads_ns ? choose_counters(intake, counters, error) : fail_memory(error);
	if (!err && start_listening(intake))
		err = fail_errno(error, "cannot listen for the command's counters");
	if (err) {
		intake_free(intake);
		return err;
	}
	session->intake = intake;
	session->info.variable = intake->variable;
	return 0;
}

static void note_missed(struct intake *intake, const char *why)
{
	layout_notice(&intake->session->layout,
		      "the counters and regions of some processes are missing: %s", why);
}

/* A file that could shrink would kill us with SIGBUS. */
static struct board *map_board(int memory)
{
	const int seals = fcntl(memory, F_GET_SEALS);
	struct board *board;
	struct stat file;

	if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(memory, &file) ||
	    file.st_size != sizeof(*board))
		return NULL;
	board = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
	if (board == MAP_FAILED)
		return NULL;
	madvise(board, sizeof(*board), MADV_NOHUGEPAGE);
	if (board->magic == BOARD_MAGIC)
		return board;
	munmap(board, sizeof(*board));
	return NULL;
}

/* Returns as recvmsg() does, with *@memory -1 unless one descriptor came. */
static ssize_t receive(int connection, char *secret, int *memory)
{
	alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(*memory))];
	struct iovec text = { secret, RECORDER_SECRET_SIZE };
	/* With no room for its padding, in which a second descriptor could arrive. */
	struct msghdr message = { .msg_iov = &text,
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = CMSG_LEN(sizeof(*memory)) };
	const ssize_t size = recvmsg(connection, &message, MSG_CMSG_CLOEXEC | MSG_DONTWAIT);
	const struct cmsghdr *rights = size < 0 ? NULL : CMSG_FIRSTHDR(&message);

	*memory = -1;
	if (rights && rights->cmsg_type == SCM_RIGHTS && rights->cmsg_len == CMSG_LEN(sizeof(int)))
		memcpy(memory, CMSG_DATA(rights), sizeof(*memory));
	return size;
}

/* A forked child may share the descriptor, so closing it need not end its watch. */
static void unwatch(const struct intake *intake, int *fd)
{
	if (*fd < 0)
		return;
	epoll_ctl(intake->epoll_fd, EPOLL_CTL_DEL, *fd, NULL);
	close(*fd);
	*fd = -1;
}

static void end(struct intake *intake, struct subject *subject)
{
	unwatch(intake, &subject->fd);
	subject_end(subject, intake);
}

/* One whose end cannot be watched runs, for us, until the stop. */
static void admit(struct intake *intake, struct subject *subject)
{
	subject->next = NULL;
	*intake->end = subject;
	intake->end = &subject->next;
	subject->fd = (int)syscall(SYS_pidfd_open, (pid_t)subject->pid, 0);
	if (subject->fd < 0 && errno == ESRCH) {
		end(intake, subject);
		return;
	}
	if (subject->fd >= 0)
		watch(intake, subject->fd, subject);
	subject_look(subject, intake);
}

/* Returns false if there is nothing to read yet. Otherwise @caller is admitted or freed. */
static bool hear(struct intake *intake, struct subject *caller)
{
	char secret[RECORDER_SECRET_SIZE];
	int memory;
	const ssize_t size = receive(caller->fd, secret, &memory);

	if (size < 0 && errno == EAGAIN)
		return false;
	unwatch(intake, &caller->fd);
	if (size == sizeof(secret) &&
	    !memcmp(secret, variable_value(intake) + RECORDER_NAME_SIZE, sizeof(secret))) {
		caller->board = memory < 0 ? NULL : map_board(memory);
		if (!caller->board)
			note_missed(
				intake,
				"they use another version of libuncadapt, or a limit on files, their size or memory was reached");
	}
	if (memory >= 0)
		close(memory);
	if (caller->board) {
		admit(intake, caller);
		return true;
	}
	/* With no ticks there is nothing to renew, and the ended ones are still in the list. */
	for (struct subject *subject = intake->session->timing.period_ns ? intake->subjects : NULL;
	     subject; subject = subject->next)
		if (subject->pid == caller->pid && subject->board)
			subject_look(subject, intake);
	subject_free(caller);
	return true;
}

/* Root's command may change its user. */
static void add_caller(struct intake *intake, int fd)
{
	struct subject *caller = NULL;
	struct ucred peer;
	socklen_t size = sizeof(peer);

	if (!getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) &&
	    (peer.uid == geteuid() || !geteuid())) {
		if (intake->caller_count < MAX_CALLERS && !watch(intake, fd, NULL))
			caller = malloc(sizeof(*caller));
		if (!caller)
			note_missed(intake, "too many called at once");
	}
	if (!caller) {
		unwatch(intake, &fd);
		return;
	}
	*caller = (struct subject){ intake->callers, peer.pid, fd };
	intake->callers = caller;
	intake->caller_count++;
}

/* Returns whether more may be waiting. */
static bool take_calls(struct intake *intake)
{
	int count = 0;

	for (; count < MAX_ACCEPTS && intake->listener >= 0; count++) {
		const int fd = accept4(intake->listener, NULL, NULL, SOCK_CLOEXEC);

		if (fd >= 0) {
			add_caller(intake, fd);
		} else if (errno == EAGAIN) {
			break;
		} else if (errno != ECONNABORTED) {
			note_missed(
				intake,
				"the recorder has no descriptor or memory left; raise 'ulimit -Hn'");
			unwatch(intake, &intake->listener);
		}
	}
	for (struct subject **link = &intake->callers, *caller; (caller = *link);) {
		struct subject *const next = caller->next;

		if (hear(intake, caller)) {
			*link = next;
			intake->caller_count--;
		} else {
			link = &caller->next;
		}
	}
	return count == MAX_ACCEPTS;
}

void intake_serve(struct intake *intake)
{
	struct epoll_event events[MAX_ACCEPTS];
	const int count = epoll_wait(intake->epoll_fd, events, ARRAY_SIZE(events), 0);
	bool has_calls = false;

	for (int i = 0; i < count; i++) {
		if (events[i].data.ptr)
			end(intake, events[i].data.ptr);
		else
			has_calls = true;
	}
	if (has_calls)
		take_calls(intake);
}

static void hang_up(struct intake *intake)
{
	unwatch(intake, &intake->listener);
	for (struct subject *caller; (caller = intake->callers); subject_free(caller)) {
		intake->callers = caller->next;
		unwatch(intake, &caller->fd);
	}
}

/* Processes that run on are counted up to here. */
void intake_stop(struct intake *intake)
{
	/* Refuses new calls, and keeps those that are queued. */
	shutdown(intake->listener, SHUT_RD);
	while (take_calls(intake))
		;
	hang_up(intake);
	for (struct subject *subject = intake->subjects; subject; subject = subject->next)
		if (subject->board)
			end(intake, subject);
	for (uint32_t i = 0; i < intake->patterns.count; i++)
		if (!intake->has_matched[i] &&
		    (!intake->series_count || strcmp(intake->patterns.items[i], "*")))
			layout_notice(&intake->session->layout,
				      "the command declared no counter that matches 'sw:%s'",
				      intake->patterns.items[i]);
}

/* In a forked child, it must leave the watches alone. */
void intake_free(struct intake *intake)
{
	if (!intake)
		return;
	if (intake->epoll_fd >= 0)
		close(intake->epoll_fd);
	intake->epoll_fd = -1;
	hang_up(intake);
	for (struct subject *subject; (subject = intake->subjects); subject_free(subject))
		intake->subjects = subject->next;
	free(intake->loads_ns);
}
