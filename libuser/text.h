/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_TEXT_H
#define UNCADAPT_TEXT_H

#include "arena.h"
#include "uncadapt.h"

#define MAX_LIST_ITEMS	4096
#define MAX_ITEM_LENGTH 512

#define DIGITS "0123456789"

struct text_list {
	char **items;
	uint32_t count;
};

/* The known name that is closest to one that is not. Starts as { .typed = name }. */
struct nearest {
	const char *typed;
	const char *name;
	unsigned int distance;
};

/* As many names as a message has room for. */
struct text_line {
	char text[640];
};

int text_list_add(struct arena *arena, struct text_list *list, const char *text, size_t length);
struct text_line text_join(const struct text_list *list);
int text_index(const char *const *names, size_t count, const char *name);
const char *text_look_up(const char *const (*pairs)[2], size_t count, const char *name);
int text_split(struct arena *arena, const char *text, const char *what, struct text_list *list,
	       struct uncadapt_error *error);
const char *text_after(const char *text, const char *prefix);
bool text_to_number(const char **text, unsigned int base, uint64_t *number);
bool text_to_range(const char **text, uint64_t *first, uint64_t *last);
bool text_to_field(const char *text, unsigned int bits, uint8_t *shift, uint8_t *width);
bool text_to_double(const char **text, double *number);
char *text_to_lower(char *text);
char *text_to_printable(char *text);
char *text_to_utf8(char *text);
uint32_t text_hash(const char *text);
bool text_is_printable(const char *text);
bool text_is_pattern(const char *text);
bool text_matches(const char *pattern, const char *name);
void nearest_consider(struct nearest *nearest, const char *name);
void nearest_offer(struct nearest *nearest, struct arena *arena, const char *name);
bool nearest_is_close(const struct nearest *nearest);

#define TEXT_INDEX(names, name)	  text_index(names, ARRAY_SIZE(names), name)
#define TEXT_LOOK_UP(pairs, name) text_look_up(pairs, ARRAY_SIZE(pairs), name)

#endif
