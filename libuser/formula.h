/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_FORMULA_H
#define UNCADAPT_FORMULA_H

#include "uncadapt.h"
#include "util.h"

#define MAX_OPERANDS 32
#define MAX_STEPS    256

enum operation {
	PUSH_NUMBER,
	PUSH_OPERAND,
	PUSH_SECONDS,
	ADD = '+',
	SUBTRACT = '-',
	MULTIPLY = '*',
	DIVIDE = '/',
	POWER = '^',
};

struct step {
	enum operation operation;
	uint32_t operand;
	double number;
};

/* In reverse Polish order. */
struct formula {
	struct step *steps;
	uint32_t count;
};

void formula_append(struct formula *formula, struct step step);
bool formula_is_sound(const struct formula *formula, uint32_t operand_count);
enum uncadapt_kind formula_kind(const struct formula *formula, uint32_t gauges);
struct formula formula_divisor(const struct formula *formula, uint32_t gauges);
double formula_evaluate(const struct formula *formula, const uint64_t *operands, double seconds);

#endif
