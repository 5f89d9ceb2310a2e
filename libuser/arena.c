// SPDX-License-Identifier: BSD-3-Clause
#include <stdckdint.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

#define BLOCK_SIZE 16384

struct arena_block {
	struct arena_block *next;
	size_t used;
	size_t size;
	char data[] __attribute__((aligned(alignof(max_align_t))));
};

void *arena_array(struct arena *arena, size_t count, size_t size)
{
	struct arena_block *block = arena->blocks;
	size_t bytes;

	if (ckd_mul(&bytes, count, size) || bytes > SIZE_MAX / 2)
		return NULL;
	bytes = (bytes + alignof(max_align_t) - 1) & -alignof(max_align_t);

	if (!block || block->size - block->used < bytes) {
		const size_t room = max_u64(bytes, BLOCK_SIZE);

		block = malloc(sizeof(*block) + room);
		if (!block)
			return NULL;
		*block = (struct arena_block){ .next = arena->blocks, .size = room };
		arena->blocks = block;
	}
	block->used += bytes;
	return memset(block->data + block->used - bytes, 0, bytes);
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
	void *copy = arena_array(arena, count, size);

	return copy && count ? memcpy(copy, items, count * size) : copy;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
	char *copy;

	length = strnlen(text, length);
	copy = arena_array(arena, length + 1, 1);
	return copy ? memcpy(copy, text, length) : NULL;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list arguments;
	char *text, *copy;
	int length;

	va_start(arguments, format);
	length = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (length < 0)
		return NULL;
	copy = arena_strndup(arena, text, length);
	free(text);
	return copy;
}

/* An array's capacity is its count rounded up to a power of two. */
void *arena_append(struct arena *arena, void *array_pointer, uint32_t *count, size_t size)
{
	char *array;

	memcpy(&array, array_pointer, sizeof(array));
	if (!(*count & (*count - 1))) {
		char *larger = arena_array(arena, *count ? 2 * (size_t)*count : 1, size);

		if (!larger)
			return NULL;
		if (*count)
			memcpy(larger, array, *count * size);
		array = larger;
		memcpy(array_pointer, &array, sizeof(array));
	}
	return memset(array + (*count)++ * size, 0, size);
}

void arena_free(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
		free(block);
	}
}
