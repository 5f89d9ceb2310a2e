// SPDX-License-Identifier: BSD-3-Clause
/* A layout as JSON: the first chunk of a recording. */
#include <json-c/json.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "device.h"
#include "error.h"
#include "format.h"
#include "text.h"

static const char *const kinds[] = {
	[UNCADAPT_AMOUNT] = "amount",
	[UNCADAPT_RATE] = "rate",
	[UNCADAPT_RATIO] = "ratio",
	[UNCADAPT_LEVEL] = "level",
};

enum operand_type {
	COUNTER,
	GAUGE,
	ENERGY
};

static const char *const operand_types[] = { "counter", "gauge", "energy" };

/* These two take over @value and return it. They set @failed if memory ran out. */
static json_object *put(bool *failed, json_object *object, const char *key, json_object *value)
{
	if (object && value && !json_object_object_add(object, key, value))
		return value;
	json_object_put(value);
	*failed = true;
	return NULL;
}

static json_object *append(bool *failed, json_object *array, json_object *value)
{
	if (array && value && !json_object_array_add(array, value))
		return value;
	json_object_put(value);
	*failed = true;
	return NULL;
}

static json_object *encode_step(const struct step *step)
{
	char text[16] = { (char)step->operation };

	if (step->operation == PUSH_NUMBER)
		return isfinite(step->number) ? json_object_new_double(step->number) :
						json_object_new_string("nan");
	if (step->operation == PUSH_OPERAND)
		snprintf(text, sizeof(text), "$%u", step->operand);
	return json_object_new_string(step->operation == PUSH_SECONDS ? "seconds" : text);
}

static void encode_series(bool *failed, json_object *object, const struct series *series)
{
	json_object *list;

	put(failed, object, "device", json_object_new_string(series->public.device));
	put(failed, object, "node", json_object_new_int64(series->public.node));
	put(failed, object, "duplicate", json_object_new_boolean(series->public.is_duplicate != 0));
	if (series->has_core)
		put(failed, object, "core", json_object_new_int64(series->core));

	list = put(failed, object, "formula", json_object_new_array());
	for (uint32_t i = 0; i < series->formula.count; i++)
		append(failed, list, encode_step(&series->formula.steps[i]));

	list = put(failed, object, "terms", json_object_new_array());
	for (const struct term *term = series->terms; term < series->terms + series->term_count;
	     term++) {
		const uint32_t fields[] = { term->operand, term->stream, term->column,
					    term->source };
		json_object *tuple = append(failed, list, json_object_new_array_ext(4));

		for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
			append(failed, tuple, json_object_new_int64(fields[i]));
	}
}

static void encode_event(bool *failed, json_object *object, const struct layout *layout,
			 const struct event *event)
{
	json_object *list;

	put(failed, object, "name", json_object_new_string(event->public.name));
	put(failed, object, "unit", json_object_new_string(event->public.unit));
	put(failed, object, "kind", json_object_new_string(kinds[event->public.kind]));
	put(failed, object, "integer", json_object_new_boolean(event->public.is_integer != 0));
	put(failed, object, "estimate", json_object_new_boolean(event->public.is_estimate != 0));

	list = put(failed, object, "operands", json_object_new_array());
	for (uint32_t i = 0; i < event->operand_count; i++) {
		const enum operand_type type = event->gauges >> i & 1 ? GAUGE :
					       event->energy == i     ? ENERGY :
									COUNTER;
		json_object *operand = append(failed, list, json_object_new_object());

		put(failed, operand, "source", json_object_new_string(event->operands[i]));
		put(failed, operand, "type", json_object_new_string(operand_types[type]));
	}

	list = put(failed, object, "series", json_object_new_array());
	for (uint32_t i = 0; i < event->public.series_count; i++)
		encode_series(failed, append(failed, list, json_object_new_object()),
			      &layout->series[event->public.first_series + i]);
}

/* NULL when memory runs out. */
json_object *description_encode(const struct layout *layout, const struct uncadapt_info *info)
{
	json_object *root = json_object_new_object(), *list;
	bool failed = false;

	put(&failed, root, "host", json_object_new_string(info->host));
	put(&failed, root, "chip", json_object_new_string(info->chip));
	put(&failed, root, "period_ns", json_object_new_uint64(info->period_ns));

	list = put(&failed, root, "notices", json_object_new_array());
	for (uint32_t i = 0; i < layout->notice_count; i++)
		append(&failed, list, json_object_new_string(layout->notices[i]));

	list = put(&failed, root, "streams", json_object_new_array());
	for (uint32_t i = 0; i < layout->stream_count; i++) {
		const struct stream_layout *stream = &layout->streams[i];
		json_object *object = append(&failed, list, json_object_new_object());

		put(&failed, object, "device",
		    json_object_new_string(device_name(stream->device).text));
		put(&failed, object, "columns", json_object_new_int64(stream->column_count));
	}

	list = put(&failed, root, "events", json_object_new_array());
	for (uint32_t i = 0; i < layout->event_count; i++)
		encode_event(&failed, append(&failed, list, json_object_new_object()), layout,
			     &layout->events[i]);

	if (!failed)
		return root;
	json_object_put(root);
	return NULL;
}

