// SPDX-License-Identifier: BSD-3-Clause
/* Device lists such as "node0,cpu2-5,8". */
#include <sched.h>
#include <strings.h>

#include "error.h"
#include "selection.h"
#include "text.h"

#define SET_SIZE CPU_ALLOC_SIZE(MAX_CPUS)

struct number_set {
	cpu_set_t bits[MAX_CPUS / CPU_SETSIZE];
};

struct sets {
	struct number_set nodes;
	struct number_set cpus;
	const char *hint; /* follows the name of a device that is in neither */
};

static void add(struct number_set *set, uint32_t number)
{
	CPU_SET_S(number, SET_SIZE, set->bits);
}

static bool has(const struct number_set *set, uint32_t number)
{
	return CPU_ISSET_S(number, SET_SIZE, set->bits);
}

static bool is_empty(const struct number_set *set)
{
	return !CPU_COUNT_S(SET_SIZE, set->bits);
}

/* A bare number is of the same kind as the item before it. */
static bool parse_range(const char *text, uint32_t *previous, uint64_t *first, uint64_t *last)
{
	uint32_t end;

	if (device_parse(&text, previous))
		*first = UAD_DEVICE_NUMBER_OF(*previous);
	else if (*previous == UAD_DEVICE_SELF || !text_to_number(&text, 10, first))
		return false;

	*last = *first;
	if (*text == '-') {
		text++;
		if (device_parse(&text, &end)) {
			if (UAD_DEVICE_IS_CPU(end) != UAD_DEVICE_IS_CPU(*previous))
				return false;
			*last = UAD_DEVICE_NUMBER_OF(end);
		} else if (!text_to_number(&text, 10, last)) {
			return false;
		}
	}
	return !*text && *first <= *last;
}

/* A range may have holes, but a device that is named, or ends a range, must be there. */
static int add_range(struct number_set *chosen, const struct number_set *online, const char *kind,
		     const char *hint, uint64_t first, uint64_t last, struct uncadapt_error *error)
{
	const uint64_t ends[] = { first, last };

	for (size_t i = 0; i < ARRAY_SIZE(ends); i++)
		if (ends[i] >= MAX_CPUS || !has(online, ends[i]))
			return fail(error, UNCADAPT_ERR_NO_DEVICE, "there is no device %s%llu%s",
				    kind, (unsigned long long)ends[i], hint);
	for (uint32_t number = first; number <= last; number++)
		add(chosen, number);
	return 0;
}

static int parse_list(struct sets *chosen, const struct sets *online, struct arena *arena,
		      const char *text, struct uncadapt_error *error)
{
	uint32_t previous = UAD_DEVICE_SELF;
	struct text_list list;
	int err = text_split(arena, text, "device", &list, error);

	for (uint32_t i = 0; i < list.count && !err; i++) {
		uint64_t first, last;

		if (!strcasecmp(list.items[i], "all"))
			*chosen = *online;
		else if (!parse_range(list.items[i], &previous, &first, &last))
			err = fail(error, UNCADAPT_ERR_INVALID,
				   "'%s' is not a device; write a list such as node0,cpu2-5",
				   list.items[i]);
		else if (UAD_DEVICE_IS_CPU(previous))
			err = add_range(&chosen->cpus, &online->cpus, "cpu", online->hint, first,
					last, error);
		else
			err = add_range(&chosen->nodes, &online->nodes, "node", online->hint, first,
					last, error);
	}
	return err;
}

/* Naming only CPUs means their nodes too, and naming only nodes means their granted CPUs. */
static void complete(struct sets *chosen, const struct machine *machine)
{
	const bool no_nodes = is_empty(&chosen->nodes), no_cpus = is_empty(&chosen->cpus);

	for (const struct uad_cpu *cpu = machine->cpus; cpu < machine->cpus + machine->cpu_count;
	     cpu++) {
		if (no_nodes && has(&chosen->cpus, cpu->cpu))
			add(&chosen->nodes, cpu->node);
		if (no_cpus && has(&chosen->nodes, cpu->node) && cpu->flags & UAD_CPU_GRANTED)
			add(&chosen->cpus, cpu->cpu);
	}
}

