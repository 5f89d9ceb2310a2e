// SPDX-License-Identifier: BSD-3-Clause
/* A setting's values: from what users type to bits, and back to text that they can type again. */
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "error.h"
#include "setting.h"

/* How a value that has no word of its own is written. */
#define UNNAMED "bits:"
/* How far the nearest value that a field holds may be from the one that was asked for. */
#define TOLERANCE 0.01

static const struct prefix {
	const char *text;
	double factor;
} prefixes[] = {
	{ "G", 1e9 }, { "M", 1e6 }, { "k", 1e3 }, { "", 1 }, { "m", 1e-3 }, { "u", 1e-6 }
};

/* No unit has both M and m, so letter case never matters. */
static bool takes_prefix(const char *unit, const struct prefix *prefix)
{
	static const char *const small_units[] = { "W", "s", "J", "A", "V" };

	if (!strcasecmp(unit, "Hz"))
		return prefix->factor >= 1;
	return prefix->factor == 1 || (prefix->factor < 1 && TEXT_INDEX(small_units, unit) >= 0);
}

/* "2.0GHz", "2000 mhz", or a bare number, which is in @unit. */
bool setting_parse_amount(const char *text, const char *unit, double *amount)
{
	if (!strspn(text, DIGITS ".") || !text_to_double(&text, amount) || !isfinite(*amount))
		return false;
	text += strspn(text, " ");
	for (size_t i = 0; i < ARRAY_SIZE(prefixes) && *text; i++) {
		const char *rest = text_after(text, prefixes[i].text);

		if (rest && !strcasecmp(rest, unit) && takes_prefix(unit, &prefixes[i])) {
			*amount *= prefixes[i].factor;
			return true;
		}
	}
	return !*text;
}

PRINTF_LIKE(2) static void append(struct value_text *value, const char *format, ...)
{
	/* The program that we are part of may have a decimal comma. */
	const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), own = uselocale(plain);
	const size_t used = strlen(value->text);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(value->text + used, sizeof(value->text) - used, format, arguments);
	va_end(arguments);
	uselocale(own);
	if (plain)
		freelocale(plain);
}

static struct value_text amount_text(const struct setting *setting, double amount)
{
	const struct prefix *best = NULL;
	struct value_text value = {};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (takes_prefix(setting->unit, &prefixes[i]) &&
		    (!best || best->factor > (amount ?: 1)))
			best = &prefixes[i];
	/* Windows are so far apart that three digits tell them apart. */
	append(&value, "%.*g%s%s", setting->scale == SCALE_RAPL_WINDOW && amount < 1000 ? 3 : 12,
	       amount / best->factor, best->text, setting->unit);
	return value;
}

double setting_amount(const struct setting *setting, const struct control_state *state,
		      uint64_t count)
{
	switch (setting->scale) {
	case SCALE_STEP:
		return (double)count * setting->step;
	case SCALE_RAPL_POWER:
		return ldexp((double)count, -(int)field_get(RAPL_POWER_MASK, state->units));
	case SCALE_RAPL_WINDOW:
		return ldexp(1 + (double)(count >> 5) / 4,
			     (int)(count & 0x1f) - (int)field_get(RAPL_TIME_MASK, state->units));
	default:
		return (double)count;
	}
}

static uint64_t largest_count(const struct setting *setting)
{
	return field_get(setting->mask, UINT64_MAX);
}

/* The valid amounts: what the field holds, narrowed by the setting's range and the chip's. */
static void find_range(const struct setting *setting, const struct control_state *state,
		       double *lowest, double *highest)
{
	/* A chip that does not say has 0 there. And a cap of 0 W is never meant. */
	const uint64_t least = (state->range >> 16 & 0x7fff) ?: setting->scale == SCALE_RAPL_POWER;
	const uint64_t most = (state->range >> 32 & 0x7fff) ?: largest_count(setting);

	*lowest = fmax(setting_amount(setting, state, least), setting->lowest);
	*highest = fmin(setting_amount(setting, state, most), setting->highest ?: INFINITY);
}

static const char *word_for(const struct setting *setting, uint64_t count)
{
	for (const struct setting_word *word = setting->words; word && word->word; word++)
		if ((word->count & largest_count(setting)) == count)
			return word->word;
	return NULL;
}

struct value_text setting_count_text(const struct setting *setting,
				     const struct control_state *state, uint64_t count)
{
	const char *word = word_for(setting, count);
	struct value_text value = {};

	if (word)
		append(&value, "%s", word);
	else if (setting->unit)
		value = amount_text(setting, setting_amount(setting, state, count));
	else
		append(&value, setting->scale == SCALE_WORDS ? UNNAMED "0x%llx" : "%llu",
		       (unsigned long long)count);
	return value;
}

/* What the device holds. @amount is NaN if that is no number. */
struct value_text setting_text(const struct setting *setting, const struct control_state *state,
			       double *amount)
{
	const uint64_t count = field_get(setting->mask, state->bits);

	*amount = NAN;
	if (setting->enable && !(field_get(setting->enable, state->bits) & 1))
		return (struct value_text){ "off" };
	if (setting->scale != SCALE_WORDS)
		*amount = setting_amount(setting, state, count);
	return setting_count_text(setting, state, count);
}

