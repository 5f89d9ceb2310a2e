// SPDX-License-Identifier: BSD-3-Clause
/* From a plan whose channels have been tried to the layout of what can really be measured. */
#include <string.h>

#include "direct.h"
#include "error.h"
#include "holders.h"
#include "plan.h"
#include "sysfs.h"

/* A sum over a kind of box leaves out those that are not there. */
static bool is_absent(const struct source *source, const struct uad_channel *channel)
{
	return source->skips_absent && (channel->error == -ENOENT || channel->error == -EIO);
}

/* The kernel has one answer for a bad event and for the other half of a hybrid part. */
static int explain(const struct plan *plan, const struct planned_channel *planned,
		   struct uncadapt_error *error)
{
	const char *pmu = planned->channel.pmu;
	struct sysfs_text cpus;

	if (direct_has_pmu(plan->machine, pmu))
		return direct_explain(&planned->channel, planned->device, error);
	if (planned->channel.error != -ENOENT || !text_after(pmu, "cpu_"))
		return machine_explain(&planned->channel, error);
	if (!sysfs_read(&cpus, plan->machine, pmu, "cpus"))
		return fail(error, UNCADAPT_ERR_UNAVAILABLE,
			    "%s is another kind of core than %s counts on",
			    device_name(planned->device).text, pmu);
	if (sysfs_lists_cpu(cpus.text, UAD_DEVICE_NUMBER_OF(planned->device)))
		return machine_explain(&planned->channel, error);
	return fail(error, UNCADAPT_ERR_UNAVAILABLE,
		    "%s is another kind of core: %s counts only on cpu%s",
		    device_name(planned->device).text, pmu, cpus.text);
}

static int explain_refusal(const struct plan *plan, const struct planned_channel *planned,
			   struct uncadapt_error *error)
{
	const int err = explain(plan, planned, error);

	if (planned->channel.error == -EBUSY)
		holders_append(plan->machine, planned->device, planned->channel.pmu, error);
	return err;
}

static int judge_series(const struct plan *plan, const struct program *program,
			const struct planned_series *series, struct uncadapt_error *error)
{
	const struct planned_channel *absent[MAX_OPERANDS] = {};
	uint32_t present = 0;

	for (const struct planned_term *term = series->terms;
	     term < series->terms + series->term_count; term++) {
		const struct planned_channel *planned = &plan->channels[term->channel];

		if (!planned->channel.error)
			present |= 1U << term->operand;
		else if (is_absent(&program->operands[term->operand], &planned->channel))
			absent[term->operand] = planned;
		else
			return explain_refusal(plan, planned, error);
	}
	for (uint32_t i = 0; i < program->operand_count; i++)
		if (absent[i] && !(present >> i & 1))
			return explain(plan, absent[i], error);
	return 0;
}

/* An event stands if some device can measure it, and none is busy or forbidden. */
static int judge_event(struct plan *plan, struct planned_event *event, struct uncadapt_error *error)
{
	uint32_t problems = 0;

	for (uint32_t i = 0; i < event->series_count; i++) {
		struct planned_series *series = &event->series[i];
		struct uncadapt_error cause;

		if (!series->problem && judge_series(plan, &event->program, series, &cause)) {
			const int err = plan_keep_problem(plan, &series->problem, &cause, error);

			if (err) {
				error_prefix(error, "%s", event->name);
				return err;
			}
		}
		if (series->problem && (++problems == event->series_count ||
					series->problem->code != UNCADAPT_ERR_UNAVAILABLE))
			event->problem = event->problem ?: series->problem;
	}
	return 0;
}

/* Whether the kernel has sent an earlier term of the same sum to the same counter. */
static bool is_repeat(const struct plan *plan, const struct planned_series *series,
		      const struct planned_term *term)
{
	const struct planned_channel *own = &plan->channels[term->channel];

	for (const struct planned_term *earlier = series->terms; earlier < term; earlier++) {
		const struct planned_channel *other = &plan->channels[earlier->channel];

		if (earlier->operand == term->operand && other->device == own->device &&
		    !memcmp(&other->channel, &own->channel, sizeof(own->channel)))
			return true;
	}
	return false;
}

