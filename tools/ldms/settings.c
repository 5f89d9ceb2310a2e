// SPDX-License-Identifier: BSD-3-Clause
#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <uncadapt.h>

#include "settings.h"

#define MAX_FILE_SIZE	(1 << 20)
#define BLANKS		" \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define FILE_FORM	"write {\"schema\": \"node\", \"events\": [\"mem.read\", \"PAPI_TOT_INS\"]}"

static int add_names(struct settings *settings, const char *list, struct log *log)
{
	while (*(list += strspn(list, "," BLANKS))) {
		size_t length = uncadapt_name_length(list);

		while (strchr(BLANKS, list[length - 1]))
			length--;
		if (settings->name_count == MAX_EVENTS)
			return refuse(log, "more than %d events are named; name fewer", MAX_EVENTS);
		settings->names[settings->name_count] = strndup(list, length);
		if (!settings->names[settings->name_count++])
			return out_of_memory(log);
		list += length;
	}
	return 0;
}

static json_object *find_member(json_object *object, const char *name)
{
	if (!json_object_is_type(object, json_type_object))
		return NULL;
	json_object_object_foreach(object, key, value) {
		if (!strcasecmp(key, name))
			return value;
	}
	return NULL;
}

static int take_members(struct settings *settings, const char *path, json_object *root,
			struct log *log)
{
	json_object *events = find_member(root, "events"), *schema = find_member(root, "schema");
	int err = 0;

	if (!json_object_is_type(events, json_type_array))
		return refuse(log, "%s has no list of \"events\"; " FILE_FORM, path);
	if (schema && !json_object_get_string_len(schema))
		return refuse(log, "%s: \"schema\" is not a name in quotes; " FILE_FORM, path);
	settings->schema = schema ? strdup(json_object_get_string(schema)) : NULL;
	if (schema && !settings->schema)
		return out_of_memory(log);
	for (size_t i = 0; i < json_object_array_length(events) && !err; i++) {
		json_object *name = json_object_array_get_idx(events, i);

		if (!json_object_is_type(name, json_type_string))
			return refuse(log, "%s: event %zu is not a name in quotes; " FILE_FORM,
				      path, i + 1);
		err = add_names(settings, json_object_get_string(name), log);
	}
	return err;
}

static unsigned int line_at(const char *text, size_t offset)
{
	unsigned int line = 1;

	while (offset--)
		line += *text++ == '\n';
	return line;
}

/* A null byte follows the @size bytes of @text. */
static int parse_file(struct settings *settings, const char *path, const char *text, size_t size,
		      struct log *log)
{
	json_tokener *tokener = json_tokener_new();
	enum json_tokener_error status;
	json_object *root;
	size_t end;
	int err;

	if (!tokener)
		return out_of_memory(log);
	root = json_tokener_parse_ex(tokener, text, (int)size + 1);
	status = json_tokener_get_error(tokener);
	end = json_tokener_get_parse_end(tokener);
	if (status || end < size)
		err = refuse(log, "%s:%u: not JSON (%s); " FILE_FORM, path, line_at(text, end),
			     status ? json_tokener_error_desc(status) : "text after the end");
	else
		err = take_members(settings, path, root, log);
	json_object_put(root);
	json_tokener_free(tokener);
	return err;
}

static int read_file(struct settings *settings, const char *path, struct log *log)
{
	char *text = calloc(1, MAX_FILE_SIZE + 2);
	FILE *file = text ? fopen(path, "re") : NULL;
	const size_t size = file ? fread(text, 1, MAX_FILE_SIZE + 1, file) : 0;
	const size_t start = size && !strncmp(text, BYTE_ORDER_MARK, 3) ? 3 : 0;
	int err;

	if (!file || ferror(file))
		err = refuse(log, "cannot read cfg_file=%s: %s", path, strerror(errno));
	else if (size > MAX_FILE_SIZE)
		err = refuse(log, "%s is larger than 1 MiB; is it the right file?", path);
	else
		err = parse_file(settings, path, text + start, size - start, log);
	if (file)
		fclose(file);
	free(text);
	return err;
}

int settings_read(struct settings *settings, const struct config_line *line, struct log *log)
{
	const char *cumulative = line->cumulative ?: "0";
	int err = 0;

	settings->is_cumulative = !strcmp(cumulative, "1");
	if (!settings->is_cumulative && strcmp(cumulative, "0"))
		return refuse(log, "cumulative=%s is not valid; write 0 or 1", cumulative);
	if (line->cfg_file)
		err = read_file(settings, line->cfg_file, log);
	if (!err && line->events)
		err = add_names(settings, line->events, log);
	if (!err && !settings->name_count)
		return refuse(log, "no event is named; give events=mem.read,... or cfg_file=PATH");
	return err;
}

void settings_free(struct settings *settings)
{
	for (unsigned int i = 0; i < settings->name_count; i++)
		free(settings->names[i]);
	free(settings->schema);
}
