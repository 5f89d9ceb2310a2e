// SPDX-License-Identifier: BSD-3-Clause
/* What stands between perf's slashes: event=0x04,umask=0x03 or cas_count_read,name=reads. */
#include <string.h>
#include <strings.h>

#include "error.h"
#include "pmu.h"
#include "sysfs.h"
#include "terms.h"
#include "vendor.h"

static const char *const config_words[] = { "config", "config1", "config2" };

/* These are about sampling, and do not change a count. */
static const char *const idle_terms[] = { "period", "freq", "metric-id" };

struct term_text {
	char *name;
	char *value; /* or NULL */
};

/* Cuts the first term off @list, which is NULL after the last. A value may be in quotes. */
static struct term_text take_term(char **list)
{
	struct term_text term;
	char *end = *list + strcspn(*list, "=,");
	char *quote = end[0] == '=' && end[1] == '\'' ? strchr(end + 2, '\'') : NULL;

	term.name = *list + strspn(*list, " ");
	term.value = NULL;
	if (*end == '=') {
		*end = '\0';
		term.value = end + 1 + !!quote;
		end = quote ?: term.value;
	}
	*list = strchr(end, ',');
	if (*list)
		*(*list)++ = '\0';
	if (quote)
		*quote = '\0';
	text_to_lower(term.name);
	return term;
}

static int parse_value(const struct encoder *encoder, struct term_text term, uint64_t *value)
{
	const char *text = term.value ?: "1";

	if (text_to_number(&text, 0, value) && !*text)
		return 0;
	return fail(encoder->error, UNCADAPT_ERR_INVALID,
		    "'%s' is not a value for %s; write a 64-bit number such as 3 or 0x1f",
		    term.value, term.name);
}

/* @format is such as "config:0-7,32-35", whose ranges take the value's bits from the lowest. */
static int set_field(struct encoder *encoder, struct term_text term, const char *format)
{
	const char *ranges = strchr(format, ':');
	const char *name = arena_strndup(&encoder->machine->arena, format, strcspn(format, ":"));
	uint64_t value, first, last;
	unsigned int width = 0;
	int word;

	if (!name)
		return fail_memory(encoder->error);
	word = TEXT_INDEX(config_words, name);
	if (word < 0 || !ranges)
		return fail(encoder->error, UNCADAPT_ERR_UNAVAILABLE,
			    "%s lies in %s, which the module cannot pass on", term.name, format);
	if (parse_value(encoder, term, &value))
		return -EINVAL;

	for (ranges++; text_to_range(&ranges, &first, &last); ranges += *ranges == ',') {
		for (uint64_t bit = first; bit <= last && bit < 64; bit++, width++, value >>= 1) {
			encoder->event.config[word] &= ~(1ULL << bit);
			encoder->event.config[word] |= (value & 1) << bit;
		}
	}
	if (!value)
		return 0;
	return fail(encoder->error, UNCADAPT_ERR_LIMIT,
		    "%s=%s is too large: %s has %u bit%s for it", term.name, term.value,
		    pmu_kind(encoder->pmu).text, width, width == 1 ? "" : "s");
}

/* Returns 1 if the PMU has no such field. */
static int apply_field(struct encoder *encoder, struct term_text term)
{
	const int word = TEXT_INDEX(config_words, term.name);
	struct sysfs_text format;
	uint64_t value;

	if (word >= 0) {
		if (parse_value(encoder, term, &value))
			return -EINVAL;
		encoder->event.config[word] = value;
		return 0;
	}
	if (sysfs_read(&format, encoder->machine, encoder->pmu, "format/%s", term.name))
		return set_field(encoder, term, format.text);
	return TEXT_INDEX(idle_terms, term.name) < 0;
}

static int fail_unknown(const struct encoder *encoder, struct term_text term)
{
	const struct text_list fields = sysfs_list(encoder->machine, encoder->pmu, "format");
	const struct text_list events = sysfs_list(encoder->machine, encoder->pmu, "events");
	const struct pmu_name kind = pmu_kind(encoder->pmu);

	if (!fields.count && !events.count)
		return fail(encoder->error, UNCADAPT_ERR_UNAVAILABLE,
			    "'%s' needs the files of %s in " SYSFS_PMUS
			    ", which are not there; without them, write %s/config=NUMBER/",
			    term.name, encoder->pmu, kind.text);
	if (term.value || !events.count)
		return fail(encoder->error, UNCADAPT_ERR_UNKNOWN_NAME,
			    "%s has no term '%s'; it has %s", kind.text, term.name,
			    text_join(&fields).text);
	return fail(encoder->error, UNCADAPT_ERR_UNKNOWN_NAME, "%s has no event '%s'; it has %s",
		    kind.text, term.name, text_join(&events).text);
}

