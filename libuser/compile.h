/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_COMPILE_H
#define UNCADAPT_COMPILE_H

#include "catalog.h"
#include "formula.h"
#include "source.h"

/* An event's formula on this machine, not yet tied to a device. */
struct program {
	const char *label; /* NULL, or what the user wants it called */
	const char *unit;
	enum metric_device device;
	bool is_mean; /* a rate that does not add up over devices */
	struct formula formula;
	struct source *operands;
	uint32_t operand_count;
	uint32_t constants; /* a bit for each operand that is read once, at the start */
	uint32_t flexible; /* a bit for each that takes turns if a core has too few counters */
};

int compile_event(struct program *program, struct machine *machine, const char *name,
		  struct uncadapt_error *error);
int compile_check(struct machine *machine, const char *formula, struct uncadapt_error *error);
void program_rotate(const struct program *program, uint32_t operand);

/* In reach.c. */
int program_settle_device(struct program *program, const struct machine *machine,
			  uint32_t of_machine, struct uncadapt_error *error);

#endif