/* After the first thing that is wrong, the getters below yield harmless values. */
struct parser {
	struct layout *layout;
	const char *wrong;
	bool out_of_memory;
};

static bool expect(struct parser *parser, bool holds, const char *what)
{
	if (!holds && !parser->wrong)
		parser->wrong = what;
	return !parser->wrong;
}

static bool allocated(struct parser *parser, const void *memory)
{
	parser->out_of_memory |= !memory;
	return expect(parser, memory, "size");
}

static uint64_t as_number(struct parser *parser, const json_object *value, const char *what,
			  uint64_t below)
{
	const bool fits = json_object_is_type(value, json_type_int) &&
			  json_object_get_int64(value) >= 0 &&
			  json_object_get_uint64(value) < below;

	return expect(parser, fits, what) ? json_object_get_uint64(value) : 0;
}

/* Text goes to terminals, so it may hold no control characters. */
static const char *as_text(struct parser *parser, json_object *value, const char *what)
{
	const char *text =
		json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;

	if (!expect(parser, text, what) || !text)
		return "";
	for (const char *c = text; *c; c++)
		expect(parser, (unsigned char)*c >= ' ' && *c != 0x7f, what);
	text = arena_strndup(&parser->layout->arena, text, SIZE_MAX);
	return allocated(parser, text) ? text : "";
}

static uint64_t get_number(struct parser *parser, const json_object *object, const char *key,
			   uint64_t below)
{
	return as_number(parser, json_object_object_get(object, key), key, below);
}

static const char *get_text(struct parser *parser, const json_object *object, const char *key)
{
	return as_text(parser, json_object_object_get(object, key), key);
}

static bool get_flag(const json_object *object, const char *key)
{
	return json_object_get_boolean(json_object_object_get(object, key));
}

static uint32_t get_choice(struct parser *parser, const json_object *object, const char *key,
			   const char *const *choices, uint32_t count)
{
	const char *text = get_text(parser, object, key);

	while (count && strcmp(text, choices[count - 1]))
		count--;
	return expect(parser, count, key) ? count - 1 : 0;
}

static uint32_t get_device(struct parser *parser, const json_object *object)
{
	const char *text = get_text(parser, object, "device");
	uint32_t device = UAD_DEVICE_CPU(0);

	expect(parser,
	       device_parse(&text, &device) && !*text && UAD_DEVICE_NUMBER_OF(device) < MAX_CPUS,
	       "device");
	return device;
}

/* Returns its length. */
static size_t get_list(struct parser *parser, const json_object *object, const char *key,
		       size_t least, size_t most, json_object **list)
{
	size_t length;

	*list = json_object_object_get(object, key);
	if (!expect(parser, json_object_is_type(*list, json_type_array), key))
		return 0;
	length = json_object_array_length(*list);
	return expect(parser, length >= least && length <= most, key) ? length : 0;
}

static struct step decode_step(struct parser *parser, json_object *value)
{
	const char *text;
	uint64_t operand = 0;

	if (json_object_is_type(value, json_type_double) ||
	    json_object_is_type(value, json_type_int))
		return (struct step){ PUSH_NUMBER, .number = json_object_get_double(value) };
	text = as_text(parser, value, "formula");
	if (!strcmp(text, "nan"))
		return (struct step){ PUSH_NUMBER, .number = NAN };
	if (!strcmp(text, "seconds"))
		return (struct step){ PUSH_SECONDS };
	if (*text && !text[1] && strchr("+-*/^", *text))
		return (struct step){ *text };
	expect(parser,
	       *text++ == '$' && text_to_number(&text, 10, &operand) && operand < MAX_OPERANDS,
	       "formula");
	return (struct step){ PUSH_OPERAND, .operand = operand };
}

static void decode_term(struct parser *parser, const json_object *tuple, const struct event *event,
			struct term *term)
{
	const struct layout *layout = parser->layout;

	if (!expect(parser, json_object_is_type(tuple, json_type_array) && layout->stream_count,
		    "terms"))
		return;
	term->operand = as_number(parser, json_object_array_get_idx(tuple, 0), "terms",
				  event->operand_count);
	term->stream = as_number(parser, json_object_array_get_idx(tuple, 1), "terms",
				 layout->stream_count);
	term->column = as_number(parser, json_object_array_get_idx(tuple, 2), "terms",
				 layout->streams[term->stream].column_count);
	term->source = as_number(parser, json_object_array_get_idx(tuple, 3), "terms",
				 UAD_SOURCE_EVENT + 1);
}