static int copy_terms(const struct plan *plan, const struct planned_series *planned,
		      struct layout *layout, struct series *series)
{
	series->terms = ARENA_NEW(&layout->arena, struct term, planned->term_count);
	series->formula.count = planned->formula.count;
	series->formula.steps = arena_copy(&layout->arena, planned->formula.steps,
					   planned->formula.count, sizeof(struct step));
	if (!series->terms || !series->formula.steps)
		return -ENOMEM;

	for (const struct planned_term *term = planned->terms;
	     term < planned->terms + planned->term_count; term++) {
		const struct planned_channel *from = &plan->channels[term->channel];

		if (is_repeat(plan, planned, term))
			continue;
		if (!from->channel.error)
			series->terms[series->term_count++] =
				(struct term){ from->stream, from->column, term->operand,
					       from->channel.source };
		else if (from->channel.error == -EIO)
			layout_notice(layout, "%s of %s reads as all ones, and is left out of sums",
				      from->channel.pmu, series->public.device);
	}
	return 0;
}

static int add_all_series(const struct plan *plan, const struct planned_event *event,
			  struct layout *layout)
{
	uint64_t cores[MAX_CPUS / 64] = {};

	for (const struct planned_series *planned = event->series;
	     planned < event->series + event->series_count; planned++) {
		const uint32_t number = UAD_DEVICE_NUMBER_OF(planned->device);
		const struct uad_cpu *cpu = UAD_DEVICE_IS_CPU(planned->device) ?
						    machine_cpu(plan->machine, number) :
						    NULL;
		struct series *series =
			layout_add_series(layout, planned->device, cpu ? cpu->node : number);

		if (!series)
			return -ENOMEM;
		if (cpu && event->scope == UAD_SCOPE_CORE) {
			series->has_core = true;
			series->core = cpu->core;
			series_mark_duplicate(series, cores);
		}
		if (!planned->problem && copy_terms(plan, planned, layout, series))
			return -ENOMEM;
	}
	return 0;
}

static void note_missing_devices(const struct planned_event *event, struct layout *layout)
{
	const struct planned_series *first = NULL;
	uint32_t others = 0;

	for (uint32_t i = 0; i < event->series_count; i++) {
		if (event->series[i].problem && first)
			others++;
		else if (event->series[i].problem)
			first = &event->series[i];
	}
	if (others)
		layout_notice(layout, "%s is unavailable on %s and %u more: %s", event->name,
			      device_name(first->device).text, others, first->problem->message);
	else if (first)
		layout_notice(layout, "%s is unavailable on %s: %s", event->name,
			      device_name(first->device).text, first->problem->message);
}

static int add_event(const struct plan *plan, const struct planned_event *planned,
		     struct layout *layout)
{
	const struct program *program = &planned->program;
	struct arena *arena = &layout->arena;
	struct event *event = ARENA_APPEND(arena, layout->events, layout->event_count);

	if (!event)
		return -ENOMEM;
	event->public.name = arena_strndup(arena, program->label ?: planned->name, SIZE_MAX);
	event->public.unit = arena_strndup(arena, program->unit, SIZE_MAX);
	event->operands = ARENA_NEW(arena, const char *, program->operand_count);
	if (!event->public.name || !event->public.unit || !event->operands)
		return -ENOMEM;

	event->operand_count = program->operand_count;
	event->gauges = program->constants;
	event->energy = NO_OPERAND;
	for (uint32_t i = 0; i < program->operand_count; i++) {
		const struct source *source = &program->operands[i];

		event->gauges |= (uint32_t)source->is_gauge << i;
		event->public.is_estimate |= !!(source->channels[0].flags & UAD_CHANNEL_ROTATE);
		if (source->is_energy && !(event->gauges >> i & 1) && event->energy == NO_OPERAND)
			event->energy = i;
		if (source->caveat)
			layout_notice(layout, "%s: %s", source->text, source->caveat);
		event->operands[i] = arena_strndup(arena, source->text, SIZE_MAX);
		if (!event->operands[i])
			return -ENOMEM;
	}
	event->public.kind = formula_kind(&program->formula, event->gauges);
	if (program->is_mean && event->public.kind == UNCADAPT_RATE)
		event->public.kind = UNCADAPT_RATIO;
	event->public.is_integer = program->formula.count == 1;