/* The terms that an event's name stands for. They name no further event. */
static int apply_definition(struct encoder *encoder, const char *terms)
{
	char *list = arena_strndup(&encoder->machine->arena, terms, SIZE_MAX);
	int err = list ? 0 : fail_memory(encoder->error);

	while (list && !err) {
		const struct term_text term = take_term(&list);

		err = apply_field(encoder, term);
		/* Linux has other names for these bits of a power control unit. */
		if (err > 0 && !strcmp(term.name, "umask"))
			err = set_field(encoder, term, "config:8-15");
		if (err > 0)
			err = fail_unknown(encoder, term);
	}
	return err;
}

static int apply_sysfs_event(struct encoder *encoder, const char *name, const char *terms)
{
	struct source *source = encoder->source;
	struct sysfs_text content;
	const char *scale = content.text;

	if (sysfs_read(&content, encoder->machine, encoder->pmu, "events/%s.snapshot", name))
		return fail(encoder->error, UNCADAPT_ERR_UNAVAILABLE,
			    "it is a level, and the module reads a PMU's events only as counts");
	if (sysfs_read(&content, encoder->machine, encoder->pmu, "events/%s.scale", name) &&
	    !text_to_double(&scale, &source->scale))
		return fail(encoder->error, UNCADAPT_ERR_UNAVAILABLE,
			    "the kernel gives '%.40s' as its scale", scale);
	if (sysfs_read(&content, encoder->machine, encoder->pmu, "events/%s.unit", name))
		source->unit = arena_strndup(&encoder->machine->arena, content.text, SIZE_MAX);
	return source->unit ? apply_definition(encoder, terms) : fail_memory(encoder->error);
}

/* Returns 1 if the PMU has no such event. */
static int apply_event(struct encoder *encoder, const char *name)
{
	const struct vendor_event *event;
	struct sysfs_text terms;
	const char *digits = text_after(name, "r");
	uint64_t raw;
	int err;

	if (sysfs_read_event(&terms, encoder->machine, encoder->pmu, &name))
		return apply_sysfs_event(encoder, name, terms.text);
	if (digits && text_to_number(&digits, text_after(digits, "0x") ? 0 : 16, &raw) &&
	    !*digits) {
		encoder->event.config[0] = raw;
		return 0;
	}
	err = vendor_find(encoder->machine, name, encoder->pmu, &event, encoder->error);
	if (err || !event)
		return err ?: 1;
	if (!event->terms)
		return fail(encoder->error, UNCADAPT_ERR_UNAVAILABLE, "%s", event->caveat);
	encoder->source->scale = event->scale;
	encoder->source->unit = event->unit;
	encoder->source->caveat = event->caveat;
	return apply_definition(encoder, event->terms);
}

static int apply_label(const struct encoder *encoder, const char *label)
{
	encoder->source->label = label;
	if (label && *label && text_is_printable(label))
		return 0;
	return fail(encoder->error, UNCADAPT_ERR_INVALID,
		    "name= needs a printable name, as in name=reads");
}

static int apply_term(struct encoder *encoder, struct term_text term)
{
	int err;

	if (!*term.name)
		return fail(encoder->error, UNCADAPT_ERR_INVALID,
			    "it has an empty term; write terms as in cpu/event=0xc7,umask=0x01/");
	if (!strcmp(term.name, "name"))
		return apply_label(encoder, term.value);
	err = apply_field(encoder, term);
	if (err > 0 && !term.value)
		err = apply_event(encoder, term.name);
	return err > 0 ? fail_unknown(encoder, term) : err;
}

/* A later term overrides the bits of an earlier one. */
int terms_encode(struct encoder *encoder, const char *terms)
{
	char *list = arena_strndup(&encoder->machine->arena, terms, SIZE_MAX);
	int err = list ? 0 : fail_memory(encoder->error);

	memset(encoder->event.config, 0, sizeof(encoder->event.config));
	while (list && !err)
		err = apply_term(encoder, take_term(&list));
	return err;
}
