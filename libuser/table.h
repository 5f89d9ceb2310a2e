/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_TABLE_H
#define UNCADAPT_TABLE_H

#include "selection.h"

struct uncadapt_table {
	struct machine machine; /* whose arena holds the entries */
	struct selection selection;
	struct uncadapt_entry *entries;
	uint32_t count;
};

typedef int table_filler(struct uncadapt_table *table, const char *argument,
			 struct uncadapt_error *error);

struct uncadapt_table *table_make(table_filler *fill, const char *argument, const char *devices,
				  struct uncadapt_error *error);
int table_add(struct uncadapt_table *table, const struct uncadapt_entry *entry,
	      struct uncadapt_error *error);

#endif