static void append_range(struct value_text *value, const struct setting *setting,
			 const struct control_state *state)
{
	double lowest, highest;

	find_range(setting, state, &lowest, &highest);
	if (!setting->unit) {
		append(value, "%.0f to %llu", lowest,
		       (unsigned long long)(highest < 0x1p53 ? (uint64_t)highest :
							       largest_count(setting)));
		return;
	}
	append(value, "%s to %s", amount_text(setting, lowest).text,
	       amount_text(setting, highest).text);
	if (setting->scale != SCALE_RAPL_WINDOW)
		append(value, " in steps of %s",
		       amount_text(setting, setting_amount(setting, state, 1)).text);
}

struct value_text setting_choices(const struct setting *setting, const struct control_state *state)
{
	struct value_text value = {};

	if (setting->scale != SCALE_WORDS)
		append_range(&value, setting, state);
	for (const struct setting_word *word = setting->words; word && word->word; word++)
		append(&value, "%s%s", *value.text ? ", " : "", word->word);
	if (setting->enable)
		append(&value, ", off");
	return value;
}

static int fail_choices(const struct setting *setting, const struct control_state *state,
			enum uncadapt_code code, struct uncadapt_error *error)
{
	return fail(error, code, "%s; it takes %s",
		    code == UNCADAPT_ERR_LIMIT ? "out of range" : "not a valid value",
		    setting_choices(setting, state).text);
}

static bool parse_word(const struct setting *setting, const char *text, uint64_t *count)
{
	static const char *const switches[][2] = { { "0", "off" }, { "1", "on" } };
	const char *unnamed = text_after(text, UNNAMED);

	if (setting->scale == SCALE_WORDS && unnamed)
		return text_to_number(&unnamed, 0, count) && !*unnamed &&
		       !(*count & ~largest_count(setting));
	if (setting->scale == SCALE_WORDS)
		text = TEXT_LOOK_UP(switches, text) ?: text;
	for (const struct setting_word *word = setting->words; word && word->word; word++) {
		*count = word->count;
		if (!strcasecmp(word->word, text))
			return true;
	}
	return false;
}

static uint64_t nearest_count(const struct setting *setting, const struct control_state *state,
			      double amount)
{
	uint64_t best = 0;

	if (setting->scale != SCALE_RAPL_WINDOW)
		return (uint64_t)fmin(round(amount / setting_amount(setting, state, 1)), 0x1p63);
	for (uint64_t count = 1; count < WINDOW_COUNTS; count++)
		if (fabs(setting_amount(setting, state, count) - amount) <
		    fabs(setting_amount(setting, state, best) - amount))
			best = count;
	return best;
}

static int parse_number(const struct setting *setting, const struct control_state *state,
			const char *text, uint64_t *count, struct uncadapt_error *error)
{
	double asked, held, lowest, highest;
	bool is_close;

	if (setting->unit ? !setting_parse_amount(text, setting->unit, &asked) :
			    !text_to_number(&text, 0, count) || *text)
		return fail_choices(setting, state, UNCADAPT_ERR_INVALID, error);
	if (setting->unit)
		*count = nearest_count(setting, state, asked);
	else
		asked = (double)*count;
	held = setting_amount(setting, state, *count);
	is_close = fabs(held - asked) <= TOLERANCE * asked;

	/* Firmware sets values outside the range that it states, and they can be given back. */
	if (is_close && state->has_bits && *count == field_get(setting->mask, state->bits))
		return 0;
	find_range(setting, state, &lowest, &highest);
	if (*count > largest_count(setting) ||
	    (is_close ? held : asked) < lowest * (1 - AMOUNT_SLACK) ||
	    (is_close ? held : asked) > highest * (1 + AMOUNT_SLACK))
		return fail_choices(setting, state, UNCADAPT_ERR_LIMIT, error);
	if (is_close || setting->scale == SCALE_RAPL_WINDOW)
		return 0;
	*count -= held > asked;
	return fail(error, UNCADAPT_ERR_LIMIT,
		    "the register cannot hold that; the nearest are %s and %s",
		    setting_count_text(setting, state, *count).text,
		    setting_count_text(setting, state, *count + 1).text);
}

/* The message names neither the setting nor @text. */
int setting_encode(const struct setting *setting, const struct control_state *state,
		   const char *text, struct change *change, struct uncadapt_error *error)
{
	uint64_t count = 0;
	int err = 0;

	*change = (struct change){ setting->enable };
	if (setting->enable && !strcasecmp(text, "off"))
		return 0;
	if (!parse_word(setting, text, &count))
		err = setting->scale == SCALE_WORDS ?
			      fail_choices(setting, state, UNCADAPT_ERR_INVALID, error) :
			      parse_number(setting, state, text, &count, error);
	change->mask |= setting->mask;
	change->bits = field_put(setting->mask, count) | setting->enable;
	return err;
}
