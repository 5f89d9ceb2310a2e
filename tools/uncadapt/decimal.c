// SPDX-License-Identifier: BSD-3-Clause
/* printf() would take most of the time that a large recording needs to convert. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "decimal.h"

#define MAX_DIGITS   20 /* of a uint64_t */
#define MAX_DECIMALS 22 /* 1e22 is the last power of ten that a double holds exactly */

/* Writes @value / 10^@decimals. */
static char *put_fixed(char *text, uint64_t value, int decimals)
{
	char digits[MAX_DIGITS + MAX_DECIMALS];
	char *const end = digits + sizeof(digits);
	char *first = end;

	if (decimals) {
		for (int i = 0; i < decimals; i++, value /= 10)
			*--first = (char)('0' + value % 10);
		*--first = '.';
	}
	do {
		*--first = (char)('0' + value % 10);
		value /= 10;
	} while (value);
	return mempcpy(text, first, (size_t)(end - first));
}

char *decimal_integer(char *text, uint64_t value)
{
	return put_fixed(text, value, 0);
}

char *decimal_seconds(char *text, int64_t ns)
{
	if (ns < 0)
		*text++ = '-';
	return put_fixed(text, ns < 0 ? -(uint64_t)ns : (uint64_t)ns, 9);
}

char *decimal_microseconds(char *text, uint64_t ns)
{
	return put_fixed(text, ns, 3);
}

char *decimal_real(char *text, double value)
{
	double size = fabs(value), scale = 1;
	int decimals = 0;
	uint64_t digits;

	if (size >= 1e18)
		return text + snprintf(text, DECIMAL_SIZE, "%.0f", value);
	for (; size && size * scale < 1e9 && decimals < MAX_DECIMALS; decimals++)
		scale *= 10;
	digits = (uint64_t)llrint(size * scale);
	for (; decimals && digits % 10 == 0; decimals--)
		digits /= 10;
	if (value < 0 && digits)
		*text++ = '-';
	return put_fixed(text, digits, decimals);
}
