// SPDX-License-Identifier: BSD-3-Clause
/* Lists, numbers and names as users type them. Nothing here depends on the locale. */
#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "error.h"
#include "text.h"

#define SPACE " \t\r\n"

/* Commas inside perf's slashes, as in cpu/event=0xc7,umask=1/, do not end an item. */
static size_t item_length(const char *text)
{
	bool in_slashes = false;
	size_t length = 0;

	for (; text[length] && (in_slashes || text[length] != ','); length++)
		in_slashes ^= text[length] == '/';
	return length;
}

/* Splits a comma list of @what ("event", "device"), and trims its items. */
int text_split(struct arena *arena, const char *text, const char *what, struct text_list *list,
	       struct uncadapt_error *error)
{
	const char *next = text;

	*list = (struct text_list){};
	do {
		const char *start = next + strspn(next, SPACE);
		size_t length = item_length(start);
		char **item;

		next = start + length;
		while (length && strchr(SPACE, start[length - 1]))
			length--;
		if (!length)
			return fail(error, UNCADAPT_ERR_INVALID,
				    "the %s list '%.200s' has an empty name", what, text);
		if (length > MAX_ITEM_LENGTH)
			return fail(error, UNCADAPT_ERR_LIMIT,
				    "the %s '%.40s...' is longer than %d characters", what, start,
				    MAX_ITEM_LENGTH);
		if (list->count == MAX_LIST_ITEMS)
			return fail(error, UNCADAPT_ERR_LIMIT, "the %s list has more than %d names",
				    what, MAX_LIST_ITEMS);

		item = ARENA_APPEND(arena, list->items, list->count);
		if (!item)
			return fail_memory(error);
		*item = arena_strndup(arena, start, length);
		if (!*item)
			return fail_memory(error);
	} while (*next++);
	return 0;
}

/* What follows @prefix, in any letter case, or NULL. */
const char *text_after(const char *text, const char *prefix)
{
	const size_t length = strlen(prefix);

	return strncasecmp(text, prefix, length) ? NULL : text + length;
}

static unsigned int digit_value(char c)
{
	if (c >= '0' && c <= '9')
		return c - '0';
	c |= 0x20;
	return c >= 'a' && c <= 'f' ? c - 'a' + 10 : 16;
}

/*
 * Reads digits and moves past them. Base 0 is hex after "0x" and else decimal:
 * strtoull() would also take signs and spaces, and 010 for 8.
 */
bool text_to_number(const char **text, unsigned int base, uint64_t *number)
{
	const char *hex = base ? NULL : text_after(*text, "0x");
	const char *digits = hex ?: *text, *c = digits;

	base = hex ? 16 : base ?: 10;
	for (*number = 0; digit_value(*c) < base; c++)
		if (__builtin_mul_overflow(*number, base, number) ||
		    __builtin_add_overflow(*number, digit_value(*c), number))
			return false;
	if (c == digits)
		return false;
	*text = c;
	return true;
}

/* Reads "3" or "3-7", and moves past it. */
bool text_to_range(const char **text, uint64_t *first, uint64_t *last)
{
	if (!text_to_number(text, 10, first))
		return false;
	*last = *first;
	if (**text != '-')
		return true;
	++*text;
	return text_to_number(text, 10, last) && *first <= *last;
}

bool text_is_pattern(const char *text)
{
	return strpbrk(text, "*?");
}

/* A shell pattern must match the whole name, and any other text a part of it. */
bool text_matches(const char *pattern, const char *name)
{
	return !fnmatch(pattern, name, FNM_CASEFOLD) || strcasestr(name, pattern);
}

/* Levenshtein's. */
static unsigned int edit_distance(const char *typed, const char *name)
{
	const size_t length = strnlen(typed, MAX_ITEM_LENGTH);
	unsigned int row[MAX_ITEM_LENGTH + 1];

	for (size_t i = 0; i <= length; i++)
		row[i] = i;
	for (; *name; name++) {
		unsigned int diagonal = row[0]++;

		for (size_t i = 1; i <= length; i++) {
			const unsigned int replace =
				diagonal + ((typed[i - 1] | 0x20) != (*name | 0x20));

			diagonal = row[i];
			row[i] = min_u64(replace, min_u64(row[i], row[i - 1]) + 1);
		}
	}
	return row[length];
}

void nearest_consider(struct nearest *nearest, const char *name)
{
	/* Someone who types the start of a name means it, however much is missing. */
	const unsigned int distance =
		text_after(name, nearest->typed) ? 1 : edit_distance(nearest->typed, name);

	if (!nearest->name || distance < nearest->distance) {
		nearest->name = name;
		nearest->distance = distance;
	}
}
