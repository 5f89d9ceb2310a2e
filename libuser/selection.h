/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_SELECTION_H
#define UNCADAPT_SELECTION_H

#include "layout.h"
#include "machine.h"

/* The devices that a user chose, each once and rising. */
struct selection {
	uint32_t *nodes;
	uint32_t *cpus;
	uint32_t node_count;
	uint32_t cpu_count;
};

int selection_parse(struct selection *selection, struct machine *machine, const char *text,
		    struct uncadapt_error *error);
/* The same list for a recording: sets @is_chosen for each series. */
int selection_of_series(struct layout *layout, const char *text, bool *is_chosen,
			struct uncadapt_error *error);

#endif
