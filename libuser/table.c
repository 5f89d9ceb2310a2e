// SPDX-License-Identifier: BSD-3-Clause
#include <stdlib.h>

#include "error.h"
#include "table.h"

struct uncadapt_table *table_make(table_filler *fill, const char *argument, const char *devices,
				  struct uncadapt_error *error)
{
	struct uncadapt_table *table = calloc(1, sizeof(*table));

	if (!table) {
		fail_memory(error);
		return NULL;
	}
	if (machine_open(&table->machine, error) ||
	    selection_parse(&table->selection, &table->machine, devices, error) ||
	    fill(table, argument, error)) {
		uncadapt_table_free(table);
		return NULL;
	}
	return table;
}

/* Copies the entry's texts. */
int table_add(struct uncadapt_table *table, const struct uncadapt_entry *entry,
	      struct uncadapt_error *error)
{
	struct arena *arena = &table->machine.arena;
	struct uncadapt_entry copy = *entry, *added;
	const char **texts[] = { &copy.name,	    &copy.unit,	   &copy.device,
				 &copy.description, &copy.problem, &copy.setting };

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		if (!*texts[i])
			continue;
		*texts[i] = arena_strndup(arena, *texts[i], SIZE_MAX);
		if (!*texts[i])
			return fail_memory(error);
	}
	added = ARENA_APPEND(arena, table->entries, table->count);
	if (!added)
		return fail_memory(error);
	*added = copy;
	return 0;
}

const struct uncadapt_entry *uncadapt_table_entry(const struct uncadapt_table *table,
						  uint32_t index)
{
	return index < table->count ? &table->entries[index] : NULL;
}

void uncadapt_table_free(struct uncadapt_table *table)
{
	if (table)
		machine_close(&table->machine);
	free(table);
}
