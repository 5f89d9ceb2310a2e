// SPDX-License-Identifier: BSD-3-Clause
/*
 * A program's side of meeting its recorder. It awaits no answer, and keeps no descriptor, since
 * launchers and programs close those that they do not know.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "announce.h"

static char recorder[RECORDER_NAME_SIZE + RECORDER_SECRET_SIZE];

/* Call it once, before the others. */
bool announce_is_wanted(void)
{
	const char *value = secure_getenv(RECORDER_VARIABLE);

	if (value && strlen(value) == sizeof(recorder))
		memcpy(recorder, value, sizeof(recorder));
	return *recorder;
}

/* Once a recorder has gone, any user can take its name. */
static bool is_trusted(int fd)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return !getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) &&
	       (!peer.uid || peer.uid == geteuid());
}

static int call_recorder(void)
{
	struct sockaddr_un address;
	const socklen_t size = recorder_address(&address, recorder);
	const int fd = *recorder ? socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0) : -1;
	/* For a recorder that has thousands of calls before this one. */
	const struct timeval patience = { .tv_sec = 10 };

	if (fd < 0 ||
	    (!setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience)) &&
	     !TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&address, size)) && is_trusted(fd)))
		return fd;
	close(fd);
	return -1;
}

/* A call with no message makes the recorder look at its boards. */
bool announce_growth(void)
{
	const int fd = call_recorder();

	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

/* Without @memory, the recorder learns that it misses a process. */
static bool send_board(int connection, int memory)
{
	char control[CMSG_SPACE(sizeof(memory))] __attribute__((aligned(8))) = {};
	struct iovec secret = { recorder + RECORDER_NAME_SIZE, RECORDER_SECRET_SIZE };
	struct msghdr message = { .msg_iov = &secret, .msg_iovlen = 1 };
	struct cmsghdr *rights = (struct cmsghdr *)control;

	if (memory >= 0) {
		*rights = (struct cmsghdr){ CMSG_LEN(sizeof(memory)), SOL_SOCKET, SCM_RIGHTS };
		memcpy(CMSG_DATA(rights), &memory, sizeof(memory));
		message.msg_control = control;
		message.msg_controllen = sizeof(control);
	}
	return sendmsg(connection, &message, MSG_NOSIGNAL) > 0;
}

static int open_memory(void)
{
	struct rlimit file_size;
	int fd;

	/* Past the limit, ftruncate() would kill the program. */
	if (getrlimit(RLIMIT_FSIZE, &file_size) || file_size.rlim_cur < sizeof(struct board))
		return -1;
	fd = memfd_create("uncadapt", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd < 0 || (!ftruncate(fd, sizeof(struct board)) &&
		       !fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL)))
		return fd;
	close(fd);
	return -1;
}

static struct board *map_board(int memory)
{
	struct board *board = mmap(
		NULL, sizeof(*board), PROT_READ | PROT_WRITE,
		memory < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED, memory, 0);

	if (board == MAP_FAILED)
		return NULL;
	/* Only a page or so of each row is ever touched. */
	madvise(board, sizeof(*board), MADV_NOHUGEPAGE);
	madvise(board, sizeof(*board), MADV_DONTDUMP);
	board->magic = BOARD_MAGIC;
	board->row_count = SHARED_ROW + 1;
	return board;
}

/* With no cells yet. NULL when memory runs out. */
struct board *announce_new_board(bool *is_recorded)
{
	const int connection = call_recorder();
	const int memory = connection < 0 ? -1 : open_memory();
	struct board *board = map_board(memory);

	*is_recorded = false;
	if (connection >= 0) {
		*is_recorded = board && memory >= 0 && send_board(connection, memory);
		if (!*is_recorded)
			send_board(connection, -1);
		close(connection);
	}
	if (memory >= 0)
		close(memory);
	return board;
}
