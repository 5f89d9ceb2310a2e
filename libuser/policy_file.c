// SPDX-License-Identifier: BSD-3-Clause
/* A policy file's structure: which set and which grant each rule belongs to. */
#include <limits.h>
#include <string.h>
#include <strings.h>

#include "file.h"
#include "policy.h"

#define MAX_FILE_KIB 4096

/* Lines that earn the same remark. */
struct tally {
	const char *first;
	uint32_t count;
};

/* A set or a grant is sent only once it has a rule. */
struct reader {
	struct uncadapt_policy *policy;
	struct arena *arena;
	const char *path;
	const char *place;
	const char *set; /* from a "set" line; or NULL */
	const char *set_place;
	bool is_set_sent;
	struct grant grant;
	const char *grant_place; /* NULL without a "for" line */
	bool is_grant_sent;
	bool has_no_cpu;
	uint32_t live_lines;
	struct tally trimmed[TRIM_COUNT];
	struct tally skipped;
	struct tally decimal;
	struct uncadapt_error *error;
};

static int read_text(struct reader *reader, const char *origin, char *text);

static void tally_add(struct tally *tally, bool applies, const char *place)
{
	if (applies && !tally->count++)
		tally->first = place;
}

static int tally_remark(const struct reader *reader, const struct tally *tally, const char *remark)
{
	if (tally->count > 1)
		return policy_remark(reader->policy, reader->error, "%s and %u more: %s",
				     tally->first, tally->count - 1, remark);
	return tally->count ? policy_remark(reader->policy, reader->error, "%s: %s", tally->first,
					    remark) :
			      0;
}

static int name_after_file(struct reader *reader, const char **name)
{
	const char *base = basename(reader->path), *dot = strrchr(base, '.');
	int err;

	*name = arena_strndup(reader->arena, base, dot && dot > base ? dot - base : SSIZE_MAX);
	if (!*name)
		return fail_memory(reader->error);
	err = policy_check_name(*name, reader->error);
	if (err)
		error_append(reader->error, "; rename the file, or give --name");
	return err;
}

static int send_set(struct reader *reader)
{
	struct uncadapt_policy *policy = reader->policy;
	const char *name = policy->name ?: reader->set;
	const int err = name ? 0 : name_after_file(reader, &name);

	reader->is_set_sent = true;
	if (err || (policy->name && policy->sets.count))
		return err;
	for (uint32_t i = 0; i < policy->sets.count; i++)
		if (!strcmp(policy->sets.items[i], name))
			return fail_invalid(
				reader->error,
				"there are two rule sets '%s'; rename one, or join them with --name",
				name);
	if (text_list_add(reader->arena, &policy->sets, name, SIZE_MAX) ||
	    attributes_add(reader->arena, &policy->attributes,
			   (struct attribute){ UAD_ATTR_SET, strlen(name) + 1, name,
					       reader->set_place ?: reader->path }))
		return fail_memory(reader->error);
	return 0;
}

static int send_rule(struct reader *reader, struct attribute rule)
{
	struct uncadapt_policy *policy = reader->policy;
	const int err = reader->is_set_sent ? 0 : send_set(reader);

	if (err)
		return err;
	if (++policy->rule_count > UAD_MAX_LOAD_RULES)
		return fail(reader->error, UNCADAPT_ERR_LIMIT,
			    "one load takes at most %d rules; load the rest as another set",
			    UAD_MAX_LOAD_RULES);
	if (!reader->is_grant_sent &&
	    grant_encode(reader->arena, &reader->grant, reader->grant_place ?: reader->path,
			 &policy->attributes))
		return fail_memory(reader->error);
	reader->is_grant_sent = true;
	policy->is_given_used |= !reader->grant_place;
	rule.place = reader->place;
	return attributes_add(reader->arena, &policy->attributes, rule) ?
		       fail_memory(reader->error) :
		       0;
}

static int read_rule(struct reader *reader, const char *first_word, struct words words)
{
	struct rule_line line = { reader->policy, words, .error = reader->error };
	int err = rule_parse(&line, first_word);

	reader->live_lines += !line.is_skipped;
	tally_add(&reader->skipped, line.is_skipped, reader->place);
	tally_add(&reader->trimmed[line.trimmed], line.trimmed, reader->place);
	tally_add(&reader->decimal, line.is_decimal, reader->place);
	for (uint32_t i = 0; i < line.rules.count && !reader->has_no_cpu && !err; i++)
		err = send_rule(reader, line.rules.items[i]);
	return err;
}

static int read_grant(struct reader *reader, struct words *words)
{
	const int err = grant_parse(reader->arena, &reader->grant, words, reader->error);

	reader->grant_place = reader->place;
	reader->is_grant_sent = false;
	reader->has_no_cpu = !grant_narrow(&reader->grant, &reader->policy->given);
	if (err || !reader->has_no_cpu)
		return err;
	return policy_remark(reader->policy, reader->error,
			     "%s: --cpus leaves none of these CPUs, so their rules are left out",
			     reader->place);
}

