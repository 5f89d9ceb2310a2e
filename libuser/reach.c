// SPDX-License-Identifier: BSD-3-Clause
/* The device of a formula whose sources differ in theirs, such that no sum counts one twice. */
#include "compile.h"
#include "error.h"

#define SCOPE_BIT(scope) (1U << (scope))

static bool has_several_nodes(const struct machine *machine)
{
	for (uint32_t i = 1; i < machine->cpu_count; i++)
		if (machine->cpus[i].node != machine->cpus[0].node)
			return true;
	return false;
}

/* @of_machine has a bit for each operand that came from a metric of the whole machine. */
int program_settle_device(struct program *program, const struct machine *machine,
			  uint32_t of_machine, struct uncadapt_error *error)
{
	uint32_t scopes = 0, counter_scopes = 0, varying = 0, narrowest;

	for (uint32_t i = 0; i < program->operand_count; i++) {
		const struct source *source = &program->operands[i];

		if (program->constants >> i & 1 || source->is_clock)
			continue;
		varying |= 1U << i;
		scopes |= SCOPE_BIT(source->scope);
		counter_scopes |= source->is_gauge ? 0 : SCOPE_BIT(source->scope);
	}
	if (of_machine && varying & ~of_machine && has_several_nodes(machine))
		return fail(error, UNCADAPT_ERR_UNAVAILABLE,
			    "its formula mixes the whole machine's energy with one node's sources");
	if (!scopes)
		return 0;
	narrowest = __builtin_ctz(scopes);
	if (program->device == PER_SOURCE && counter_scopes & ~SCOPE_BIT(narrowest))
		program->device = PER_NODE;
	if (program->device == PER_SOURCE || narrowest == UAD_SCOPE_NODE)
		return 0;

	/* A sum over cores is a share only of as many clocks. */
	for (uint32_t i = 0; i < program->operand_count; i++) {
		struct source *source = &program->operands[i];

		if (!source->is_clock)
			continue;
		if (scopes != SCOPE_BIT(narrowest))
			return fail(
				error, UNCADAPT_ERR_INVALID,
				"its formula mixes the TSC, as in a C-state, with sources of several kinds of device");
		source->is_clock = false;
		source->scope = narrowest;
	}
	return 0;
}
