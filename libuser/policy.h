/* SPDX-License-Identifier: BSD-3-Clause */
/* Rule sets on their way to the module. Documentation/policy.md has the language. */
#ifndef UNCADAPT_POLICY_H
#define UNCADAPT_POLICY_H

#include "error.h"
#include "genl.h"
#include "setting.h"

#define ALL_BITS UINT64_MAX

#define fail_invalid(error, ...) fail(error, UNCADAPT_ERR_INVALID, __VA_ARGS__)

struct id_list {
	uint32_t *ids;
	uint32_t count;
};

/* Whom and where rules are for. */
struct grant {
	uint32_t flags;
	struct id_list users;
	struct id_list groups;
	bool has_cpus;
	uint8_t cpus[UAD_MAX_CPUS_SIZE];
};

struct uncadapt_policy {
	struct machine machine; /* its arena holds everything, with or without a module */
	struct settings settings;
	struct uncadapt_error no_machine; /* why the module could not be asked, if so */
	struct uncadapt_error fault; /* of a file that was added only in part */
	const char *name; /* of the one set that all files form; or NULL */
	struct grant given; /* for rules that no "for" line precedes */
	bool is_given_used;
	bool has_guessed_units; /* of RAPL, which this caller may not read */
	struct attributes attributes;
	struct text_list sets;
	struct text_list remarks;
	uint32_t rule_count;
	uint32_t unresolved_count; /* rules whose register is a name, with no module to ask */
};

/* What is left of a line. */
struct words {
	char *rest;
};

/* Which bits were taken out of a write mask, since no policy may open them. */
enum trim {
	TRIM_NONE,
	TRIM_INTERRUPT,
	TRIM_LOCK,
	TRIM_MIXED,
	TRIM_COUNT
};

/* A line that gives rules. */
struct rule_line {
	struct uncadapt_policy *policy;
	struct words words;
	struct attributes rules; /* out; none if it is optional and does not apply */
	enum trim trimmed; /* out */
	bool is_skipped; /* out: PEBS_ENABLE was left out */
	bool is_decimal; /* out: an address has no 0x */
	struct uncadapt_error *error;
};

/* policy.c */
PRINTF_LIKE(3)
int policy_remark(struct uncadapt_policy *policy, struct uncadapt_error *error, const char *format,
		  ...);
bool policy_register(const struct machine *machine, uint64_t address, struct uad_register *reg);

/* policy_check.c */
int policy_check_name(const char *name, struct uncadapt_error *error);
int policy_check_whole(struct uncadapt_policy *policy, struct uncadapt_error *error);

/* policy_words.c */
struct words words_of(char *line);
char *words_next(struct words *words);
int words_value(struct words *words, const char *keyword, char **value,
		struct uncadapt_error *error);
int words_end(struct words *words, struct uncadapt_error *error);

/* policy_grant.c */
int grant_add_ids(struct arena *arena, struct grant *grant, enum uad_attribute kind,
		  const char *list, struct uncadapt_error *error);
int grant_add_cpus(struct arena *arena, struct grant *grant, const char *list,
		   struct uncadapt_error *error);
int grant_parse(struct arena *arena, struct grant *grant, struct words *words,
		struct uncadapt_error *error);
bool grant_narrow(struct grant *grant, const struct grant *limit);
int grant_encode(struct arena *arena, const struct grant *grant, const char *place,
		 struct attributes *list);

/* policy_account.c */
int account_id(enum uad_attribute kind, const char *name, uint32_t *id,
	       struct uncadapt_error *error);
const char *account_name(struct arena *arena, enum uad_attribute kind, uint32_t id);

/* policy_rule.c */
int rule_parse(struct rule_line *line, const char *first_word);
int rule_add_register(struct rule_line *line, struct uad_register_rule rule);

/* policy_setting.c */
int rule_add_setting(struct rule_line *line, const struct control *control, bool is_write,
		     char *values, uint64_t floor_ns);

/* policy_profile.c */
#define PROFILE_NAMES "monitor, profile, tune and direct"
const char *profile_text(const char *name);

#endif
