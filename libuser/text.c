// SPDX-License-Identifier: BSD-3-Clause
/* Lists, numbers and names as users type them. Nothing here depends on the locale. */
#include <fnmatch.h>
#include <iconv.h>
#include <locale.h>
#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "error.h"
#include "text.h"

#define SPACE " \t\r\n"

/* Adds a copy of at most @length characters. */
int text_list_add(struct arena *arena, struct text_list *list, const char *text, size_t length)
{
	char *copy = arena_strndup(arena, text, length);
	char **item = copy ? ARENA_APPEND(arena, list->items, list->count) : NULL;

	if (!item)
		return -ENOMEM;
	*item = copy;
	return 0;
}

struct text_line text_join(const struct text_list *list)
{
	struct text_line line = { "none" };
	const size_t room = sizeof(line.text) - sizeof(" and 4294967295 more");
	size_t used = 0;
	uint32_t i;

	for (i = 0; i < list->count && used + strlen(", ") + strlen(list->items[i]) < room; i++)
		used += snprintf(line.text + used, room - used, "%s%s", i ? ", " : "",
				 list->items[i]);
	if (i < list->count)
		snprintf(line.text + used, sizeof(line.text) - used, " and %u more",
			 list->count - i);
	return line;
}

/* In any letter case; -1 if it is not there. */
int text_index(const char *const *names, size_t count, const char *name)
{
	for (size_t i = 0; i < count; i++)
		if (!strcasecmp(names[i], name))
			return (int)i;
	return -1;
}

/* The second of the pair that starts with @name, in any letter case; or NULL. */
const char *text_look_up(const char *const (*pairs)[2], size_t count, const char *name)
{
	for (size_t i = 0; i < count; i++)
		if (!strcasecmp(pairs[i][0], name))
			return pairs[i][1];
	return NULL;
}

size_t uncadapt_name_length(const char *list)
{
	bool in_slashes = false, in_brackets = false;
	size_t length = 0;

	/* A program may call its counters what it likes. */
	if (text_after(list + strspn(list, SPACE), "sw:"))
		return strcspn(list, ",");
	for (; list[length] && (in_slashes || in_brackets || list[length] != ','); length++) {
		in_slashes ^= list[length] == '/';
		in_brackets = list[length] == '[' || (in_brackets && list[length] != ']');
	}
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
		size_t length = uncadapt_name_length(start);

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
		if (text_list_add(arena, list, start, length))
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
		if (ckd_mul(number, *number, base) || ckd_add(number, *number, digit_value(*c)))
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

/* Whether all of @text is "HIGH:LOW", in a register of @bits. */
bool text_to_field(const char *text, unsigned int bits, uint8_t *shift, uint8_t *width)
{
	uint64_t high, low;

	if (!text_to_number(&text, 10, &high) || *text++ != ':' ||
	    !text_to_number(&text, 10, &low) || *text || low > high || high >= bits)
		return false;
	*shift = low;
	*width = high - low + 1;
	return true;
}

/* Reads a number such as 6.1e-5, and moves past it. */
bool text_to_double(const char **text, double *number)
{
	/* The program that we are part of may have a decimal comma. */
	const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
	const char *start = *text;
	char *end;

	if (!plain)
		return false;
	*number = strtod_l(start, &end, plain);
	freelocale(plain);
	*text = end;
	return end != start;
}

/* In place. Accepts NULL. */
char *text_to_lower(char *text)
{
	for (char *c = text; c && *c; c++)
		if (*c >= 'A' && *c <= 'Z')
			*c |= 0x20;
	return text;
}

static bool is_control(char c)
{
	return (unsigned char)c < ' ' || c == 0x7f;
}

/* Puts blanks for control characters, in place. */
char *text_to_printable(char *text)
{
	for (char *c = text; *c; c++)
		if (is_control(*c))
			*c = ' ';
	return text;
}

/* Replaces each byte that is no part of a character, since JSON has no place for it. */
char *text_to_utf8(char *text)
{
	char *in = text;
	iconv_t converter;

	while (*in > 0)
		in++;
	if (!*in)
		return text;
	converter = iconv_open("UTF-16", "UTF-8");
	for (size_t left = strlen(in); left;) {
		char scratch[256], *out = scratch;
		size_t room = sizeof(scratch);

		if (iconv(converter, &in, &left, &out, &room) == SIZE_MAX && errno != E2BIG) {
			*in = *in < 0 ? '?' : *in;
			in++;
			left--;
		}
	}
	iconv_close(converter);
	return text;
}

/* FNV-1a. */
uint32_t text_hash(const char *text)
{
	uint32_t hash = 2166136261U;

	for (; *text; text++)
		hash = (hash ^ (unsigned char)*text) * 16777619U;
	return hash;
}

bool text_is_printable(const char *text)
{
	while (!is_control(*text))
		text++;
	return !*text;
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

/* For a name that will not last. */
void nearest_offer(struct nearest *nearest, struct arena *arena, const char *name)
{
	nearest_consider(nearest, name);
	if (nearest->name == name)
		nearest->name = arena_strndup(arena, name, SIZE_MAX) ?: "";
}

/* Whether it is likely to be a slip of the finger. */
bool nearest_is_close(const struct nearest *nearest)
{
	return nearest->name && nearest->distance <= min_u64(2, strlen(nearest->typed) / 4);
}
