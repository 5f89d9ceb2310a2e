// SPDX-License-Identifier: BSD-3-Clause
/* From an event's formula to a series on each of its devices, and the channels they need. */
#include <string.h>

#include "error.h"
#include "plan.h"
#include "sysfs.h"

static bool is_same(const struct uad_channel *a, const struct uad_channel *b)
{
	return !memcmp(a, b, sizeof(*a));
}

static uint32_t add_channel(struct plan *plan, uint32_t device, const struct uad_channel *wanted)
{
	struct planned_channel *added;
	uint32_t last = NO_INDEX;

	for (uint32_t i = plan->first_channels[device]; i != NO_INDEX; i = plan->channels[i].next) {
		if (is_same(&plan->channels[i].channel, wanted))
			return i;
		last = i;
	}
	added = ARENA_APPEND(&plan->machine->arena, plan->channels, plan->channel_count);
	if (!added)
		return NO_INDEX;
	*added = (struct planned_channel){ *wanted, device, NO_INDEX, NO_INDEX };
	*(last == NO_INDEX ? &plan->first_channels[device] : &plan->channels[last].next) =
		plan->channel_count - 1;
	return plan->channel_count - 1;
}

static int read_register(const struct machine *machine, uint32_t device,
			 const struct uad_channel *channel, uint64_t *value,
			 struct uncadapt_error *error)
{
	/* The policy may allow the field alone. */
	const uint64_t field =
		channel->width ? UINT64_MAX >> (64 - channel->width) << channel->shift : 0;
	struct uad_access access = { .address = channel->address, .mask = field, .device = device };
	struct uad_channel failed = *channel;
	const int err = machine_read(machine, &access, 1, error);

	if (err)
		return err;
	failed.error = access.error;
	if (failed.error)
		return machine_explain(&failed, error);
	*value = access.value >> channel->shift;
	return 0;
}

/* Firmware and hypervisors answer 0 for what they do not implement. */
static int read_nonzero(const struct machine *machine, uint32_t device,
			const struct uad_channel *channel, uint64_t mask, uint64_t *value,
			struct uncadapt_error *error)
{
	const int err = read_register(machine, device, channel, value, error);

	if (err || *value & mask)
		return err;
	return fail(error, UNCADAPT_ERR_UNAVAILABLE, "register 0x%llx is stuck at 0: %s",
		    channel->address,
		    machine->info.flags & UAD_MACHINE_VIRTUAL ?
			    "this virtual machine does not pass it on" :
			    "this part or its firmware does not measure it");
}

/* On real hardware other counters may well be 0, such as a C-state that is never entered. */
static int check_counts(const struct machine *machine, uint32_t device, const struct source *source,
			struct uncadapt_error *error)
{
	uint64_t value;

	if (source->is_gauge || source->channels[0].source != UAD_SOURCE_REGISTER ||
	    !(source->is_energy || machine->info.flags & UAD_MACHINE_VIRTUAL))
		return 0;
	return read_nonzero(machine, device, source->channels,
			    source->is_energy ? UINT32_MAX : UINT64_MAX, &value, error);
}

static int add_terms_on(struct plan *plan, struct planned_series *series, uint32_t device,
			const struct source *source, uint32_t operand, struct uncadapt_error *error)
{
	const int err = check_counts(plan->machine, device, source, error);

	for (uint32_t i = 0; i < source->channel_count && !err; i++) {
		const uint32_t channel = add_channel(plan, device, &source->channels[i]);
		struct planned_term *term =
			ARENA_APPEND(&plan->machine->arena, series->terms, series->term_count);

		if (channel == NO_INDEX || !term)
			return fail_memory(error);
		*term = (struct planned_term){ channel, operand };
	}
	return err;
}

/* Whether @cpu stands for one of the counters that a node's value is the sum of. */
static bool is_reader(const struct source *source, const struct uad_cpu *cpu)
{
	if (source->readers)
		return sysfs_lists_cpu(source->readers, cpu->cpu);
	/* With no list, the kernel sends the cores of a cache to one CPU, which counts once. */
	return source->scope == UAD_SCOPE_THREAD || cpu->cpu == cpu->core;
}

