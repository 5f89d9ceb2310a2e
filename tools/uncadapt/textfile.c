// SPDX-License-Identifier: BSD-3-Clause
/* The directory may be another user's while we are root, so no link in it is ever followed. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "textfile.h"

struct textfile {
	const char *path;
	char *draft; /* beside it, with an ending that the collector ignores */
	int lock; /* on the version that is at @path */
	int draft_lock; /* or -1 */
};

static bool is_at(int fd, const char *path)
{
	struct stat opened, named;

	return !fstat(fd, &opened) && !lstat(path, &named) && opened.st_dev == named.st_dev &&
	       opened.st_ino == named.st_ino;
}

/* Returns a locked descriptor, or -1 after saying why not. */
static int claim(const char *path)
{
	struct stat file;
	int fd;

	if (!lstat(path, &file) && !S_ISREG(file.st_mode)) {
		say("%s is not a plain file, and export would replace it; give -o a name such as DIRECTORY/uncadapt.prom",
		    path);
		return -1;
	}
	fd = open(path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
	if (fd < 0) {
		say("cannot create '%s': %m; give -o a place that you can write to", path);
		return -1;
	}
	/* A version that was replaced since we opened it has a writer too. */
	if ((flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) || !is_at(fd, path)) {
		say("%s is in use by another uncadapt; stop that, or choose another name", path);
		close(fd);
		return -1;
	}
	return fd;
}

struct textfile *textfile_open(const char *path)
{
	const int lock = claim(path);
	struct textfile *file;

	if (lock < 0)
		return NULL;
	file = xcalloc(1, sizeof(*file));
	*file = (struct textfile){ path, xasprintf("%s.uncadapt-new", path), lock, -1 };
	return file;
}

struct output *textfile_begin(struct textfile *file)
{
	int fd = -1;

	/* One that a killed writer left. */
	unlink(file->draft);
	file->draft_lock = open(file->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (file->draft_lock >= 0)
		fd = fcntl(file->draft_lock, F_DUPFD_CLOEXEC, 0);
	if (fd < 0) {
		say("cannot create '%s': %m; give -o a directory that you can write to",
		    file->draft);
		return NULL;
	}
	flock(file->draft_lock, LOCK_EX | LOCK_NB);
	return output_new(fd, file->draft);
}

int textfile_commit(struct textfile *file, struct output *output)
{
	if (output_close(output))
		return EXIT_FAILURE;
	if (rename(file->draft, file->path))
		return fail("cannot replace %s: %m; remove it, or choose another name", file->path);
	close(file->lock);
	file->lock = file->draft_lock;
	file->draft_lock = -1;
	return 0;
}

void textfile_close(struct textfile *file)
{
	if (!file)
		return;
	if (file->draft_lock >= 0) {
		unlink(file->draft);
		close(file->draft_lock);
	}
	unlink(file->path);
	close(file->lock);
	free(file->draft);
	free(file);
}
