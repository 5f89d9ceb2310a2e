// SPDX-License-Identifier: BSD-3-Clause
/*
 * The lines that give rules:
 *
 *	read REGISTER[:HIGH:LOW] [mask M] [every PERIOD] [optional]
 *	write REGISTER[:HIGH:LOW] [mask M] [values LIST] [every PERIOD] [optional]
 *	read|write SETTING [values LIST] [every PERIOD] [optional]
 *	event PMU[*] [config C [mask M]] [every PERIOD]
 *	ADDRESS WRITEMASK
 */
#include <string.h>
#include <uncore_adapt_rules.h>

#include "box.h"
#include "policy.h"

#define PEBS_ENABLE 0x3f1
/* Stands for a name when there is no module to ask. No ban covers it. */
#define UNRESOLVED_ADDRESS 0x1

enum verb {
	READ,
	WRITE,
	EVENT
};

enum clause {
	MASK,
	VALUES,
	CONFIG,
	EVERY,
	OPTIONAL,
	CLAUSE_COUNT
};

static const char *const verbs[] = { "read", "write", "event" };
static const char *const clause_names[] = { "mask", "values", "config", "every", "optional" };

static const struct {
	uint32_t allowed;
	const char *text;
} clauses_of[] = {
	[READ] = { 1U << MASK | 1U << EVERY | 1U << OPTIONAL, "mask, every and optional" },
	[WRITE] = { ~(1U << CONFIG), "mask, values, every and optional" },
	[EVENT] = { 1U << CONFIG | 1U << MASK | 1U << EVERY, "config, mask and every" },
};

struct clauses {
	char *text[CLAUSE_COUNT]; /* NULL if it is not given */
	uint64_t mask;
	uint64_t config;
	uint64_t floor_ns;
};

static int add_rule(struct rule_line *line, enum uad_attribute type, const void *rule, size_t size)
{
	const struct attribute attribute = { type, size, rule };

	return attributes_add(&line->policy->machine.arena, &line->rules, attribute) ?
		       fail_memory(line->error) :
		       0;
}

int rule_add_register(struct rule_line *line, struct uad_register_rule rule)
{
	return add_rule(line, UAD_ATTR_REGISTER_RULE, &rule, sizeof(rule));
}

/* Takes out of a write mask what no policy may open of a register that can be written in part. */
static uint64_t trim(struct rule_line *line, uint64_t address, uint64_t mask)
{
	const struct uad_ban *ban = uad_find_ban(address);

	if (!ban || !(mask & ban->bits))
		return mask;
	if (!strcmp(ban->reason, UAD_BAN_LOCK))
		line->trimmed = TRIM_LOCK;
	else if (!strcmp(ban->reason, UAD_BAN_MIXED))
		line->trimmed = TRIM_MIXED;
	else if (!strcmp(ban->reason, UAD_BAN_INTERRUPT) && mask & ~ban->bits)
		line->trimmed = TRIM_INTERRUPT;
	return line->trimmed ? mask & ~ban->bits : mask;
}

/* Without its 0x, 611 could be meant in either base. */
static int parse_hex(const char *text, uint64_t *number, struct uncadapt_error *error)
{
	const char *end = text;

	if ((!text[1] || text_after(text, "0x")) && text_to_number(&end, 0, number) && !*end)
		return 0;
	return fail_invalid(error, "'%.80s' is not a hex number of up to 64 bits, such as 0x611",
			    text);
}

static int parse_clause(struct rule_line *line, enum verb verb, char *word, struct clauses *clauses)
{
	const int clause = TEXT_INDEX(clause_names, word);
	char **text;
	int err;

	if (clause < 0 || !(clauses_of[verb].allowed & 1U << clause))
		return fail_invalid(line->error, "unexpected '%.80s'; '%s' takes %s", word,
				    verbs[verb], clauses_of[verb].text);
	text = &clauses->text[clause];
	if (*text)
		return fail_invalid(line->error, "'%s' is given twice", word);
	*text = word;
	err = clause == OPTIONAL ? 0 : words_value(&line->words, word, text, line->error);
	if (!err && clause == EVERY)
		return uncadapt_parse_period(*text, &clauses->floor_ns, line->error);
	if (!err && (clause == MASK || clause == CONFIG))
		return parse_hex(*text, clause == MASK ? &clauses->mask : &clauses->config,
				 line->error);
	return err;
}

