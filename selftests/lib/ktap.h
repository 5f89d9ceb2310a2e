/* SPDX-License-Identifier: BSD-3-Clause */
/* KTAP for C tests. main() ends with "return ktap_done();", which prints the plan. */
#ifndef KTAP_H
#define KTAP_H

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KTAP_PRINTF(n) __attribute__((format(printf, n, n + 1)))

static int ktap_count;
static bool ktap_failed;

/* Whole lines go out at once, so that neither a crash nor a fork loses or repeats one. */
static void __attribute__((constructor)) ktap_start(void)
{
	setvbuf(stdout, NULL, _IOLBF, 0);
	puts("KTAP version 1");
}

static inline KTAP_PRINTF(1) void ktap_note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fputs("# ", stdout);
	vprintf(format, args);
	putchar('\n');
	va_end(args);
}

static inline KTAP_PRINTF(2) bool ktap_ok(bool passed, const char *name, ...)
{
	va_list args;

	va_start(args, name);
	printf("%sok %d ", passed ? "" : "not ", ++ktap_count);
	vprintf(name, args);
	putchar('\n');
	va_end(args);
	ktap_failed |= !passed;
	return passed;
}

static inline void ktap_skip(const char *name, const char *why)
{
	ktap_ok(true, "%s # SKIP %s", name, why);
}

static inline bool ktap_is_equal(long long actual, long long expected)
{
	if (actual != expected)
		ktap_note("got %lld (%#llx), expected %lld (%#llx)", actual, actual, expected,
			  expected);
	return actual == expected;
}

static inline bool ktap_is_within(double actual, double expected, double percent)
{
	bool near = fabs(actual - expected) <= fabs(expected) * percent / 100;

	if (!near)
		ktap_note("got %.12g, expected %.12g within %g %%", actual, expected, percent);
	return near;
}

#define ktap_equal(actual, expected, ...) ktap_ok(ktap_is_equal(actual, expected), __VA_ARGS__)
#define ktap_within(actual, expected, percent, ...) \
	ktap_ok(ktap_is_within(actual, expected, percent), __VA_ARGS__)

/* For set-up without which the rest means nothing. Ending without a plan fails the test. */
#define ktap_require(condition)                                                                    \
	do {                                                                                       \
		if (!(condition)) {                                                                \
			ktap_note("%s:%d: failed: %s (errno: %s)", __FILE__, __LINE__, #condition, \
				  strerror(errno));                                                \
			exit(2);                                                                   \
		}                                                                                  \
	} while (0)

static inline int ktap_done(void)
{
	printf("1..%d\n", ktap_count);
	return ktap_failed;
}

#endif
