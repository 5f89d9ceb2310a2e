// SPDX-License-Identifier: BSD-3-Clause
/* Text files and their directories. */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "error.h"
#include "file.h"

static int read_open(struct arena *arena, int fd, unsigned int max_kib, char **text,
		     struct uncadapt_error *error)
{
	struct stat status;
	ssize_t length;

	if (fstat(fd, &status))
		return fail_errno(error, "cannot read it");
	if (!S_ISREG(status.st_mode) || status.st_size > max_kib * 1024L)
		return fail(error, UNCADAPT_ERR_LIMIT,
			    "it must be a regular file of at most %u KiB", max_kib);
	*text = ARENA_NEW(arena, char, status.st_size + 1);
	if (!*text)
		return fail_memory(error);
	length = read(fd, *text, status.st_size);
	if (length < 0)
		return fail_errno(error, "cannot read it");
	if (memchr(*text, 0, length))
		return fail(error, UNCADAPT_ERR_INVALID, "it is not plain text; save it as UTF-8");
	if (text_after(*text, "\xef\xbb\xbf"))
		*text += 3;
	return 0;
}

/* Drops a byte order mark. The message does not name the file. */
int file_read(struct arena *arena, const char *path, unsigned int max_kib, char **text,
	      struct uncadapt_error *error)
{
	/* Opening a FIFO must not hang. */
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	int err;

	if (fd < 0)
		return fail_errno(error, "cannot read it");
	err = read_open(arena, fd, max_kib, text, error);
	close(fd);
	return err;
}

/* Cuts a line off *@text, however it ends, and returns it without its # comment. */
char *file_next_line(char **text)
{
	char *line = *text, *end = line + strcspn(line, "\r\n");

	*text = end + (text_after(end, "\r\n") ? 2 : *end != '\0');
	*end = '\0';
	return strsep(&line, "#");
}

/* alphasort() would make the order, and so which of two files wins, depend on the locale. */
static int compare_names(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

/* The names that match @pattern in any letter case, in order. Returns a negative errno or 0. */
int file_list(struct arena *arena, const char *directory, const char *pattern,
	      struct text_list *names)
{
	struct dirent **entries;
	const int count = scandir(directory, &entries, NULL, compare_names);
	int err = 0;

	*names = (struct text_list){};
	if (count < 0)
		return -errno;
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		if (!err && !fnmatch(pattern, name, FNM_PERIOD | FNM_CASEFOLD))
			err = text_list_add(arena, names, name, SIZE_MAX);
		free(entries[i]);
	}
	free(entries);
	return err;
}