static int parse_event(struct rule_line *line, char *pmu, const struct clauses *clauses)
{
	struct uad_event_rule rule = {
		.config = clauses->config,
		.config_mask = clauses->text[CONFIG] ? clauses->mask : 0,
		.floor_ns = clauses->floor_ns,
	};

	if (clauses->text[MASK] && !clauses->text[CONFIG])
		return fail_invalid(line->error, "an event's mask needs a config");
	/* A name that is too long loses its NUL, and is refused for that. */
	memcpy(rule.pmu, text_to_lower(pmu), strnlen(pmu, sizeof(rule.pmu)));
	return add_rule(line, UAD_ATTR_EVENT_RULE, &rule, sizeof(rule));
}

static int parse_field(struct rule_line *line, const char *field, struct clauses *clauses)
{
	uint8_t shift, width;

	if (clauses->text[MASK])
		return fail_invalid(line->error, "give a field or a mask, not both");
	if (!text_to_field(field, 64, &shift, &width))
		return fail_invalid(
			line->error,
			"':%.80s' is not a field; give its highest and lowest bit, as in :22:16",
			field);
	clauses->mask = ALL_BITS >> (64 - width) << shift;
	return 0;
}

static int look_up_name(struct rule_line *line, const char *name, uint64_t *address)
{
	const struct machine *machine = &line->policy->machine;
	struct nearest nearest = { .typed = name };
	struct uad_register of_box;
	int err;

	if (line->policy->no_machine.code) {
		line->policy->unresolved_count++;
		*address = UNRESOLVED_ADDRESS;
		return 0;
	}
	for (uint32_t i = 0; i < machine->register_count; i++) {
		*address = machine->registers[i].address;
		if (!strcasecmp(machine->registers[i].name, name))
			return 0;
	}
	if (box_register_named(machine, name, &of_box)) {
		*address = of_box.address;
		return 0;
	}
	settings_suggest(&line->policy->settings, &nearest);
	err = fail(line->error, UNCADAPT_ERR_UNKNOWN_NAME,
		   "no register or setting %.80s is known on %s", name, machine->chip_text);
	if (nearest_is_close(&nearest))
		error_append(line->error, "; did you mean %s?", nearest.name);
	else
		error_append(line->error, "; give its address, or add 'optional'");
	return err;
}

static bool parse_range(const char *text, struct uad_register_rule *rule)
{
	uint64_t lowest, highest;

	if (!text_to_number(&text, 0, &lowest))
		return false;
	highest = lowest;
	if (*text == '-') {
		text++;
		if (!text_to_number(&text, 0, &highest))
			return false;
	}
	rule->lowest = lowest;
	rule->highest = highest;
	return !*text;
}

/* One rule for each item of @values, or just one without them. */
static int add_register_rules(struct rule_line *line, struct uad_register_rule rule, char *values)
{
	int err;

	do {
		const char *range = strsep(&values, ",");

		if (range && !parse_range(range, &rule))
			return fail_invalid(
				line->error,
				"'%.80s' is not a value or a range; write a list such as 1,3,5-9",
				range);
		err = rule_add_register(line, rule);
	} while (!err && values);
	return err;
}

static int parse_setting(struct rule_line *line, enum verb verb, const char *name,
			 const struct clauses *clauses)
{
	struct uncadapt_policy *policy = line->policy;
	struct control control;
	int err;

	if (clauses->text[MASK])
		return fail_invalid(line->error, "a setting has its own bits, and takes no mask");
	if (policy->no_machine.code) {
		policy->unresolved_count++;
		return rule_add_register(line,
					 (struct uad_register_rule){ UNRESOLVED_ADDRESS, ALL_BITS,
								     .highest = ALL_BITS });
	}
	err = control_of_setting(&control, &policy->settings, name, line->error);
	if (err == -errno_of(UNCADAPT_ERR_UNAVAILABLE) && clauses->text[OPTIONAL])
		return 0;
	err = err   ?:
		      rule_add_setting(line, &control, verb == WRITE, clauses->text[VALUES],
				       clauses->floor_ns);
	if (err)
		error_prefix(line->error, "%s", name);
	return err;
}

