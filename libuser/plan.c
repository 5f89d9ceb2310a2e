// SPDX-License-Identifier: BSD-3-Clause
/* From a list of names to the events of a session. */
#include <string.h>

#include "error.h"
#include "plan.h"
#include "range.h"

#define DEFAULT_EVENTS "the default events"

/*
 * What this machine or user lacks is held against an event or series, and judged once
 * all are known. Any other failure ends the plan.
 */
int plan_keep_problem(struct plan *plan, const struct uncadapt_error **problem,
		      const struct uncadapt_error *cause, struct uncadapt_error *error)
{
	if (cause->code != UNCADAPT_ERR_UNAVAILABLE && cause->code != UNCADAPT_ERR_BUSY &&
	    cause->code != UNCADAPT_ERR_POLICY)
		return fail_with(error, cause);
	*problem = arena_copy(&plan->machine->arena, cause, 1, sizeof(*cause));
	return *problem ? 0 : fail_memory(error);
}

static int add_event(struct plan *plan, struct planned_event named, struct uncadapt_error *error)
{
	const char *const name = named.name;
	struct planned_event *event;
	struct uncadapt_error cause;

	if (plan->event_count == MAX_LIST_ITEMS)
		return fail(error, UNCADAPT_ERR_LIMIT,
			    "the event list stands for more than %d events", MAX_LIST_ITEMS);
	event = ARENA_APPEND(&plan->machine->arena, plan->events, plan->event_count);
	if (!event)
		return fail_memory(error);
	*event = named;
	if (!compile_event(&event->program, plan->machine, name, &cause))
		return 0;
	if (cause.code != UNCADAPT_ERR_UNKNOWN_NAME && cause.code != UNCADAPT_ERR_UNAVAILABLE &&
	    cause.code != UNCADAPT_ERR_POLICY)
		error_prefix(&cause, "%s", name);
	return plan_keep_problem(plan, &event->problem, &cause, error);
}

/* NULL stands for the default events. */
static int add_matching(struct plan *plan, const char *pattern, struct uncadapt_error *error)
{
	const struct metric *metrics = plan->machine->catalog.metrics;
	const uint32_t before = plan->event_count;
	int err = 0;

	for (uint32_t i = 0; i < plan->machine->catalog.metric_count && !err; i++)
		if (pattern ? text_matches(pattern, metrics[i].name) : metrics[i].is_default)
			err = add_event(plan,
					(struct planned_event){ metrics[i].name,
								pattern ?: DEFAULT_EVENTS },
					error);
	if (!err && plan->event_count == before)
		return fail(error, UNCADAPT_ERR_UNKNOWN_NAME,
			    "no event matches '%s'; 'uncadapt list' shows them all", pattern);
	return err;
}

static int add_expanded(struct plan *plan, const char *text, struct uncadapt_error *error)
{
	struct arena *arena = &plan->machine->arena;
	const bool has_boxes = memchr(text, '[', range_box_length(text));
	struct text_list names;
	int err = range_expand(arena, text, &names, error);

	for (uint32_t i = 0; i < names.count && !err; i++) {
		const char *name = names.items[i];
		const struct planned_event event = {
			.name = name,
			.range = has_boxes ? text : NULL,
			.box = arena_strndup(arena, name, range_box_length(name)),
		};

		err = event.box ? add_event(plan, event, error) : fail_memory(error);
	}
	return err;
}

static int add_list(struct plan *plan, const char *events, struct uncadapt_error *error)
{
	struct text_list list;
	int err = text_split(&plan->machine->arena, events, "event", &list, error);

	for (uint32_t i = 0; i < list.count && !err; i++) {
		const char *name = list.items[i];

		if (text_after(name, "sw:"))
			err = fail(
				error, UNCADAPT_ERR_INVALID,
				"'%s' is a software counter, which belongs to a command; use 'uncadapt stat' or 'record' with one, or uncadapt_follow()",
				name);
		else if (text_is_pattern(name) && !source_is_meant(name))
			err = add_matching(plan, name, error);
		else
			err = add_expanded(plan, name, error);
	}
	return err;
}

int plan_events(struct plan *plan, struct machine *machine, const char *events,
		const struct selection *selection, struct uncadapt_error *error)
{
	uint32_t devices = 0;
	int err;

	for (uint32_t i = 0; i < machine->cpu_count; i++)
		devices = max_u64(
			devices,
			UAD_DEVICE_NODE(max_u64(machine->cpus[i].cpu, machine->cpus[i].node)) + 1);
	*plan = (struct plan){
		.machine = machine,
		.first_channels = ARENA_NEW(&machine->arena, uint32_t, devices),
	};
	if (!plan->first_channels)
		return fail_memory(error);
	memset(plan->first_channels, 0xff, devices * sizeof(*plan->first_channels));

	err = events ? add_list(plan, events, error) : add_matching(plan, NULL, error);
	if (!err)
		err = machine_check_grant(machine, error);
	plan_budget(plan);
	for (uint32_t i = 0; i < plan->event_count && !err; i++)
		if (!plan->events[i].problem)
			err = plan_bind(plan, &plan->events[i], selection, error);
	return err;
}
