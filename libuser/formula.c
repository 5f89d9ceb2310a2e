// SPDX-License-Identifier: BSD-3-Clause
#include <math.h>

#include "formula.h"

static bool is_push(const struct step *step)
{
	return step->operation <= PUSH_SECONDS;
}

static double apply(enum operation operation, double left, double right)
{
	switch (operation) {
	case ADD:
		return left + right;
	case SUBTRACT:
		return left - right;
	case MULTIPLY:
		return left * right;
	case DIVIDE:
		/* Not infinity, which a later division would turn into a valid 0. */
		return right ? left / right : NAN;
	default:
		return pow(left, right);
	}
}

/* Works out what it can now. The caller sees to it that there is room. */
void formula_append(struct formula *formula, struct step step)
{
	struct step *end = formula->steps + formula->count;

	if (!is_push(&step) && end[-1].operation == PUSH_NUMBER &&
	    end[-2].operation == PUSH_NUMBER) {
		end[-2].number = apply(step.operation, end[-2].number, end[-1].number);
		formula->count--;
	} else {
		*end = step;
		formula->count++;
	}
}

/* For a formula from a file. The other functions here assume this. */
bool formula_is_sound(const struct formula *formula, uint32_t operand_count)
{
	int depth = 0;

	for (const struct step *step = formula->steps; step < formula->steps + formula->count;
	     step++) {
		depth += is_push(step) ? 1 : -1;
		if (depth < 1 ||
		    (step->operation == PUSH_OPERAND && step->operand >= operand_count))
			return false;
	}
	return depth == 1 && formula->count <= MAX_STEPS;
}

/* The powers of counts and of seconds in a value's unit. */
struct dimension {
	int counts;
	int seconds;
};

static struct dimension combine(enum operation operation, struct dimension left,
				struct dimension right)
{
	const int sign = operation == DIVIDE ? -1 : 1;

	if (operation == MULTIPLY || operation == DIVIDE)
		return (struct dimension){ left.counts + sign * right.counts,
					   left.seconds + sign * right.seconds };
	if (operation == POWER)
		return (struct dimension){};
	/* A sum of unlike things adds up neither over time nor over devices. */
	if (left.counts + left.seconds != right.counts + right.seconds)
		return (struct dimension){};
	/* But each device has its own offset: "power + 20" is a power. */
	return left.counts > right.counts ? left : right;
}

/* @gauges has a bit for each operand that is not a counter. */
enum uncadapt_kind formula_kind(const struct formula *formula, uint32_t gauges)
{
	struct dimension stack[MAX_STEPS] = {};
	bool has_counter = false;
	uint32_t depth = 0;

	for (const struct step *step = formula->steps; step < formula->steps + formula->count;
	     step++) {
		if (is_push(step)) {
			const bool counts =
				step->operation == PUSH_OPERAND && !(gauges >> step->operand & 1);

			has_counter |= counts;
			stack[depth++] =
				(struct dimension){ counts, step->operation == PUSH_SECONDS };
		} else if (depth >= 2) {
			depth--;
			stack[depth - 1] = combine(step->operation, stack[depth - 1], stack[depth]);
		}
	}
	if (!has_counter)
		return UNCADAPT_LEVEL;
	if (stack[0].counts == 1 && stack[0].seconds == 0)
		return UNCADAPT_AMOUNT;
	return stack[0].counts == 1 && stack[0].seconds == -1 ? UNCADAPT_RATE : UNCADAPT_RATIO;
}

/* The first divisor that has a counter in it. Without one, it has no steps. */
struct formula formula_divisor(const struct formula *formula, uint32_t gauges)
{
	uint32_t starts[MAX_STEPS] = {}, depth = 0, past_counter = 0;

	for (uint32_t i = 0; i < formula->count; i++) {
		const struct step *step = &formula->steps[i];

		if (step->operation == PUSH_OPERAND && !(gauges >> step->operand & 1))
			past_counter = i + 1;
		if (is_push(step))
			starts[depth++] = i;
		else if (depth && starts[--depth] < past_counter && step->operation == DIVIDE)
			return (struct formula){ formula->steps + starts[depth],
						 i - starts[depth] };
	}
	return (struct formula){};
}

/* Not finite if it has no value. */
double formula_evaluate(const struct formula *formula, const uint64_t *operands, double seconds)
{
	double stack[MAX_STEPS], top = NAN;
	uint32_t depth = 0;

	for (const struct step *step = formula->steps; step < formula->steps + formula->count;
	     step++) {
		if (is_push(step)) {
			stack[depth++] = top;
			top = step->operation == PUSH_OPERAND ? (double)operands[step->operand] :
			      step->operation == PUSH_NUMBER  ? step->number :
								seconds;
		} else if (depth) {
			top = apply(step->operation, stack[--depth], top);
		}
	}
	return top;
}