/* The nodes that the caller has a grant on, and those of their CPUs that it may run on. */
static int choose_default(struct sets *chosen, const struct machine *machine,
			  struct uncadapt_error *error)
{
	/* One who has no grant at all is told so when it tries. */
	const bool has_grant = machine->info.flags & UAD_MACHINE_GRANTED;
	struct number_set affinity, granted = {};

	if (sched_getaffinity(0, SET_SIZE, affinity.bits))
		return fail_errno(error, "cannot read this thread's affinity");
	for (const struct uad_cpu *cpu = machine->cpus; cpu < machine->cpus + machine->cpu_count;
	     cpu++) {
		if (has_grant && !(cpu->flags & UAD_CPU_GRANTED))
			continue;
		add(&chosen->nodes, cpu->node);
		add(&granted, cpu->cpu);
	}
	CPU_AND_S(SET_SIZE, chosen->cpus.bits, affinity.bits, granted.bits);
	if (is_empty(&chosen->cpus))
		chosen->cpus = granted;
	return 0;
}

int selection_parse(struct selection *selection, struct machine *machine, const char *text,
		    struct uncadapt_error *error)
{
	struct sets online = { .hint = ", or it is offline; see ls /dev/uncadapt" }, chosen = {};
	uint32_t nodes;
	int err;

	for (uint32_t i = 0; i < machine->cpu_count; i++) {
		add(&online.cpus, machine->cpus[i].cpu);
		add(&online.nodes, machine->cpus[i].node);
	}
	err = text ? parse_list(&chosen, &online, &machine->arena, text, error) :
		     choose_default(&chosen, machine, error);
	if (err)
		return err;
	complete(&chosen, machine);
	if (is_empty(&chosen.cpus))
		return machine_check_grant(machine, error) ?:
			       fail(error, UNCADAPT_ERR_POLICY,
				    "the policy grants this user nothing on %s; see 'uncadapt policy show'",
				    text);

	nodes = CPU_COUNT_S(SET_SIZE, online.nodes.bits);
	*selection = (struct selection){
		.nodes = ARENA_NEW(&machine->arena, uint32_t, nodes),
		.cpus = ARENA_NEW(&machine->arena, uint32_t, machine->cpu_count),
	};
	if (!selection->nodes || !selection->cpus)
		return fail_memory(error);
	for (uint32_t i = 0; i < machine->cpu_count; i++)
		if (has(&chosen.cpus, machine->cpus[i].cpu))
			selection->cpus[selection->cpu_count++] =
				UAD_DEVICE_CPU(machine->cpus[i].cpu);
	for (uint32_t node = 0; nodes; node++) {
		if (!has(&online.nodes, node))
			continue;
		nodes--;
		if (has(&chosen.nodes, node))
			selection->nodes[selection->node_count++] = UAD_DEVICE_NODE(node);
	}
	return 0;
}

int selection_of_series(struct layout *layout, const char *text, bool *is_chosen,
			struct uncadapt_error *error)
{
	struct sets recorded = { .hint = " in the recording" }, chosen = {};
	bool no_cpus, no_nodes;
	int err;

	for (uint32_t i = 0; i < layout->series_count; i++) {
		const struct uncadapt_series *series = &layout->series[i].public;

		add(&recorded.nodes, series->node);
		add(series->is_node ? &recorded.nodes : &recorded.cpus, series->number);
	}
	err = parse_list(&chosen, &recorded, &layout->arena, text, error);
	no_cpus = is_empty(&chosen.cpus);
	no_nodes = is_empty(&chosen.nodes);
	for (uint32_t i = 0; i < layout->series_count; i++) {
		const struct uncadapt_series *series = &layout->series[i].public;

		if (series->is_node)
			continue;
		is_chosen[i] = no_cpus ? has(&chosen.nodes, series->node) :
					 has(&chosen.cpus, series->number);
		if (no_nodes && is_chosen[i])
			add(&chosen.nodes, series->node);
	}
	for (uint32_t i = 0; i < layout->series_count; i++)
		if (layout->series[i].public.is_node)
			is_chosen[i] = has(&chosen.nodes, layout->series[i].public.number);
	return err;
}