static void decode_series(struct parser *parser, const json_object *object,
			  const struct event *event)
{
	struct arena *arena = &parser->layout->arena;
	struct series *series = layout_add_series(parser->layout, get_device(parser, object),
						  get_number(parser, object, "node", MAX_CPUS));
	json_object *steps, *terms;

	if (!allocated(parser, series) || !series)
		return;
	series->public.is_duplicate = get_flag(object, "duplicate");
	series->has_core = json_object_object_get(object, "core");
	if (series->has_core)
		series->core = get_number(parser, object, "core", MAX_CPUS);
	series->formula.count = get_list(parser, object, "formula", 0, MAX_STEPS, &steps);
	series->term_count = get_list(parser, object, "terms", 0, UINT32_MAX, &terms);
	series->formula.steps = ARENA_NEW(arena, struct step, series->formula.count);
	series->terms = ARENA_NEW(arena, struct term, series->term_count);
	if (!allocated(parser, series->formula.steps) || !allocated(parser, series->terms))
		return;

	for (uint32_t i = 0; i < series->formula.count; i++)
		series->formula.steps[i] = decode_step(parser, json_object_array_get_idx(steps, i));
	for (uint32_t i = 0; i < series->term_count; i++)
		decode_term(parser, json_object_array_get_idx(terms, i), event, &series->terms[i]);
	if (series->term_count || series->formula.count)
		expect(parser, formula_is_sound(&series->formula, event->operand_count), "formula");
}

static void decode_event(struct parser *parser, const json_object *object)
{
	struct layout *layout = parser->layout;
	struct event *event = ARENA_APPEND(&layout->arena, layout->events, layout->event_count);
	json_object *list;
	size_t count;

	if (!allocated(parser, event) || !event)
		return;
	event->public.name = get_text(parser, object, "name");
	event->public.unit = get_text(parser, object, "unit");
	event->public.kind = get_choice(parser, object, "kind", kinds, ARRAY_SIZE(kinds));
	event->public.is_integer = get_flag(object, "integer");
	event->public.is_estimate = get_flag(object, "estimate");

	event->energy = NO_OPERAND;
	event->operand_count = get_list(parser, object, "operands", 1, MAX_OPERANDS, &list);
	for (uint32_t i = 0; i < event->operand_count; i++) {
		const enum operand_type type =
			get_choice(parser, json_object_array_get_idx(list, i), "type",
				   operand_types, ARRAY_SIZE(operand_types));

		event->gauges |= (uint32_t)(type == GAUGE) << i;
		if (type == ENERGY)
			event->energy = i;
	}

	count = get_list(parser, object, "series", 1, MAX_CPUS, &list);
	for (size_t i = 0; i < count && !parser->wrong; i++)
		decode_series(parser, json_object_array_get_idx(list, i), event);
}

static void decode_streams(struct parser *parser, const json_object *root)
{
	struct layout *layout = parser->layout;
	json_object *list;

	layout->stream_count = get_list(parser, root, "streams", 0, UAD_MAX_BATCH, &list);
	layout->streams = ARENA_NEW(&layout->arena, struct stream_layout, layout->stream_count);
	allocated(parser, layout->streams);
	for (uint32_t i = 0; i < layout->stream_count && !parser->wrong; i++) {
		const json_object *object = json_object_array_get_idx(list, i);

		layout->streams[i].device = get_device(parser, object);
		layout->streams[i].column_count =
			get_number(parser, object, "columns", UAD_MAX_CHANNELS + 1);
	}
}

int description_decode(struct layout *layout, struct uncadapt_info *info, const char *text,
		       size_t size, struct uncadapt_error *error)
{
	json_tokener *tokener = json_tokener_new();
	struct parser parser = { layout };
	json_object *root, *list;
	size_t count;

	if (!tokener)
		return fail_memory(error);
	root = json_tokener_parse_ex(tokener, text, (int)size);
	json_tokener_free(tokener);
	expect(&parser, json_object_is_type(root, json_type_object), "JSON");

	info->host = get_text(&parser, root, "host");
	info->chip = get_text(&parser, root, "chip");
	info->period_ns = get_number(&parser, root, "period_ns", UAD_MAX_PERIOD_NS + 1);
	count = get_list(&parser, root, "notices", 0, MAX_LIST_ITEMS, &list);
	for (size_t i = 0; i < count; i++)
		layout_notice(layout, "%s",
			      as_text(&parser, json_object_array_get_idx(list, i), "notices"));
	decode_streams(&parser, root);
	count = get_list(&parser, root, "events", 0, UINT32_MAX, &list);
	for (size_t i = 0; i < count && !parser.wrong; i++)
		decode_event(&parser, json_object_array_get_idx(list, i));
	json_object_put(root);

	if (parser.out_of_memory)
		return fail_memory(error);
	if (parser.wrong)
		return fail(error, UNCADAPT_ERR_DAMAGED,
			    "the recording is damaged: its description has bad or missing %s",
			    parser.wrong);
	return 0;
}
