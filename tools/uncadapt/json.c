// SPDX-License-Identifier: BSD-3-Clause
/* --json: one document, streamed. What is known only at the end comes after the values. */
#include <inttypes.h>

#include "json_text.h"
#include "rows.h"

struct json {
	struct printer printer;
	struct rows *rows;
	bool has_values;
};

struct json_converter {
	struct converter converter;
	struct rows **rows;
	bool has_values;
};

static struct row_text describe(const char *device, const struct uncadapt_event *event,
				const char *)
{
	char *where = json_member("device", device);
	char *what = json_member("event", event->name);
	char *unit = json_member("unit", event->unit);
	struct row_text text = { xasprintf(",%s,%s,\"value\":", where, what),
				 xasprintf(",%s%s", unit,
					   event->is_estimate ? ",\"estimate\":true" : "") };

	free(where);
	free(what);
	free(unit);
	return text;
}

static struct row_text describe_with_host(const char *device, const struct uncadapt_event *event,
					  const char *host)
{
	const struct row_text alone = describe(device, event, host);
	char *where = json_member("host", host);
	const struct row_text text = { alone.before_value,
				       xasprintf("%s,%s", alone.after_value, where) };

	free(alone.after_value);
	free(where);
	return text;
}

static void print_start(struct output *output, uint64_t unix_ns)
{
	if (unix_ns)
		json_print_seconds(output, "start_unix_s", unix_ns);
	else
		output_printf(output, "\"start_unix_s\":null,");
}

static void print_head(struct output *output, const struct uncadapt_info *info)
{
	output_printf(output, "{");
	json_print_member(output, "host", info->host);
	json_print_member(output, "chip", info->chip);
	json_print_seconds(output, "period_s", info->period_ns);
}

static void print_tail(struct output *output, const struct uncadapt_info *info)
{
	print_start(output, info->start_ns ? info->start_ns + info->realtime_offset_ns : 0);
	json_print_seconds(output, "duration_s", run_duration_ns(info));
	output_printf(output,
		      "\"delivered\":%" PRIu64 ",\"lost\":%" PRIu64 ",\"missed\":%" PRIu64
		      ",\"throttled\":%" PRIu64 ",\"complete\":%s}\n",
		      info->delivered, info->lost, info->missed, info->throttled,
		      info->finished && !info->truncated ? "true" : "false");
}

/* The comma leads, so that a line is complete as soon as its value is known. */
static void print_values(struct rows *rows, struct output *output, bool *has_values,
			 const struct uncadapt_value *values, int count)
{
	static const char partial[] = ",\"partial\":true";

	for (int i = 0; i < count; i++) {
		rows_print(rows, output,
			   *has_values ? ",{\"time_s\":" : " {\"time_s\":", &values[i]);
		if (values[i].flags & UNCADAPT_PARTIAL)
			output_write(output, partial, sizeof(partial) - 1);
		output_write(output, "}\n", 2);
		*has_values = true;
	}
}

static void json_values(struct printer *printer, const struct uncadapt_value *values, int count)
{
	struct json *json = (struct json *)printer;

	print_values(json->rows, printer->output, &json->has_values, values, count);
}

static void json_finish(struct printer *printer)
{
	output_printf(printer->output, "],");
	print_tail(printer->output, uncadapt_info(printer->session));
	rows_free(((struct json *)printer)->rows);
	free(printer);
}

struct printer *json_new(const struct uncadapt_session *session, struct output *output)
{
	const struct uncadapt_info *info = uncadapt_info(session);
	struct json *json = xcalloc(1, sizeof(*json));

	json->printer = (struct printer){ session, output, json_values, json_finish };
	json->rows = rows_new(session, &info->start_ns, "null", describe);
	print_head(output, info);
	output_printf(output, "\"values\":[\n");
	return &json->printer;
}

static void convert(struct converter *converter, const struct recording *recording,
		    const struct uncadapt_value *values, int count)
{
	struct json_converter *json = (struct json_converter *)converter;

	print_values(json->rows[recording - converter->timeline->recordings], converter->output,
		     &json->has_values, values, count);
}

static void print_recordings(struct output *output, const struct timeline *timeline)
{
	print_start(output, timeline->start_unix_ns);
	output_printf(output, "\"recordings\":[\n");
	for (uint32_t i = 0; i < timeline->count; i++) {
		output_printf(output, i ? "," : " ");
		print_head(output, timeline->recordings[i].info);
		print_tail(output, timeline->recordings[i].info);
	}
	output_printf(output, "]}\n");
}

static void finish_conversion(struct converter *converter)
{
	output_printf(converter->output, "],");
	if (converter->timeline->count == 1)
		print_tail(converter->output, converter->timeline->recordings->info);
	else
		print_recordings(converter->output, converter->timeline);
	rows_free_each(((struct json_converter *)converter)->rows);
	free(converter);
}

struct converter *json_converter_new(struct converter base, const char *)
{
	const bool is_alone = base.timeline->count == 1;
	struct json_converter *json = xcalloc(1, sizeof(*json));

	base.values = convert;
	base.finish = finish_conversion;
	*json = (struct json_converter){
		base, rows_new_each(base.timeline, "null", is_alone ? describe : describe_with_host)
	};
	if (is_alone)
		print_head(base.output, base.timeline->recordings->info);
	output_printf(base.output, "%s\"values\":[\n", is_alone ? "" : "{");
	return &json->converter;
}
