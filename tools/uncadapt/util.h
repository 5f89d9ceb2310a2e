/* SPDX-License-Identifier: BSD-3-Clause */
/* Messages on standard error, and allocation that cannot fail. */
#ifndef TOOL_UTIL_H
#define TOOL_UTIL_H

#include <stdarg.h>
#include <stdlib.h>

#define ARRAY_SIZE(array)     (sizeof(array) / sizeof((array)[0]))
#define __printf(text, first) __attribute__((format(printf, text, first)))

#define NS_PER_MS 1000000ULL
#define NS_PER_S  1000000000ULL

/* Exit statuses beside EXIT_FAILURE, as the shell has them. */
enum {
	EXIT_USAGE = 2,
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
	EXIT_SIGNAL_BASE = 128,
};

/* Prints one line: "uncadapt: " and the message. */
void say(const char *format, ...) __printf(1, 2);
/* The same, and evaluates to the exit status. */
#define fail(...) (say(__VA_ARGS__), EXIT_FAILURE)
/* Starts later lines with "# ", for when standard error carries CSV or JSON. */
void say_as_comments(void);
/* Puts @name in front of later messages, or with NULL nothing. */
void say_about(const char *name);

/* Replaces control characters, which could break a line or drive the terminal. Returns @text. */
char *make_printable(char *text);

/* Returns @pointer, or exits if it is NULL. */
void *allocated(void *pointer) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size);
char *xasprintf(const char *format, ...) __printf(1, 2);
char *xvasprintf(const char *format, va_list arguments) __printf(1, 0);

#endif
