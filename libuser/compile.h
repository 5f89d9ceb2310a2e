/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_COMPILE_H
#define UNCADAPT_COMPILE_H

#include "catalog.h"
#include "formula.h"
#include "source.h"

/* An event's formula on this machine, not yet tied to a device. */
struct program {
	const char *unit;
	enum metric_device device;
	bool is_mean; /* a rate that does not add up over devices */
	struct formula formula;
	struct source *operands;
	uint32_t operand_count;
	uint32_t constants; /* a bit for each operand that is read once, at the start */
};

int compile_event(struct program *program, struct machine *machine, const char *name,
		  struct uncadapt_error *error);
int compile_check(struct machine *machine, const char *formula, struct uncadapt_error *error);

#endif
