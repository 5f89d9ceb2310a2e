/* SPDX-License-Identifier: BSD-3-Clause */
/* A buffered destination that remembers its first error. */
#ifndef TOOL_OUTPUT_H
#define TOOL_OUTPUT_H

#include "util.h"

struct output {
	const char *name; /* for messages */
	int fd;
	int errnum; /* of the first write that failed; nothing is written after it */
	bool discarding;
	size_t used;
	char buffer[65536];
};

/* Takes over @fd. */
struct output *output_new(int fd, const char *name);
/* On STDOUT_FILENO or STDERR_FILENO. */
struct output *output_standard(int fd);
/*
 * Locks and empties @path, or takes standard output for NULL and "-". @input is
 * a descriptor whose file must not be written, or -1. Says why if it returns NULL.
 */
struct output *output_open(const char *path, int input);
/* The same for several inputs. */
struct output *output_open_beside(const char *path, const int *inputs, size_t count);
void output_write(struct output *output, const char *text, size_t length);
void output_printf(struct output *output, const char *format, ...) __printf(2, 3);
/* Continues a line that is @indent long, and breaks at blanks to keep within @width. */
void output_wrapped(struct output *output, int indent, int width, const char *text);
void output_flush(struct output *output);
/* Drops what is buffered, and all that is written later. */
void output_discard(struct output *output);
/* How long a line may be: the width of the terminal, or else 100. */
int output_width(const struct output *output);
/* Reports a failed write. Returns the exit status. */
int output_close(struct output *output);

#endif
