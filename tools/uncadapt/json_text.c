// SPDX-License-Identifier: BSD-3-Clause
#include <json-c/json_object.h>
#include <string.h>

#include "decimal.h"
#include "json_text.h"

char *json_string(const char *text)
{
	static const char less_than[] = "\\u003c";
	struct json_object *string = allocated(json_object_new_string(text));
	const char *quoted = json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE);
	char *result = xcalloc(strlen(quoted) + 1, sizeof(less_than));

	for (char *end = result; *quoted; quoted++)
		end = *quoted == '<' ? stpcpy(end, less_than) : mempcpy(end, quoted, 1);
	json_object_put(string);
	return result;
}

char *json_member(const char *key, const char *text)
{
	char *string = json_string(text);
	char *member = xasprintf("\"%s\":%s", key, string);

	free(string);
	return member;
}

void json_print_member(struct output *output, const char *key, const char *text)
{
	char *member = text ? json_member(key, text) : NULL;

	if (member)
		output_printf(output, "%s,", member);
	free(member);
}

void json_print_seconds(struct output *output, const char *key, int64_t ns)
{
	char text[DECIMAL_SIZE];

	*decimal_seconds(text, ns) = '\0';
	output_printf(output, "\"%s\":%s,", key, text);
}