/* Left out in silence, an empty set would leave the rules of its namesake in force. */
static int end_set(struct reader *reader)
{
	if (!reader->set || reader->is_set_sent || reader->policy->name)
		return 0;
	reader->place = reader->set_place;
	return fail_invalid(
		reader->error,
		"the set '%s' has no rule that applies here; 'uncadapt policy drop' removes a set",
		reader->set);
}

static int read_set(struct reader *reader, const char *name)
{
	const int err = end_set(reader) ?: policy_check_name(name, reader->error);

	reader->set = name;
	reader->set_place = reader->place;
	reader->grant = reader->policy->given;
	reader->grant_place = NULL;
	reader->is_set_sent = false;
	reader->is_grant_sent = false;
	reader->has_no_cpu = false;
	return err;
}

static int read_profile(struct reader *reader, const char *name)
{
	const char *shipped = profile_text(name);
	char *text = shipped ? arena_strndup(reader->arena, shipped, SIZE_MAX) : NULL;

	if (!shipped)
		return fail(reader->error, UNCADAPT_ERR_UNKNOWN_NAME,
			    "there is no profile '%.80s', only " PROFILE_NAMES, name);
	return text ? read_text(reader, NULL, text) : fail_memory(reader->error);
}

static int read_line(struct reader *reader, const char *first_word, struct words words)
{
	const bool is_set = !strcasecmp(first_word, "set");
	char *name;
	int err;

	if (!strcasecmp(first_word, "for"))
		return read_grant(reader, &words);
	if (!is_set && strcasecmp(first_word, "profile"))
		return read_rule(reader, first_word, words);
	err = words_value(&words, first_word, &name, reader->error) ?:
		      words_end(&words, reader->error);
	return err ?: is_set ? read_set(reader, name) : read_profile(reader, name);
}

/* With no @origin, the line that includes the text stands for all of it. */
static int read_text(struct reader *reader, const char *origin, char *text)
{
	int err = 0;

	for (unsigned int number = 1; *text && !err; number++) {
		struct words words = words_of(file_next_line(&text));
		const char *first_word = words_next(&words);

		if (first_word && origin)
			reader->place = arena_printf(reader->arena, "%s:%u", origin, number);
		if (!reader->place)
			return fail_memory(reader->error);
		if (first_word)
			err = read_line(reader, first_word, words);
	}
	return err;
}

/* A profile's name never means a file, or the current directory would decide what root grants. */
static int read_path(struct reader *reader)
{
	char *text;
	int err;

	if (profile_text(reader->path)) {
		reader->set = text_to_lower(arena_strndup(reader->arena, reader->path, SIZE_MAX));
		return read_profile(reader, reader->path);
	}
	err = file_read(reader->arena, reader->path, MAX_FILE_KIB, &text, reader->error);
	if (err == -ENOENT && !strpbrk(reader->path, "/."))
		error_append(reader->error, "; the profiles are " PROFILE_NAMES);
	return err ?: read_text(reader, reader->path, text);
}

static int remark_on_trimming(const struct reader *reader)
{
	static const char *const remarks[TRIM_COUNT] = {
		[TRIM_INTERRUPT] =
			"interrupt-enable bits are taken out of the write mask, since no policy may open them",
		[TRIM_LOCK] =
			"a bit that stays set until reboot is taken out of the write mask, since its write could not be undone",
		[TRIM_MIXED] =
			"bits that the kernel relies on are taken out of the write mask, since no policy may open them",
	};
	int err = 0;

	for (enum trim trim = TRIM_NONE + 1; trim < TRIM_COUNT && !err; trim++)
		err = tally_remark(reader, &reader->trimmed[trim], remarks[trim]);
	return err;
}

static int read_whole(struct reader *reader)
{
	const uint32_t rules_before = reader->policy->rule_count;
	const int err = read_path(reader) ?: end_set(reader);

	if (err)
		return err;
	reader->place = reader->path;
	if (!reader->live_lines)
		return fail_invalid(
			reader->error,
			"it has no live entry; if its rules are commented out, remove the # before those to allow");
	if (reader->policy->rule_count == rules_before)
		return fail_invalid(reader->error,
				    "none of its rules applies to this chip and these CPUs");
	return remark_on_trimming(reader) ?:
		       tally_remark(reader, &reader->skipped, "PEBS_ENABLE is left out, since no policy may open it") ?:
		       tally_remark(reader, &reader->decimal,
				    "a number with no 0x is not hex, just as in msr-safe");
}

int uncadapt_policy_add(struct uncadapt_policy *policy, const char *path,
			struct uncadapt_error *error)
{
	struct arena *arena = &policy->machine.arena;
	const char *copy = arena_strndup(arena, path, SIZE_MAX);
	struct uncadapt_error cause;
	struct reader reader = {
		policy, arena, copy, copy, .grant = policy->given, .error = &cause,
	};

	if (!(copy ? read_whole(&reader) : fail_memory(&cause)))
		return 0;
	error_prefix(&cause, "%s", reader.place ?: path);
	policy->fault = cause;
	return fail_with(error, &cause);
}