	if (event->public.is_estimate)
		layout_notice(layout,
			      "%s is an estimate: its events take turns on too few counters",
			      planned->name);
	note_missing_devices(planned, layout);
	return add_all_series(plan, planned, layout);
}

/* The events that one pattern chose stand together, from @first on. */
static bool any_stands(const struct plan *plan, const struct planned_event *first)
{
	for (const struct planned_event *event = first;
	     event < plan->events + plan->event_count && event->pattern == first->pattern; event++)
		if (!event->problem)
			return true;
	return false;
}

/* Whether an event of @range stands on @box, or on any box if that is NULL. */
static bool box_stands(const struct plan *plan, const char *range, const char *box)
{
	for (const struct planned_event *event = plan->events;
	     event < plan->events + plan->event_count; event++)
		if (event->range == range && !event->problem && (!box || !strcmp(event->box, box)))
			return true;
	return false;
}

/* A box that counts one of a range's events is there, so must count them all. */
static bool is_skipped(const struct plan *plan, const struct planned_event *event)
{
	return event->range && event->problem && event->problem->code == UNCADAPT_ERR_UNAVAILABLE &&
	       box_stands(plan, event->range, NULL) && !box_stands(plan, event->range, event->box);
}

/* The events of one range stand together, from @first on, and so do those of one box. */
static int note_skipped(const struct plan *plan, const struct planned_event *first,
			struct layout *layout)
{
	struct text_list boxes = {};

	for (const struct planned_event *event = first;
	     event < plan->events + plan->event_count && event->range == first->range; event++)
		if ((event == first || strcmp(event[-1].box, event->box)) &&
		    is_skipped(plan, event) &&
		    text_list_add(&plan->machine->arena, &boxes, event->box, SIZE_MAX))
			return -ENOMEM;
	if (boxes.count)
		layout_notice(layout, "%.300s skips boxes that this part lacks: %s", first->range,
			      text_join(&boxes).text);
	return 0;
}

static int check_event(const struct plan *plan, const struct planned_event *event,
		       struct layout *layout, struct uncadapt_error *error)
{
	const bool leads = event == plan->events || event[-1].pattern != event->pattern;
	int err;

	if (is_skipped(plan, event))
		return 0;
	if (event->pattern && (!leads || any_stands(plan, event))) {
		if (event->problem->code == UNCADAPT_ERR_BUSY)
			layout_notice(layout, "%s is left out: %s", event->name,
				      event->problem->message);
		return 0;
	}
	err = fail_with(error, event->problem);
	error_prefix(error, "%s is unavailable", event->name);
	if (event->pattern)
		error_prefix(error, "this machine can measure none of %s", event->pattern);
	return err;
}

/* A pattern drops in silence what the user may not have, but for this there is a simple cure. */
static void note_unprogrammed(const struct plan *plan, struct layout *layout)
{
	for (const struct planned_channel *planned = plan->channels;
	     planned < plan->channels + plan->channel_count; planned++) {
		struct uncadapt_error cause;

		if (planned->channel.error == -EROFS) {
			explain(plan, planned, &cause);
			layout_notice(layout, "the boxes' events are left out: %s", cause.message);
			return;
		}
	}
}

int plan_settle(struct plan *plan, struct layout *layout, struct uncadapt_error *error)
{
	int err = 0;

	for (uint32_t i = 0; i < plan->machine->catalog.problem_count; i++)
		layout_notice(layout, "%s", plan->machine->catalog.problems[i]);
	for (uint32_t i = 0; i < plan->event_count && !err; i++)
		err = judge_event(plan, &plan->events[i], error);
	for (uint32_t i = 0; i < plan->event_count && !err; i++) {
		const struct planned_event *event = &plan->events[i];
		const bool starts_range = event->range && (!i || event[-1].range != event->range);

		if ((starts_range && note_skipped(plan, event, layout)) ||
		    (!event->problem && add_event(plan, event, layout)))
			err = fail_memory(error);
		else if (event->problem)
			err = check_event(plan, event, layout, error);
	}
	note_unprogrammed(plan, layout);
	return err;
}