static int parse_register(struct rule_line *line, enum verb verb, char *text,
			  struct clauses *clauses)
{
	char *field = text + (text_after(text, "msr:") ? strlen("msr:") : 0);
	const char *name = strsep(&field, ":");
	const bool is_address = strspn(name, DIGITS);
	uint64_t address = 0, write_mask;
	bool is_skipped;
	int err = field ? parse_field(line, field, clauses) : 0;

	if (!*name)
		return fail_invalid(line->error, "the register's name or address is missing");
	if (is_address && clauses->text[OPTIONAL])
		return fail_invalid(line->error, "only a register's name can be optional");
	if (!err)
		err = is_address ? parse_hex(name, &address, line->error) :
				   look_up_name(line, name, &address);
	is_skipped = err == -ENOENT && clauses->text[OPTIONAL];
	if (err && !is_skipped)
		return err;
	write_mask = verb == WRITE ? clauses->mask : 0;
	/* A rule that names no bits means all that can be opened. */
	if (!field && !clauses->text[MASK] && !clauses->text[VALUES] && !is_skipped)
		write_mask = trim(line, address, write_mask);
	err = add_register_rules(line,
				 (struct uad_register_rule){ address, clauses->mask, write_mask, 0,
							     ALL_BITS, clauses->floor_ns },
				 clauses->text[VALUES]);
	if (is_skipped)
		line->rules.count = 0;
	return err;
}

/* As msr-safe's kstrtoull() has it: hex after 0x, octal after 0, and else decimal. */
static int parse_msr_safe_number(const char *text, uint64_t *number, struct uncadapt_error *error)
{
	const bool is_octal = *text == '0' && !text_after(text, "0x");
	const char *end = text;

	if (text_to_number(&end, is_octal ? 8 : 0, number) && !*end)
		return 0;
	return fail_invalid(error, "'%.80s' is not a number of up to 64 bits; hex starts with 0x",
			    text);
}

static int parse_msr_safe(struct rule_line *line, const char *first_word)
{
	const char *second_word = words_next(&line->words);
	uint64_t address, mask;
	int err = parse_msr_safe_number(first_word, &address, line->error);

	if (!err && !second_word)
		return fail_invalid(line->error,
				    "a write mask must follow the address; 0x0 means read-only");
	err = err ?: parse_msr_safe_number(second_word, &mask, line->error);
	err = err ?: words_end(&line->words, line->error);
	if (err)
		return err;

	/* Nearly all of msr-safe's older stock lists have this one banned register. */
	line->is_skipped = address == PEBS_ENABLE;
	if (line->is_skipped)
		return 0;

	line->is_decimal =
		!text_after(first_word, "0x") || (mask && !text_after(second_word, "0x"));
	/* Sites' lists open whole registers, and their tools never change these bits. */
	mask = trim(line, address, mask);
	return add_register_rules(
		line, (struct uad_register_rule){ address, ALL_BITS, mask, 0, ALL_BITS }, NULL);
}

int rule_parse(struct rule_line *line, const char *first_word)
{
	const int verb = TEXT_INDEX(verbs, first_word);
	struct clauses clauses = { .mask = ALL_BITS };
	char *subject, *word;
	int err;

	if (strspn(first_word, DIGITS))
		return parse_msr_safe(line, first_word);
	if (verb < 0)
		return fail_invalid(
			line->error,
			"unexpected '%.80s'; a line starts with set, for, profile, read, write, event or an address",
			first_word);
	err = words_value(&line->words, first_word, &subject, line->error);
	while (!err && (word = words_next(&line->words)))
		err = parse_clause(line, verb, word, &clauses);
	if (err)
		return err;
	if (verb == EVENT)
		return parse_event(line, subject, &clauses);
	return settings_know(&line->policy->settings, subject) ?
		       parse_setting(line, verb, subject, &clauses) :
		       parse_register(line, verb, subject, &clauses);
}
