// SPDX-License-Identifier: BSD-3-Clause
/*
 * Whether a session's flex{} events fit on a core's counters. If not, they all
 * take turns. This goes by numbers and not by trial, so that sessions with the
 * same events decide alike, and share them.
 */
#include "plan.h"

#define MAX_COUNTERS 32

struct config_set {
	uint64_t configs[MAX_COUNTERS + 1];
	uint32_t count;
};

static void add_config(struct config_set *set, uint64_t config)
{
	for (uint32_t i = 0; i < set->count; i++)
		if (set->configs[i] == config)
			return;
	if (set->count < ARRAY_SIZE(set->configs))
		set->configs[set->count++] = config;
}

void plan_budget(struct plan *plan)
{
	const struct planned_event *const end = plan->events + plan->event_count;
	struct config_set wanted = {};

	for (const struct planned_event *event = plan->events; event != end; event++)
		for (uint32_t i = 0; i < event->program.operand_count && !event->problem; i++)
			if (event->program.flexible >> i & 1)
				add_config(&wanted, event->program.operands[i].channels->config[0]);
	if (!wanted.count ||
	    wanted.count <= min_u64(chip_core_budget(plan->machine->chip), MAX_COUNTERS))
		return;

	for (const struct planned_event *event = plan->events; event != end; event++)
		for (uint32_t i = 0; i < event->program.operand_count && !event->problem; i++)
			if (event->program.flexible >> i & 1)
				program_rotate(&event->program, i);
}
