// SPDX-License-Identifier: BSD-3-Clause
/* The words of a line of policy. */
#include <string.h>

#include "policy.h"

#define BLANKS " \t"

/* Closes up lists such as "1, 3", so that each is one word. */
struct words words_of(char *line)
{
	char *end = line;

	for (const char *c = line; *c;) {
		const size_t blanks = strspn(c, BLANKS);

		if (!blanks)
			*end++ = *c++;
		else if (end > line && end[-1] != ',' && c[blanks] != ',')
			*end++ = ' ';
		c += blanks;
	}
	*end = '\0';
	return (struct words){ line };
}

/* NULL at the end. */
char *words_next(struct words *words)
{
	return words->rest && *words->rest ? strsep(&words->rest, " ") : NULL;
}

/* The word that must follow @keyword. */
int words_value(struct words *words, const char *keyword, char **value,
		struct uncadapt_error *error)
{
	*value = words_next(words);
	return *value ? 0 : fail_invalid(error, "something must follow '%s'", keyword);
}

int words_end(struct words *words, struct uncadapt_error *error)
{
	const char *word = words_next(words);

	return word ? fail_invalid(error, "unexpected '%.80s'; a comment starts with #", word) : 0;
}
