// SPDX-License-Identifier: BSD-3-Clause
/* Ranges and alternatives in a name: hswep_unc_imc[0-1,4-5]::UNC_M_CAS_COUNT:[RD|WR]. */
#include <stdio.h>
#include <string.h>

#include "error.h"
#include "range.h"

struct expander {
	struct arena *arena;
	struct text_list *names;
	struct uncadapt_error *error;
	/* A choice is shorter than its brackets, so no name outgrows the text. */
	char name[MAX_ITEM_LENGTH + 1];
};

static int expand(struct expander *expander, size_t used, const char *text);

/* @choice has @length characters, and @rest follows its closing bracket. */
static int expand_choice(struct expander *expander, size_t used, const char *choice, size_t length,
			 const char *rest)
{
	const char *end = choice;
	uint64_t number, last;
	int err;

	if (strspn(choice, DIGITS "-") < length || !memchr(choice, '-', length)) {
		memcpy(expander->name + used, choice, length);
		return expand(expander, used + length, rest);
	}
	if (!text_to_range(&end, &number, &last) || end != choice + length)
		return fail(expander->error, UNCADAPT_ERR_INVALID,
			    "'%.*s' is not a range; write it from low to high, as in [0-7]",
			    (int)length, choice);
	do {
		const int digits = snprintf(expander->name + used, sizeof(expander->name) - used,
					    "%llu", (unsigned long long)number);

		err = expand(expander, used + digits, rest);
	} while (!err && number++ < last);
	return err;
}

/* Adds the names that start with the @used characters so far, and go on as @text says. */
static int expand(struct expander *expander, size_t used, const char *text)
{
	const size_t plain = strcspn(text, "[]");
	const char *open = text + plain, *close;
	int err = 0;

	memcpy(expander->name + used, text, plain);
	used += plain;
	if (!*open && expander->names->count == MAX_LIST_ITEMS)
		return fail(expander->error, UNCADAPT_ERR_LIMIT, "it stands for more than %d names",
			    MAX_LIST_ITEMS);
	if (!*open)
		return text_list_add(expander->arena, expander->names, expander->name, used) ?
			       fail_memory(expander->error) :
			       0;

	close = open + 1 + strcspn(open + 1, "[]");
	if (*open != '[' || *close != ']' || close == open + 1)
		return fail(
			expander->error, UNCADAPT_ERR_INVALID,
			"its brackets must each hold a range or choices, as in [0-7] or [RD|WR]");
	for (const char *choice = open + 1; choice <= close && !err; choice++) {
		const size_t length = strcspn(choice, "|,]");

		err = expand_choice(expander, used, choice, length, close + 1);
		choice += length;
	}
	return err;
}

/* @text is an item of text_split(). The last brackets vary fastest. */
int range_expand(struct arena *arena, const char *text, struct text_list *names,
		 struct uncadapt_error *error)
{
	struct expander expander = { arena, names, error };
	int err;

	*names = (struct text_list){};
	err = expand(&expander, 0, text);
	if (err)
		error_prefix(error, "%s", text);
	return err;
}

/* Of the PMU or box that @name starts with; 0 if it names none. */
size_t range_box_length(const char *name)
{
	const char *end = strstr(name, "::") ?: strchr(name, '/');

	return end ? end - name : 0;
}
