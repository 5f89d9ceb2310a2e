// SPDX-License-Identifier: BSD-3-Clause
/*
 * The settings that a site adds, in sections such as
 *
 *	[core.request]
 *	register = PERF_CTL:15:8
 *	unit = Hz
 *	step = 100MHz
 */
#include <string.h>
#include <strings.h>

#include "error.h"
#include "ini.h"
#include "setting.h"

#define MAX_UNIT_LENGTH 15
#define MAX_WORD_LENGTH 31
#define LETTERS		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

#define fail_value(error, ...) fail(error, UNCADAPT_ERR_INVALID, __VA_ARGS__)

/* Each may rely on those before it. */
enum key {
	REGISTER,
	UNIT,
	STEP,
	RANGE,
	WORDS,
	ENABLE,
	LOCK,
	DESCRIPTION,
	KEY_COUNT
};

static const char *const keys[] = { "register", "unit",	  "step", "range",
				    "words",	"enable", "lock", "description" };

static int parse_bits(const char *text, uint64_t *mask, struct uncadapt_error *error)
{
	const char *end = text;
	uint8_t shift, width;
	uint64_t bit;

	if (text_to_number(&end, 10, &bit) && !*end && bit < 64)
		*mask = 1ULL << bit;
	else if (text_to_field(text, 64, &shift, &width))
		*mask = UINT64_MAX >> (64 - width) << shift;
	else
		return fail_value(
			error, "'%.80s' is neither a bit such as 15 nor bits such as 22:16", text);
	return 0;
}

static int parse_register(struct setting *setting, char *text, struct uncadapt_error *error)
{
	char *field = text + (text_after(text, "msr:") ? strlen("msr:") : 0);
	const char *name = strsep(&field, ":");

	setting->register_name = name;
	/* Without its 0x, 620 could be meant in either base. */
	if (!field || !*name || !ini_is_made_of(name, NAME_CHARS, UAD_NAME_SIZE) ||
	    (strspn(name, DIGITS) && !text_after(name, "0x")))
		return fail_value(error, "give a name or a hex address, and bits, as in 0x620:6:0");
	return parse_bits(field, &setting->mask, error);
}

static int parse_unit(struct setting *setting, const char *text, struct uncadapt_error *error)
{
	if (!ini_is_made_of(text, LETTERS "%", MAX_UNIT_LENGTH))
		return fail_value(error,
				  "'%.80s' is not a unit; use at most %d ASCII letters or %%", text,
				  MAX_UNIT_LENGTH);
	setting->unit = text;
	setting->scale = SCALE_STEP;
	setting->step = 1;
	return 0;
}

static int parse_step(struct setting *setting, const char *text, struct uncadapt_error *error)
{
	const bool is_power = !strcasecmp(text, "rapl_power");

	if (is_power || !strcasecmp(text, "rapl_window")) {
		const char *unit = is_power ? "W" : "s";

		if (setting->unit && strcasecmp(setting->unit, unit))
			return fail_value(error, "the unit of %s is %s", text, unit);
		setting->scale = is_power ? SCALE_RAPL_POWER : SCALE_RAPL_WINDOW;
		setting->unit = unit;
		return is_power || field_get(setting->mask, UINT64_MAX) == 0x7f ?
			       0 :
			       fail_value(error, "a window has 7 bits");
	}
	if (!setting->unit)
		return fail_value(error, "a step needs a unit");
	if (setting_parse_amount(text, setting->unit, &setting->step) && setting->step > 0)
		return 0;
	return fail_value(error,
			  "'%.80s' is not an amount of %s above 0, rapl_power or rapl_window", text,
			  setting->unit);
}

static int parse_range(struct setting *setting, char *text, struct uncadapt_error *error)
{
	const char *unit = setting->unit ?: "", *lowest = ini_trim(strsep(&text, "-"));

	if (text && setting_parse_amount(lowest, unit, &setting->lowest) &&
	    setting_parse_amount(ini_trim(text), unit, &setting->highest) &&
	    setting->lowest < setting->highest)
		return 0;
	return fail_value(error, "a range is LOWEST-HIGHEST, as in 1%s-8%s", unit, unit);
}

static int parse_words(struct setting *setting, struct arena *arena, char *list,
		       struct uncadapt_error *error)
{
	/* A word takes at least four characters. One with no word ends them. */
	struct setting_word *next = ARENA_NEW(arena, struct setting_word, strlen(list) / 4 + 2);

	if (!next)
		return fail_memory(error);
	for (setting->words = next; list; next++) {
		char *rest = strsep(&list, ",");
		const char *word = ini_trim(strsep(&rest, ":")),
			   *count = rest ? ini_trim(rest) : "";

		if (!strspn(word, LETTERS) ||
		    !ini_is_made_of(word, NAME_CHARS "-", MAX_WORD_LENGTH) ||
		    !text_to_number(&count, 0, &next->count) || *count)
			return fail_value(error, "words are a list such as on:0, off:1");
		if (next->count > field_get(setting->mask, UINT64_MAX))
			return fail_value(error, "the value of '%s' does not fit the bits", word);
		for (const struct setting_word *other = setting->words; other < next; other++)
			if (!strcasecmp(other->word, word))
				return fail_value(error, "'%s' is given twice", word);
		next->word = word;
	}
	if (!setting->unit && !setting->highest)
		setting->scale = SCALE_WORDS;
	return 0;
}

static int parse_other_bits(const struct setting *setting, const char *text, uint64_t *mask,
			    struct uncadapt_error *error)
{
	const uint64_t taken = setting_context(setting);

	return parse_bits(text, mask, error) ?:
		       *mask & taken ? fail_value(error, "these bits have a meaning already") :
				       0;
}

static int parse_value(struct setting *setting, struct arena *arena, enum key key, char *text,
		       struct uncadapt_error *error)
{
	switch (key) {
	case REGISTER:
		return parse_register(setting, text, error);
	case UNIT:
		return parse_unit(setting, text, error);
	case STEP:
		return parse_step(setting, text, error);
	case RANGE:
		return parse_range(setting, text, error);
	case WORDS:
		return parse_words(setting, arena, text, error);
	case ENABLE:
		return parse_other_bits(setting, text, &setting->enable, error);
	case LOCK:
		return parse_other_bits(setting, text, &setting->lock, error);
	default:
		setting->description = text;
		return 0;
	}
}

static int take_section(void *context, struct ini_section *section)
{
	struct settings *settings = context;
	struct machine *machine = settings->machine;
	struct setting setting = { section->name, "Defined by the site", ANY_CHIP,
				   .scale = SCALE_COUNT, .place = section->place };
	struct uncadapt_error cause;
	struct setting *added;
	int err = ini_require(machine, section, REGISTER, keys[REGISTER]);

	for (enum key key = 0; key < KEY_COUNT && !section->problem && !err; key++)
		if (section->values[key] &&
		    parse_value(&setting, &machine->arena, key, section->values[key], &cause))
			err = ini_report(machine, section, section->places[key], &cause);
	if (err || !section->is_for_this_chip)
		return err;

	added = ARENA_APPEND(&machine->arena, settings->site, settings->site_count);
	if (!added)
		return -ENOMEM;
	*added = setting;
	added->problem = section->problem;
	return 0;
}

int settings_load(struct settings *settings, struct machine *machine)
{
	static const struct ini_format format = {
		"/etc/uncadapt/settings.d",
		"UNCADAPT_SETTINGS",
		"*.settings",
		keys,
		KEY_COUNT,
		take_section,
	};

	*settings = (struct settings){ machine };
	return ini_load(machine, &format, settings);
}
