// SPDX-License-Identifier: BSD-3-Clause
/* A timer's signal draws it, since one call into the library may skip through a whole file. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "decimal.h"
#include "progress.h"

static const struct timeline *watched;
static uint64_t total_bytes; /* 0 if a recording is a pipe */
static volatile sig_atomic_t draw_count;

static void put(const char *text, size_t length)
{
	[[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text, length);
}

static void draw(int)
{
	const int saved_errno = errno;
	char line[DECIMAL_SIZE], *end = stpcpy(line, "uncadapt: reading ");
	uint64_t bytes = 0;

	for (uint32_t i = 0; total_bytes && i < watched->count; i++)
		bytes += lseek(watched->recordings[i].fd, 0, SEEK_CUR);
	if (total_bytes) {
		end = decimal_integer(end, bytes < total_bytes ? 100 * bytes / total_bytes : 100);
		*end++ = '%';
	} else {
		*end++ = "|/-\\"[draw_count % 4];
	}
	/* Back to the line's start, so that a message can take its place. */
	*end++ = '\r';
	put(line, end - line);
	draw_count++;
	errno = saved_errno;
}

void progress_start(const struct timeline *timeline)
{
	const struct itimerval timer = { .it_value.tv_usec = 500'000,
					 .it_interval.tv_usec = 200'000 };

	if (!isatty(STDERR_FILENO))
		return;
	watched = timeline;
	for (uint32_t i = 0; i < timeline->count; i++) {
		struct stat file;

		if (fstat(timeline->recordings[i].fd, &file) || !S_ISREG(file.st_mode)) {
			total_bytes = 0;
			break;
		}
		total_bytes += file.st_size;
	}
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = draw, .sa_flags = SA_RESTART }, NULL);
	setitimer(ITIMER_REAL, &timer, NULL);
}

void progress_stop(void)
{
	static const char blanks[] = "                      \r";

	if (watched)
		setitimer(ITIMER_REAL, &(struct itimerval){}, NULL);
	if (draw_count)
		put(blanks, strlen(blanks));
}
