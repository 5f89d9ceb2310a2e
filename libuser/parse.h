/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_PARSE_H
#define UNCADAPT_PARSE_H

#include "compile.h"

enum reading_mode {
	EVERY_TICK,
	ONCE, /* a register that is read when the session opens */
	ROTATING, /* an event that takes turns with others on too few counters */
	FLEXIBLE, /* a core's event that does so only if the session has too many; see budget.c */
};

struct compiler {
	struct machine *machine;
	struct program *program;
	struct uncadapt_error *error;
	const char *next;
	const struct expansion *expansion;
	unsigned int depth;
	unsigned int expansions;
	unsigned int machine_depth; /* in how many metrics of the whole machine we are */
	uint32_t of_machine; /* a bit for each operand that one of those has read */
	bool is_check; /* of one formula's syntax and names, whatever the machine has */
	bool is_placed; /* the error says which line of a site file it is about */
};

int parse_formula(struct compiler *compiler, const char *text);

/* In compile.c: what the parser does with each term and operator. */
int emit_step(struct compiler *compiler, struct step step);
int emit_number(struct compiler *compiler, double number);
int emit_source(struct compiler *compiler, const char *text, enum reading_mode mode);
int emit_name(struct compiler *compiler, const char *name);

#endif
