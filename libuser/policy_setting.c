// SPDX-License-Identifier: BSD-3-Clause
/* A rule that names a setting becomes rules for its bits, and for what is read to use them. */
#include <math.h>
#include <string.h>

#include "policy.h"
#include "source.h"

/* 1/8 W and 1/1024 s */
#define USUAL_RAPL_UNITS 0xa0003

struct granter {
	struct rule_line *line;
	const struct setting *setting;
	struct control_state state; /* only the units */
	uint64_t address;
	uint64_t floor_ns;
};

static int allow_reading(const struct granter *granter, const char *name, uint64_t mask)
{
	const struct uad_register *reg =
		name ? register_find(&granter->line->policy->machine, name, NULL) : NULL;

	if (!reg)
		return 0;
	return rule_add_register(
		granter->line, (struct uad_register_rule){ reg->address, mask, .highest = ALL_BITS,
							   .floor_ns = granter->floor_ns });
}

static int allow(const struct granter *granter, uint64_t mask, uint64_t lowest, uint64_t highest)
{
	const struct uad_register_rule rule = { granter->address, mask,	   mask,
						lowest,		  highest, granter->floor_ns };
	const struct attributes *rules = &granter->line->rules;

	/* Each item of a list may ask for the same enable bits. */
	for (uint32_t i = 0; i < rules->count && mask == granter->setting->enable; i++)
		if (!memcmp(rules->items[i].data, &rule, sizeof(rule)))
			return 0;
	return rule_add_register(granter->line, rule);
}

/* The module bounds only a run of bits, so each run gets a rule. */
static int allow_exactly(const struct granter *granter, uint64_t mask, uint64_t bits)
{
	int err = 0;

	while (mask && !err) {
		const uint64_t run = mask & ~(mask + (mask & -mask));

		err = allow(granter, run, field_get(run, bits), field_get(run, bits));
		mask &= ~run;
	}
	return err;
}

static int allow_value(const struct granter *granter, const struct change *change)
{
	const struct setting *setting = granter->setting;

	return allow_exactly(granter, change->mask & setting->mask, change->bits) ?:
		       allow_exactly(granter, setting->enable, change->bits);
}

/* A window's counts are not in the order of their lengths. */
static int allow_windows(const struct granter *granter, double lowest, double highest)
{
	uint64_t first = 0;
	int err = 0;

	for (uint64_t count = 0; count <= WINDOW_COUNTS && !err; count++) {
		const double amount = setting_amount(granter->setting, &granter->state, count);

		if (count < WINDOW_COUNTS && lowest <= amount && amount <= highest)
			continue;
		if (first < count)
			err = allow(granter, granter->setting->mask, first, count - 1);
		first = count + 1;
	}
	return err;
}

/* Never wider than what was asked for. */
static int allow_steps(const struct granter *granter, double lowest, double highest)
{
	const struct setting *setting = granter->setting;
	const double step = setting_amount(setting, &granter->state, 1);
	const double largest = (double)field_get(setting->mask, ALL_BITS >> 1);
	const double first = ceil(lowest / step), last = fmin(floor(highest / step), largest);

	return first <= last ? allow(granter, setting->mask, (uint64_t)first, (uint64_t)last) : 0;
}

static int allow_range(const struct granter *granter, const char *text)
{
	const struct setting *setting = granter->setting;
	struct rule_line *line = granter->line;
	char *end = arena_strndup(&line->policy->machine.arena, text, SIZE_MAX);
	const char *start = strsep(&end, "-"), *unit = setting->unit ?: "";
	const uint32_t rules_before = line->rules.count;
	const double slack = setting->unit ? AMOUNT_SLACK : 0;
	double lowest, highest;
	int err;

	if (!start)
		return fail_memory(line->error);
	/* Or 1.2-2GHz would start at 1.2 Hz. */
	if (!setting_parse_amount(start, unit, &lowest) ||
	    !setting_parse_amount(end, unit, &highest) ||
	    (*unit && lowest && !strcasestr(start, unit)))
		return fail_invalid(line->error,
				    "'%.80s' is not a range; write one such as 1%s-8%s", text, unit,
				    unit);
	err = (setting->scale == SCALE_RAPL_WINDOW ? allow_windows : allow_steps)(
		granter, lowest * (1 - slack), highest * (1 + slack));
	if (!err && line->rules.count == rules_before)
		return fail_invalid(line->error, "none of its values is in '%.80s'; it takes %s",
				    text, setting_choices(setting, &granter->state).text);
	return err ?: allow_exactly(granter, setting->enable, ALL_BITS);
}

static int allow_item(const struct granter *granter, const char *text)
{
	struct uncadapt_error *error = granter->line->error;
	struct change change;
	int err;

	if (granter->setting->scale != SCALE_WORDS && strspn(text, DIGITS ".") && strchr(text, '-'))
		return allow_range(granter, text);
	err = setting_encode(granter->setting, &granter->state, text, &change, error);
	if (err)
		error_prefix(error, "'%.80s'", text);
	return err ?: allow_value(granter, &change);
}

/* All packages of a machine have the same. */
static int read_units(struct granter *granter)
{
	struct machine *machine = &granter->line->policy->machine;
	const struct uad_register *reg = register_find(machine, RAPL_UNITS, granter->line->error);
	struct uad_access access = { .mask = RAPL_POWER_MASK | RAPL_TIME_MASK,
				     .device = UAD_DEVICE_NODE(machine->cpus->node) };
	int err;

	if (!reg)
		return -errno_of(granter->line->error->code);
	access.address = reg->address;
	err = machine_read(machine, &access, 1, granter->line->error);
	granter->state.units = access.value;
	/* Someone who may not read them can check a file, but never load it. */
	if (access.error == -EACCES) {
		granter->state.units = USUAL_RAPL_UNITS;
		granter->line->policy->has_guessed_units = true;
	} else if (access.error) {
		return machine_explain(
			&(struct uad_channel){ .error = access.error, .address = access.address },
			granter->line->error);
	}
	return err;
}

/* @values is a list of them in the setting's own unit, or NULL for any. */
int rule_add_setting(struct rule_line *line, const struct control *control, bool is_write,
		     char *values, uint64_t floor_ns)
{
	const struct setting *setting = &control->setting;
	const uint64_t own = setting->mask | setting->enable;
	struct granter granter = { line, setting, {}, control->reg->address, floor_ns };
	int err = 0;

	if (!is_write || setting_context(setting) != own)
		err = allow_reading(&granter, setting->register_name, setting_context(setting));
	if (!err && setting_is_rapl(setting))
		err = allow_reading(&granter, RAPL_UNITS, RAPL_POWER_MASK | RAPL_TIME_MASK) ?:
			      allow_reading(&granter, setting->range_name, RAPL_RANGE_MASK);
	if (err || !is_write)
		return err;
	if (!values)
		return allow(&granter, own, 0, ALL_BITS);
	err = setting_is_rapl(setting) ? read_units(&granter) : 0;
	while (values && !err)
		err = allow_item(&granter, strsep(&values, ","));
	return err;
}
