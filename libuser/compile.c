// SPDX-License-Identifier: BSD-3-Clause
/* From an event's name to its formula: definitions and sources. parse.c has the syntax. */
#include <strings.h>

#include "error.h"
#include "parse.h"
#include "preset.h"
#include "text.h"

#define MAX_EXPANSIONS 1024

/* The definitions that are being compiled, innermost first. */
struct expansion {
	const struct definition *definition;
	const struct expansion *outer;
};

int emit_step(struct compiler *compiler, struct step step)
{
	if (compiler->program->formula.count == MAX_STEPS)
		return fail(compiler->error, UNCADAPT_ERR_LIMIT,
			    "its formula has more than %d terms and operators", MAX_STEPS);
	formula_append(&compiler->program->formula, step);
	return 0;
}

int emit_number(struct compiler *compiler, double number)
{
	return emit_step(compiler, (struct step){ PUSH_NUMBER, .number = number });
}

static enum reading_mode mode_of(const struct program *program, uint32_t operand)
{
	if (program->constants >> operand & 1)
		return ONCE;
	if (program->flexible >> operand & 1)
		return FLEXIBLE;
	return program->operands[operand].channels[0].flags & UAD_CHANNEL_ROTATE ? ROTATING :
										   EVERY_TICK;
}

void program_rotate(const struct program *program, uint32_t operand)
{
	const struct source *source = &program->operands[operand];

	for (uint32_t i = 0; i < source->channel_count; i++)
		source->channels[i].flags |= UAD_CHANNEL_ROTATE;
}

static int add_operand(struct compiler *compiler, const char *text, enum reading_mode mode)
{
	struct program *program = compiler->program;
	struct source *source = &program->operands[program->operand_count];
	const int err = source_resolve(source, compiler->machine, text, compiler->error);

	if (err)
		return err;
	if (mode == ONCE && source->channels[0].source != UAD_SOURCE_REGISTER)
		return fail(compiler->error, UNCADAPT_ERR_INVALID, "once{%s} is not a register",
			    text);
	if (mode == ROTATING && source->channels[0].source != UAD_SOURCE_EVENT)
		return fail(compiler->error, UNCADAPT_ERR_INVALID, "rotate{%s} is not a PMU event",
			    text);
	if (mode == FLEXIBLE && !text_after(source->channels[0].pmu, "cpu"))
		return fail(compiler->error, UNCADAPT_ERR_INVALID, "flex{%s} is not a core's event",
			    text);

	if (mode == ROTATING)
		program_rotate(program, program->operand_count);
	program->flexible |= (uint32_t)(mode == FLEXIBLE) << program->operand_count;
	program->constants |= (uint32_t)(mode == ONCE) << program->operand_count++;
	return 0;
}

static int emit_scale(struct compiler *compiler, double scale)
{
	if (scale == 1)
		return 0;
	return emit_number(compiler, scale) ?: emit_step(compiler, (struct step){ MULTIPLY });
}

int emit_source(struct compiler *compiler, const char *text, enum reading_mode mode)
{
	const struct program *program = compiler->program;
	uint32_t i = 0;
	int err = 0;

	if (compiler->is_check)
		return emit_number(compiler, 1);
	while (i < program->operand_count &&
	       (strcasecmp(program->operands[i].text, text) || mode_of(program, i) != mode))
		i++;
	if (i == MAX_OPERANDS)
		return fail(compiler->error, UNCADAPT_ERR_LIMIT,
			    "its formula reads more than %d sources", MAX_OPERANDS);
	if (i == program->operand_count)
		err = add_operand(compiler, text, mode);
	/* A formula is for many machines, so an event that this one lacks is no fault in it. */
	if (err == -ENOENT) {
		const struct uncadapt_error cause = *compiler->error;

		return fail(compiler->error, UNCADAPT_ERR_UNAVAILABLE, "%s", cause.message);
	}
	err = err ?: emit_step(compiler, (struct step){ PUSH_OPERAND, .operand = i });
	if (err)
		return err;
	compiler->of_machine |= (uint32_t)(compiler->machine_depth > 0) << i;
	return emit_scale(compiler, source_base_scale(&program->operands[i]));
}

/* A source that is asked for by itself keeps its own unit, as in perf. */
static int emit_direct(struct compiler *compiler, const char *text)
{
	struct program *program = compiler->program;
	const int err = add_operand(compiler, text, EVERY_TICK);

	if (err)
		return err;
	program->unit = program->operands[0].unit;
	program->label = program->operands[0].label;
	return emit_step(compiler, (struct step){ PUSH_OPERAND }) ?:
		       emit_scale(compiler, program->operands[0].scale);
}

static int expand(struct compiler *compiler, const struct definition *definition)
{
	const struct expansion expansion = { definition, compiler->expansion };
	int err;

	if (definition->reason)
		return fail(compiler->error, UNCADAPT_ERR_UNAVAILABLE, "%s", definition->reason);
	for (const struct expansion *outer = expansion.outer; outer; outer = outer->outer)
		if (outer->definition == definition)
			return fail(compiler->error, UNCADAPT_ERR_INVALID,
				    "%s is defined in terms of itself", definition->name);
	/* Constants fold, so the limit on steps would not stop a formula that keeps doubling. */
	if (++compiler->expansions > MAX_EXPANSIONS)
		return fail(compiler->error, UNCADAPT_ERR_LIMIT,
			    "its formula expands to more than %d names", MAX_EXPANSIONS);

	compiler->expansion = &expansion;
	err = parse_formula(compiler, definition->formula);
	compiler->expansion = expansion.outer;
	return err;
}

