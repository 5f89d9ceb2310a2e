/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_GENL_H
#define UNCADAPT_GENL_H

#include <uncore_adapt_policy.h>

#include "arena.h"
#include "uncadapt.h"

struct attribute {
	uint16_t type;
	uint16_t size;
	const void *data; /* aligned for any type, and followed by a NUL */
	const char *place; /* "file:line", to blame for a refusal; or NULL */
};

struct attributes {
	struct attribute *items;
	uint32_t count;
};

int attributes_add(struct arena *arena, struct attributes *list, struct attribute attribute);
int genl_command(enum uad_command command, const struct attributes *request,
		 struct uncadapt_error *error);
int genl_dump(enum uad_command command, struct arena *arena, struct attributes *reply,
	      struct uncadapt_error *error);

#endif
