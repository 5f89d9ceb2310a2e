// SPDX-License-Identifier: BSD-3-Clause
/* --json: one document, streamed. What is known only at the end comes after the values. */
#include <inttypes.h>
#include <json-c/json_object.h>

#include "decimal.h"
#include "rows.h"

struct json {
	struct printer printer;
	struct rows *rows;
	bool has_values;
};

/* Returns "@key":"@text" as a new string. */
static char *member(const char *key, const char *text)
{
	struct json_object *string = allocated(json_object_new_string(text));
	char *result =
		xasprintf("\"%s\":%s", key,
			  json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));

	json_object_put(string);
	return result;
}

static struct row_text describe(const char *device, const struct uncadapt_event *event,
				const char *)
{
	char *where = member("device", device);
	char *what = member("event", event->name);
	char *unit = member("unit", event->unit);
	struct row_text text = { xasprintf(",%s,%s,\"value\":", where, what),
				 xasprintf(",%s%s", unit,
					   event->is_estimate ? ",\"estimate\":true" : "") };

	free(where);
	free(what);
	free(unit);
	return text;
}

static void print_seconds(struct output *output, const char *key, uint64_t ns)
{
	char text[DECIMAL_SIZE];

	*decimal_seconds(text, (int64_t)ns) = '\0';
	output_printf(output, "\"%s\":%s,", key, text);
}

static void json_values(struct printer *printer, const struct uncadapt_value *values, int count)
{
	static const char partial[] = ",\"partial\":true";
	struct json *json = (struct json *)printer;

	/* The comma leads, so that a line is complete as soon as its value is known. */
	for (int i = 0; i < count; i++) {
		rows_print(json->rows, printer->output,
			   json->has_values ? ",{\"time_s\":" : " {\"time_s\":", &values[i]);
		if (values[i].flags & UNCADAPT_PARTIAL)
			output_write(printer->output, partial, sizeof(partial) - 1);
		output_write(printer->output, "}\n", 2);
		json->has_values = true;
	}
}

static void json_finish(struct printer *printer)
{
	const struct uncadapt_info *info = uncadapt_info(printer->session);
	struct json *json = (struct json *)printer;
	struct output *output = printer->output;

	output_printf(output, "],");
	if (info->start_ns)
		print_seconds(output, "start_unix_s", info->start_ns + info->realtime_offset_ns);
	else
		output_printf(output, "\"start_unix_s\":null,");
	print_seconds(output, "duration_s", run_duration_ns(info));
	output_printf(output,
		      "\"delivered\":%" PRIu64 ",\"lost\":%" PRIu64 ",\"missed\":%" PRIu64
		      ",\"throttled\":%" PRIu64 ",\"complete\":%s}\n",
		      info->delivered, info->lost, info->missed, info->throttled,
		      info->finished && !info->truncated ? "true" : "false");
	rows_free(json->rows);
	free(json);
}

struct printer *json_new(const struct uncadapt_session *session, struct output *output)
{
	const struct uncadapt_info *info = uncadapt_info(session);
	struct json *json = xcalloc(1, sizeof(*json));
	char *host = member("host", info->host);
	char *chip = member("chip", info->chip);

	json->printer = (struct printer){ session, output, json_values, json_finish };
	json->rows = rows_new(session, "null", describe);
	output_printf(output, "{%s,%s,", host, chip);
	print_seconds(output, "period_s", info->period_ns);
	output_printf(output, "\"values\":[\n");
	free(host);
	free(chip);
	return &json->printer;
}