static int add_terms(struct plan *plan, struct planned_series *series, const struct source *source,
		     uint32_t operand, struct uncadapt_error *error)
{
	const struct machine *machine = plan->machine;
	uint32_t node = UAD_DEVICE_NUMBER_OF(series->device);
	int err = 0;

	if (UAD_DEVICE_IS_CPU(series->device)) {
		/* Any CPU can read its package's registers, but only one its boxes. */
		if (source->scope != UAD_SCOPE_NODE ||
		    source->channels[0].source != UAD_SOURCE_EVENT)
			return add_terms_on(plan, series, series->device, source, operand, error);
		node = machine_cpu(machine, UAD_DEVICE_NUMBER_OF(series->device))->node;
	}
	if (source->is_clock || (source->scope == UAD_SCOPE_NODE && !source->is_per_cache))
		return add_terms_on(plan, series, UAD_DEVICE_NODE(node), source, operand, error);

	for (const struct uad_cpu *cpu = machine->cpus;
	     cpu < machine->cpus + machine->cpu_count && !err; cpu++)
		if (cpu->node == node && is_reader(source, cpu))
			err = add_terms_on(plan, series, UAD_DEVICE_CPU(cpu->cpu), source, operand,
					   error);
	return err;
}

static int bind_series(struct plan *plan, const struct program *program,
		       struct planned_series *series, struct uncadapt_error *error)
{
	uint64_t constants[MAX_OPERANDS] = {};
	int err = 0;

	for (uint32_t i = 0; i < program->operand_count && !err; i++)
		if (program->constants >> i & 1)
			err = read_nonzero(plan->machine, series->device,
					   program->operands[i].channels, UINT64_MAX, &constants[i],
					   error);
	for (uint32_t i = 0; i < program->operand_count && !err; i++)
		if (!(program->constants >> i & 1))
			err = add_terms(plan, series, &program->operands[i], i, error);
	if (err)
		return err;

	series->formula.steps =
		ARENA_NEW(&plan->machine->arena, struct step, program->formula.count);
	if (!series->formula.steps)
		return fail_memory(error);
	for (uint32_t i = 0; i < program->formula.count; i++) {
		struct step step = program->formula.steps[i];

		if (step.operation == PUSH_OPERAND && program->constants >> step.operand & 1)
			step = (struct step){ PUSH_NUMBER,
					      .number = (double)constants[step.operand] };
		formula_append(&series->formula, step);
	}
	return 0;
}

/* That of its narrowest source. The clock counts only where it is all there is. */
static enum uad_scope scope_of(const struct program *program)
{
	enum uad_scope scope = UAD_SCOPE_NODE;
	bool only_clocks = true;

	if (program->device != PER_SOURCE)
		return UAD_SCOPE_NODE;
	for (uint32_t i = 0; i < program->operand_count; i++) {
		if (!program->operands[i].is_clock) {
			scope = min_u64(scope, program->operands[i].scope);
			only_clocks = false;
		}
	}
	return only_clocks ? UAD_SCOPE_THREAD : scope;
}

/* The CPU that PAPI's cpu= ties it to, or NULL. */
static const struct uad_cpu *only_cpu_of(const struct plan *plan, const struct program *program)
{
	for (uint32_t i = 0; i < program->operand_count; i++)
		if (program->operands[i].only_cpu != UAD_NO_CPU)
			return machine_cpu(plan->machine, program->operands[i].only_cpu);
	return NULL;
}

int plan_bind(struct plan *plan, struct planned_event *event, const struct selection *selection,
	      struct uncadapt_error *error)
{
	const struct uad_cpu *only_cpu = only_cpu_of(plan, &event->program);
	const uint32_t *devices = selection->cpus;
	uint32_t only_device;
	int err = 0;

	event->scope = scope_of(&event->program);
	event->series_count = selection->cpu_count;
	if (only_cpu || event->program.device == PER_MACHINE) {
		const struct uad_cpu *cpu = only_cpu ?: plan->machine->cpus;

		only_device = event->scope == UAD_SCOPE_NODE ? UAD_DEVICE_NODE(cpu->node) :
							       UAD_DEVICE_CPU(cpu->cpu);
		devices = &only_device;
		event->series_count = 1;
	} else if (event->scope == UAD_SCOPE_NODE) {
		devices = selection->nodes;
		event->series_count = selection->node_count;
	}
	event->series =
		ARENA_NEW(&plan->machine->arena, struct planned_series, event->series_count);
	if (!event->series)
		return fail_memory(error);

	for (uint32_t i = 0; i < event->series_count && !err; i++) {
		struct planned_series *series = &event->series[i];
		struct uncadapt_error cause;

		series->device = devices[i];
		if (bind_series(plan, &event->program, series, &cause))
			err = plan_keep_problem(plan, &series->problem, &cause, error);
	}
	if (err)
		error_prefix(error, "%s", event->name);
	return err;
}
