// SPDX-License-Identifier: BSD-3-Clause
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output.h"
#include "path.h"

#define MIN_TEXT_WIDTH 24

struct output *output_new(int fd, const char *name)
{
	struct output *output = xcalloc(1, sizeof(*output));

	output->fd = fd;
	output->name = name;
	return output;
}

struct output *output_standard(int fd)
{
	return output_new(fd, fd == STDOUT_FILENO ? "standard output" : "standard error");
}

static int claim(const struct output *output, const int *inputs, size_t count)
{
	struct stat file, source;

	if (fstat(output->fd, &file) || !S_ISREG(file.st_mode))
		return 0;
	for (size_t i = 0; i < count; i++)
		if (!fstat(inputs[i], &source) && source.st_dev == file.st_dev &&
		    source.st_ino == file.st_ino)
			return fail("%s is the recording being read; write to another file",
				    output->name);
	if (output->fd == STDOUT_FILENO)
		return 0;
	/* Any other error means a file system without locks, as some clusters have. */
	if (flock(output->fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return fail(
			"%s is in use by another uncadapt; choose another name, or put %%h, %%j or %%r in it",
			output->name);
	if (ftruncate(output->fd, 0))
		return fail("cannot empty %s: %m", output->name);
	return 0;
}

struct output *output_open(const char *path, int input)
{
	return output_open_beside(path, &input, input >= 0);
}

struct output *output_open_beside(const char *path, const int *inputs, size_t count)
{
	struct output *output;

	if (!path || path_is_standard(path)) {
		output = output_standard(STDOUT_FILENO);
	} else {
		int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);

		if (fd < 0) {
			say("cannot create '%s': %m; give -o a place that you can write to", path);
			return NULL;
		}
		output = output_new(fd, path);
	}
	if (!claim(output, inputs, count))
		return output;
	output_close(output);
	return NULL;
}

static void write_all(struct output *output, const char *text, size_t length)
{
	while (length && !output->errnum && !output->discarding) {
		ssize_t written = write(output->fd, text, length);

		if (written >= 0) {
			text += written;
			length -= (size_t)written;
		} else if (errno == EAGAIN) {
			/* The job shares our terminal or pipe, and may have made it non-blocking. */
			poll(&(struct pollfd){ .fd = output->fd, .events = POLLOUT }, 1, -1);
		} else if (errno != EINTR) {
			output->errnum = errno;
		}
	}
}

void output_flush(struct output *output)
{
	write_all(output, output->buffer, output->used);
	output->used = 0;
}

void output_discard(struct output *output)
{
	output->discarding = true;
}

void output_write(struct output *output, const char *text, size_t length)
{
	if (length > sizeof(output->buffer) - output->used)
		output_flush(output);
	if (length > sizeof(output->buffer)) {
		write_all(output, text, length);
		return;
	}
	memcpy(output->buffer + output->used, text, length);
	output->used += length;
}

void output_printf(struct output *output, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = xvasprintf(format, arguments);
	va_end(arguments);
	output_write(output, text, strlen(text));
	free(text);
}

void output_wrapped(struct output *output, int indent, int width, const char *text)
{
	const int room = MAX(width - indent, MIN_TEXT_WIDTH);

	while ((int)strlen(text) > room) {
		const char *blank = memrchr(text, ' ', (size_t)room + 1);

		if (!blank)
			blank = strchr(text, ' ');
		if (!blank)
			break;
		output_printf(output, "%.*s\n%*s", (int)(blank - text), text, indent, "");
		text = blank + 1;
	}
	output_printf(output, "%s\n", text);
}

int output_close(struct output *output)
{
	int status = 0;

	output_flush(output);
	/* NFS reports a full disk as late as this. */
	if (output->fd > STDERR_FILENO && close(output->fd) && !output->errnum)
		output->errnum = errno;
	if (output->errnum)
		status = fail("cannot write to %s: %s; the output is incomplete", output->name,
			      strerror(output->errnum));
	free(output);
	return status;
}

int output_width(const struct output *output)
{
	struct winsize window;

	return !ioctl(output->fd, TIOCGWINSZ, &window) && window.ws_col ? window.ws_col : 100;
}
