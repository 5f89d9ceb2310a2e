/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_WRITE_H
#define UNCADAPT_WRITE_H

#include "setting.h"

/* One NAME=VALUE, and its part of the batch. */
struct assignment {
	const char *text; /* as it was typed */
	const char *name;
	const char *value;
	const char *devices; /* after the name's @, or NULL */
	struct control control;
	struct control_state *states; /* one for each access; NULL if nothing had to be read */
	struct uad_access *accesses; /* by rising device */
	uint32_t count;
};

/* In write_refusal.c. */
int write_explain(struct machine *machine, const struct control *control,
		  const struct uad_access *access, struct uncadapt_error *error);

#endif
