/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_ARENA_H
#define UNCADAPT_ARENA_H

#include "util.h"

/* Zeroed memory that is all freed at once. Each call returns NULL when there is none left. */
struct arena {
	struct arena_block *blocks;
};

void *arena_array(struct arena *arena, size_t count, size_t size);
void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size);
char *arena_strndup(struct arena *arena, const char *text, size_t length);
PRINTF_LIKE(2) char *arena_printf(struct arena *arena, const char *format, ...);
void *arena_append(struct arena *arena, void *array_pointer, uint32_t *count, size_t size);
void arena_free(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_array(arena, count, sizeof(type)))

/* Adds an element to an array that only this has grown, and returns it. The array may move. */
#define ARENA_APPEND(arena, array, count) \
	((typeof(array))arena_append(arena, &(array), &(count), sizeof(*(array))))

#endif
