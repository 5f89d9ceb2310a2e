// SPDX-License-Identifier: BSD-3-Clause
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <uncore_adapt.h>

#include "error.h"
#include "period.h"
#include "text.h"

static const struct {
	const char *name;
	uint64_t ns;
} units[] = {
	{ "s", NS_PER_SEC }, { "ms", NS_PER_MS }, { "us", 1000 },
	{ "ns", 1 },	     { "\u00b5s", 1000 }, { "\u03bcs", 1000 },
};

/* In the largest unit that gives a whole number. */
struct period_text period_text(uint64_t period_ns)
{
	struct period_text result;
	size_t i = 0;

	while (period_ns % units[i].ns)
		i++;
	snprintf(result.text, sizeof(result.text), "%" PRIu64 "%s", period_ns / units[i].ns,
		 units[i].name);
	return result;
}

int period_check(uint64_t period_ns, struct uncadapt_error *error)
{
	if (!period_ns)
		return fail(error, UNCADAPT_ERR_LIMIT, "the period is 0; give one such as 10ms");
	if (period_ns > UAD_MAX_PERIOD_NS)
		return fail(error, UNCADAPT_ERR_LIMIT, "the period is longer than the limit of %s",
			    period_text(UAD_MAX_PERIOD_NS).text);
	return 0;
}

static uint64_t unit_ns(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcasecmp(name, units[i].name))
			return units[i].ns;
	return 0;
}

int uncadapt_parse_period(const char *text, uint64_t *period_ns, struct uncadapt_error *error)
{
	static const char digits[] = "0123456789";
	const char *whole = text + strspn(text, " \t");
	const char *point = whole + strspn(whole, digits);
	const char *fraction = point + (*point == '.');
	const char *end = fraction + strspn(fraction, digits);
	const char *name = end + strspn(end, " \t");
	const bool has_digits = point > whole || end > fraction;
	uint64_t unit = unit_ns(name), ns = 0;

	/* A bare 0 is refused for being 0, which says more than its lack of a unit. */
	if (has_digits && !*name && whole + strspn(whole, "0.") == end)
		return period_check(0, error);
	if (!has_digits || !unit)
		return fail(
			error, UNCADAPT_ERR_INVALID,
			"'%.100s' is not a period; give a number and a unit, as in 50us, 10ms or 1s",
			text);

	if (point > whole && (!text_to_number(&whole, 10, &ns) || ns > UAD_MAX_PERIOD_NS / unit))
		return period_check(UINT64_MAX, error);
	ns *= unit;
	for (; fraction < end; fraction++) {
		unit /= 10;
		ns += (*fraction - '0') * unit;
	}
	*period_ns = ns;
	return period_check(ns, error);
}
