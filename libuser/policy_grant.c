// SPDX-License-Identifier: BSD-3-Clause
/* Whom and where rules are for: for [privileged] [user A,B] [group G] [cpus LIST]. */
#include "policy.h"

int grant_add_ids(struct arena *arena, struct grant *grant, enum uad_attribute kind,
		  const char *list, struct uncadapt_error *error)
{
	struct id_list *ids = kind == UAD_ATTR_USER ? &grant->users : &grant->groups;
	struct text_list names;
	int err = text_split(arena, list, kind == UAD_ATTR_USER ? "user" : "group", &names, error);

	if (!err && grant->users.count + grant->groups.count + names.count > UAD_MAX_GRANT_IDS)
		return fail(error, UNCADAPT_ERR_LIMIT,
			    "rules can be for at most %d users and groups; make one group of them",
			    UAD_MAX_GRANT_IDS);
	for (uint32_t i = 0; i < names.count && !err; i++) {
		uint32_t *id = ARENA_APPEND(arena, ids->ids, ids->count);

		err = id ? account_id(kind, names.items[i], id, error) : fail_memory(error);
	}
	return err;
}

/* They need not be online, nor even exist: one file may serve several kinds of host. */
int grant_add_cpus(struct arena *arena, struct grant *grant, const char *list,
		   struct uncadapt_error *error)
{
	struct text_list ranges;
	const int err = text_split(arena, list, "CPU", &ranges, error);

	for (uint32_t i = 0; i < ranges.count && !err; i++) {
		const char *end = ranges.items[i];
		uint64_t cpu, last;

		if (!text_to_range(&end, &cpu, &last) || *end || last >= 8 * sizeof(grant->cpus))
			return fail_invalid(
				error,
				"'%.80s' is not a CPU or a range; write a list such as 0-3,8, below %zu",
				ranges.items[i], 8 * sizeof(grant->cpus));
		for (; cpu <= last; cpu++)
			grant->cpus[cpu / 8] |= 1U << cpu % 8;
	}
	grant->has_cpus = true;
	return err;
}

static int parse_clause(struct arena *arena, struct grant *grant, const char *word,
			struct words *words, struct uncadapt_error *error)
{
	enum {
		PRIVILEGED,
		USER,
		GROUP,
		CPUS
	};
	static const char *const keywords[] = { "privileged", "user", "group", "cpus" };
	const int keyword = TEXT_INDEX(keywords, word);
	char *list;
	int err;

	if (keyword < 0)
		return fail_invalid(
			error, "unexpected '%.80s'; 'for' takes privileged, user, group and cpus",
			word);
	if (keyword == PRIVILEGED) {
		grant->flags |= UAD_GRANT_PRIVILEGED;
		return 0;
	}
	err = words_value(words, word, &list, error);
	if (keyword == CPUS)
		return err ?: grant_add_cpus(arena, grant, list, error);
	return err   ?:
		       grant_add_ids(arena, grant, keyword == USER ? UAD_ATTR_USER : UAD_ATTR_GROUP,
				     list, error);
}

/* @words follow the "for". */
int grant_parse(struct arena *arena, struct grant *grant, struct words *words,
		struct uncadapt_error *error)
{
	const char *word;
	int err = 0;

	*grant = (struct grant){};
	while (!err && (word = words_next(words)))
		err = parse_clause(arena, grant, word, words, error);
	if (!err && !grant->flags && !grant->users.count && !grant->groups.count)
		return fail_invalid(error, "'for' names nobody; add privileged, user or group");
	return err;
}

static uint16_t cpus_size(const struct grant *grant)
{
	uint16_t size = sizeof(grant->cpus);

	while (size && !grant->cpus[size - 1])
		size--;
	return size;
}

/* Keeps only the CPUs of @limit, and says whether any is left. */
bool grant_narrow(struct grant *grant, const struct grant *limit)
{
	if (!limit->has_cpus)
		return true;
	for (size_t i = 0; i < sizeof(grant->cpus); i++)
		grant->cpus[i] = limit->cpus[i] & (grant->has_cpus ? grant->cpus[i] : 0xff);
	grant->has_cpus = true;
	return cpus_size(grant);
}

static int encode_words(struct arena *arena, enum uad_attribute type, const uint32_t *values,
			uint32_t count, const char *place, struct attributes *list)
{
	int err = 0;

	for (uint32_t i = 0; i < count && !err; i++)
		err = attributes_add(
			arena, list,
			(struct attribute){ type, sizeof(*values), &values[i], place });
	return err;
}

int grant_encode(struct arena *arena, const struct grant *grant, const char *place,
		 struct attributes *list)
{
	const struct attribute cpus = { UAD_ATTR_CPUS, cpus_size(grant), grant->cpus, place };
	const struct id_list *users = &grant->users, *groups = &grant->groups;

	if (encode_words(arena, UAD_ATTR_GRANT, &grant->flags, 1, place, list) ||
	    encode_words(arena, UAD_ATTR_USER, users->ids, users->count, place, list) ||
	    encode_words(arena, UAD_ATTR_GROUP, groups->ids, groups->count, place, list))
		return -ENOMEM;
	return grant->has_cpus ? attributes_add(arena, list, cpus) : 0;
}
