/* SPDX-License-Identifier: BSD-3-Clause */
/* Numbers for programs: plain decimals with no exponent, whatever the locale. */
#ifndef TOOL_DECIMAL_H
#define TOOL_DECIMAL_H

#include <stdint.h>

/* Enough for the largest double. */
#define DECIMAL_SIZE 336

/* Each writes at @text, adds no NUL, and returns the end. */
char *decimal_integer(char *text, uint64_t value);
/* With nine decimals. */
char *decimal_seconds(char *text, int64_t ns);
/* With three decimals. */
char *decimal_microseconds(char *text, uint64_t ns);
/* A finite value, to ten significant digits or to the unit, whichever is finer. */
char *decimal_real(char *text, double value);

#endif
