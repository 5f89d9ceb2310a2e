// SPDX-License-Identifier: BSD-3-Clause
/* --html: the page, the plotting library, and an outline of the data as data.js describes it. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "../uncadapt/json_text.h"
#include "outline.h"
#include "page.h"

struct html {
	struct converter converter;
	struct outline outline;
};

enum field {
	SUM,
	WEIGHT,
	LEAST,
	MOST,
};

static void convert(struct converter *converter, const struct recording *recording,
		    const struct uncadapt_value *values, int count)
{
	for (int i = 0; i < count && !*converter->has_failed; i++) {
		if (outline_add(&((struct html *)converter)->outline, recording, &values[i]))
			continue;
		say("a page has room for %d series; choose fewer with -e and -d",
		    MAX_OUTLINED_SERIES);
		*converter->has_failed = true;
	}
}

static void print_flag(struct output *output, const char *key, bool flag)
{
	output_printf(output, "\"%s\":%s,", key, flag ? "true" : "false");
}

static void print_field(struct output *output, const struct strip *strip, uint32_t count,
			enum field field)
{
	static const char *const names[] = { "sum", "weight", "min", "max" };

	output_printf(output, "\"%s\":[", names[field]);
	for (uint32_t i = 0; i < count; i++) {
		const struct cell *cell = &strip->cells[i];
		const double fields[] = { cell->sum, cell->weight, cell->min, cell->max };
		const double number = isfinite(fields[field]) ? fields[field] : 0;
		char text[32];

		output_write(output, text,
			     snprintf(text, sizeof(text), "%s%.*g", i ? "," : "",
				      field < LEAST ? 7 : 5, number));
	}
	output_printf(output, "],");
}

static void print_series(struct output *output, const struct strip *strip, uint32_t count)
{
	static const char *const kinds[] = { "amount", "rate", "ratio", "level" };
	const struct lane *lane = &strip->lane;
	const struct uncadapt_event *event = lane->event;
	struct uncadapt_value total = {};
	const char *separator = "";

	if (event->region)
		uncadapt_series_total(lane->place->recording->session, event->first_series, &total);
	output_printf(output, "%s{", lane->number ? "," : "");
	json_print_member(output, "host", lane->place->recording->label);
	json_print_member(output, "device", lane->place->device);
	json_print_member(output, "scope",
			  lane->is_software	? "process" :
			  lane->series->is_node ? "package" :
						  "cpu");
	json_print_member(output, "name", event->name);
	json_print_member(output, "kind", kinds[event->kind]);
	json_print_member(output, "unit", event->unit);
	json_print_member(output, "totalUnit", event->total_unit);
	json_print_member(output, "region", event->region);
	print_flag(output, "isDuplicate", lane->series->is_duplicate);
	print_flag(output, "isEstimate", event->is_estimate);
	print_flag(output, "isShort", total.flags & UNCADAPT_SHORT);
	for (enum field field = SUM; field <= MOST; field++)
		print_field(output, strip, event->region && field != SUM ? 0 : count, field);
	output_printf(output, "\"gaps\":[");
	for (uint32_t i = 0; i < count; i++) {
		if (strip->cells[i].has_gap) {
			output_printf(output, "%s%u", separator, i);
			separator = ",";
		}
	}
	output_printf(output, "]}\n");
}

static void print_recording(struct output *output, const struct recording *recording)
{
	const struct uncadapt_info *info = recording->info;
	const char *notice;

	json_print_member(output, "host", recording->label);
	json_print_member(output, "chip", info->chip);
	json_print_seconds(output, "start", timeline_ns(recording, info->start_ns));
	json_print_seconds(output, "period", (int64_t)info->period_ns);
	print_flag(output, "isTruncated", info->truncated);
	output_printf(output, "\"lost\":%" PRIu64 ",\"notices\":[", info->lost + info->throttled);
	for (uint32_t i = 0; (notice = uncadapt_notice(recording->session, i)); i++) {
		char *string = json_string(notice);

		output_printf(output, "%s%s", i ? "," : "", string);
		free(string);
	}
	output_printf(output, "]");
}

static void print_data(struct output *output, const struct outline *outline)
{
	const struct timeline *timeline = outline->lanes.timeline;

	output_printf(output, "{");
	json_print_seconds(output, "startUnix", (int64_t)timeline->start_unix_ns);
	json_print_seconds(output, "from", timeline->from_ns);
	json_print_seconds(output, "to", lanes_end_ns(&outline->lanes));
	json_print_seconds(output, "base", outline->base_ns);
	json_print_seconds(output, "width", outline->width_ns);
	print_flag(output, "repeatsHost", timeline->repeats_host);
	output_printf(output, "\"columns\":%u,\"recordings\":[", outline->count);
	for (uint32_t i = 0; i < timeline->count; i++) {
		output_printf(output, "%s{", i ? "," : "");
		print_recording(output, &timeline->recordings[i]);
		output_printf(output, "}");
	}
	output_printf(output, "],\"series\":[\n");
	for (uint32_t i = 0; i < outline->lanes.count; i++)
		print_series(output, (const struct strip *)outline->lanes.items[i], outline->count);
	output_printf(output, "]}");
}

static void finish(struct converter *converter)
{
	struct outline *outline = &((struct html *)converter)->outline;

	if (!*converter->has_failed) {
		page_print_start(converter->output);
		print_data(converter->output, outline);
		page_print_end(converter->output);
	}
	outline_free(outline);
	free(converter);
}

struct converter *html_new(struct converter base, const char *)
{
	struct html *html = xcalloc(1, sizeof(*html));

	base.values = convert;
	base.finish = finish;
	html->converter = base;
	outline_init(&html->outline, base.timeline);
	return &html->converter;
}
