// SPDX-License-Identifier: BSD-3-Clause
#include <ctype.h>
#include <stdio.h>

#include "util.h"

static const char *line_start = "";
static const char *subject;

void say(const char *format, ...)
{
	va_list arguments;
	char *message;

	va_start(arguments, format);
	message = xvasprintf(format, arguments);
	va_end(arguments);
	if (subject) {
		char *const bare = message;

		message = xasprintf("%s: %s", subject, bare);
		free(bare);
	}
	fprintf(stderr, "%suncadapt: %s\n", line_start, make_printable(message));
	free(message);
}

void say_as_comments(void)
{
	line_start = "# ";
}

void say_about(const char *name)
{
	subject = name;
}

char *make_printable(char *text)
{
	for (char *c = text; *c; c++) {
		if (iscntrl((unsigned char)*c))
			*c = '?';
	}
	return text;
}

void *allocated(void *pointer)
{
	if (!pointer) {
		fputs("uncadapt: out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
	return pointer;
}

void *xcalloc(size_t count, size_t size)
{
	return allocated(calloc(count ? count : 1, size));
}

char *xvasprintf(const char *format, va_list arguments)
{
	char *text;

	return allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = xvasprintf(format, arguments);
	va_end(arguments);
	return text;
}
