// SPDX-License-Identifier: BSD-3-Clause
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "quantity.h"
#include "util.h"

static const char *const prefixes[] = { "n", "u", "m", "", "k", "M", "G", "T", "P", "E" };

enum {
	NANO,
	MICRO,
	MILLI,
	ONE,
	EXA = ARRAY_SIZE(prefixes) - 1
};

static const struct unit {
	const char *name;
	const char *symbol; /* what follows the prefix */
	int smallest_prefix;
	int largest_prefix;
} units[] = {
	{ "W", "W", MILLI, EXA }, { "J", "J", MICRO, EXA },  { "B/s", "B/s", ONE, EXA },
	{ "B", "B", ONE, EXA },	  { "Hz", "Hz", ONE, EXA },  { "1/s", "/s", ONE, EXA },
	{ "s", "s", NANO, ONE },  { "count", "", ONE, EXA }, { "1", "", ONE, ONE },
};

static struct unit find_unit(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (!strcmp(units[i].name, name))
			return units[i];
	}
	return (struct unit){ name, name, ONE, ONE };
}

struct quantity quantity_scaled(double value, const char *unit_name)
{
	const struct unit unit = find_unit(unit_name);
	struct quantity result = { 0 };
	int prefix = ONE;

	/* The limits are where two decimals round up to the next prefix. */
	for (; fabs(value) >= 999.995 && prefix < unit.largest_prefix; prefix++)
		value /= 1000;
	for (; value && fabs(value) < 0.999995 && prefix > unit.smallest_prefix; prefix--)
		value *= 1000;
	snprintf(result.number, sizeof(result.number), fabs(value) < 1e20 ? "%.2f" : "%.2e", value);
	if (prefix != ONE || *unit.symbol)
		snprintf(result.unit, sizeof(result.unit), " %s%.24s", prefixes[prefix],
			 unit.symbol);
	return result;
}

struct quantity quantity_duration(uint64_t ns)
{
	return quantity_scaled((double)ns / NS_PER_S, "s");
}

struct quantity quantity_grouped(uint64_t count)
{
	struct quantity result = { 0 };
	char digits[sizeof("18446744073709551615")];
	int length = snprintf(digits, sizeof(digits), "%" PRIu64, count);
	char *end = result.number;

	for (int i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			*end++ = ',';
		*end++ = digits[i];
	}
	return result;
}

struct quantity quantity_of(const struct uncadapt_event *event, const struct uncadapt_value *value)
{
	struct quantity result = { 0 };

	if (!(value->flags & UNCADAPT_VALID))
		result = (struct quantity){ "invalid" };
	else if (!event->is_integer)
		result = quantity_scaled(value->value, event->unit);
	else if (event->kind == UNCADAPT_LEVEL)
		snprintf(result.number, sizeof(result.number), "0x%" PRIx64, value->integer);
	else
		result = quantity_grouped(value->integer);
	if (value->flags & UNCADAPT_PARTIAL)
		result.unit[strlen(result.unit)] = '*';
	return result;
}

struct quantity quantity_of_software(const struct uncadapt_event *event,
				     const struct uncadapt_value *value)
{
	const bool is_negative = value->value < 0;
	struct quantity result;

	if (!(value->flags & UNCADAPT_VALID))
		return (struct quantity){ "unavailable" };
	if (!event->is_integer)
		return quantity_of(event, value);
	result = quantity_grouped(is_negative ? -value->integer : value->integer);
	if (is_negative) {
		memmove(result.number + 1, result.number, sizeof(result.number) - 1);
		result.number[0] = '-';
	}
	if (strcmp(event->unit, "count"))
		snprintf(result.unit, sizeof(result.unit), " %s", event->unit);
	return result;
}

bool event_accumulates(const struct uncadapt_event *event)
{
	return event->total_unit;
}

struct quantity quantity_accumulated(const struct uncadapt_event *event,
				     const struct uncadapt_value *total)
{
	const struct uncadapt_event amount = { .unit = event->total_unit };
	struct uncadapt_value product = *total;

	if (event->kind == UNCADAPT_AMOUNT)
		return quantity_of(event, total);
	product.value *= (double)total->interval_ns / NS_PER_S;
	return quantity_of(&amount, &product);
}
