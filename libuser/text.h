/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_TEXT_H
#define UNCADAPT_TEXT_H

#include "arena.h"
#include "uncadapt.h"

#define MAX_LIST_ITEMS	4096
#define MAX_ITEM_LENGTH 512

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

int text_split(struct arena *arena, const char *text, const char *what, struct text_list *list,
	       struct uncadapt_error *error);
const char *text_after(const char *text, const char *prefix);
bool text_to_number(const char **text, unsigned int base, uint64_t *number);
bool text_to_range(const char **text, uint64_t *first, uint64_t *last);
bool text_is_pattern(const char *text);
bool text_matches(const char *pattern, const char *name);
void nearest_consider(struct nearest *nearest, const char *name);

#endif