static int emit_site_definition(struct compiler *compiler, const struct site_definition *site)
{
	int err;

	if (site->problem)
		err = fail(compiler->error, UNCADAPT_ERR_INVALID, "%s", site->problem);
	else
		err = expand(compiler, &site->definition);
	if (err && !site->problem && !compiler->is_placed)
		error_prefix(compiler->error, "%s", site->place);
	compiler->is_placed = err;
	return err;
}

/* If no definition fits, a row's stated reason stands, or else the first formula's failure. */
static int emit_definition(struct compiler *compiler, const char *name)
{
	const struct site_definition *site = catalog_site(&compiler->machine->catalog, name);
	const struct program before = *compiler->program;
	struct uncadapt_error *const error = compiler->error;
	struct uncadapt_error later;
	int err = 1;

	if (site)
		return emit_site_definition(compiler, site);
	for (size_t i = 0; i < builtin_definition_count && (err > 0 || err == -EOPNOTSUPP); i++) {
		const struct definition *definition = &builtin_definitions[i];

		if (!(definition->chips & compiler->machine->chip->set) ||
		    strcasecmp(definition->name, name))
			continue;
		*compiler->program = before;
		compiler->error = err > 0 || definition->reason ? error : &later;
		err = expand(compiler, definition);
		if (err && err != -EOPNOTSUPP && compiler->error == &later)
			fail_with(error, &later);
		if (definition->reason)
			break;
	}
	compiler->error = error;
	if (err > 0)
		return fail(error, UNCADAPT_ERR_UNAVAILABLE,
			    "no formula for %s is known on %s; a site file can give one", name,
			    compiler->machine->chip_text);
	return err;
}

static int check_name(struct compiler *compiler, const char *name)
{
	struct nearest nearest = { .typed = name };

	if (catalog_knows(&compiler->machine->catalog, name))
		return emit_number(compiler, 1);
	catalog_suggest(&compiler->machine->catalog, &nearest);
	return fail(
		compiler->error, UNCADAPT_ERR_INVALID,
		"its formula has the unknown name '%.80s'; did you mean '%s', or an {event} in braces?",
		name, nearest.name);
}

/* A formula that uses a metric of a node or of the machine is one itself. */
int emit_name(struct compiler *compiler, const char *name)
{
	const struct metric *metric = catalog_metric(&compiler->machine->catalog, name);
	const enum metric_device device = metric ? metric->device : PER_SOURCE;
	int err;

	if (compiler->is_check)
		return check_name(compiler, name);
	compiler->machine_depth += device == PER_MACHINE;
	err = emit_definition(compiler, name);
	compiler->machine_depth -= device == PER_MACHINE;
	compiler->program->device = max_u64(compiler->program->device, device);
	return err;
}

/* Finds the faults that @formula would have on any machine. */
int compile_check(struct machine *machine, const char *formula, struct uncadapt_error *error)
{
	struct step steps[MAX_STEPS];
	struct program program = { .formula.steps = steps };
	struct compiler compiler = { machine, &program, error, .is_check = true };

	return parse_formula(&compiler, formula);
}

static int emit_metric(struct compiler *compiler, const struct metric *metric)
{
	const struct site_definition *site =
		catalog_site(&compiler->machine->catalog, metric->name);
	struct program *program = compiler->program;
	int err = emit_name(compiler, metric->name);

	if (err)
		return err;
	if ((uint32_t)__builtin_popcount(program->constants) == program->operand_count)
		err = fail(compiler->error, UNCADAPT_ERR_INVALID,
			   "its formula reads nothing; it needs a metric or a {source}");
	else
		err = program_settle_device(program, compiler->machine, compiler->of_machine,
					    compiler->error);
	if (err && site)
		error_prefix(compiler->error, "%s", site->place);
	return err;
}

static int emit_other(struct compiler *compiler, const char *name)
{
	const struct site_definition *site = catalog_site(&compiler->machine->catalog, name);

	if (site && site->problem)
		return fail(compiler->error, UNCADAPT_ERR_INVALID, "%s", site->problem);
	if (site)
		return fail(compiler->error, UNCADAPT_ERR_INVALID,
			    "%s: it has no unit, so only other formulas can use it", site->place);
	if (text_after(name, "0x"))
		return fail(compiler->error, UNCADAPT_ERR_UNKNOWN_NAME,
			    "unknown event '%s'; did you mean 'msr:%s'?", name, name);
	if (text_after(name, "PAPI_"))
		return emit_preset(compiler, name);
	return emit_direct(compiler, name);
}

/* Only the message for an unknown name says which event it is about. */
int compile_event(struct program *program, struct machine *machine, const char *name,
		  struct uncadapt_error *error)
{
	struct compiler compiler = { machine, program, error };
	const struct metric *metric = catalog_metric(&machine->catalog, name);
	struct source operands[MAX_OPERANDS];
	struct step steps[MAX_STEPS];
	int err;

	*program = (struct program){
		.unit = metric ? metric->unit : "count",
		.is_mean = metric && metric_is_mean(metric),
		.formula.steps = steps,
		.operands = operands,
	};
	err = metric ? emit_metric(&compiler, metric) : emit_other(&compiler, name);

	program->formula.steps =
		arena_copy(&machine->arena, steps, program->formula.count, sizeof(*steps));
	program->operands =
		arena_copy(&machine->arena, operands, program->operand_count, sizeof(*operands));
	if (!err && (!program->formula.steps || !program->operands))
		err = fail_memory(error);
	return err;
}
