// SPDX-License-Identifier: BSD-3-Clause
/* Arithmetic on records: from two of them to a value, and from devices to their sum. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "span.h"
#include "stepper.h"

/* @records is by stream. A series with no terms is invalid, and its time is left alone. */
enum reading_state reading_take(struct reading *reading, const struct layout *layout,
				const struct series *series,
				const struct uad_record *const *records)
{
	const struct term *const end = series->terms + series->term_count;
	bool valid = series->term_count;
	int64_t skew_ns = 0;

	memset(reading->operands, 0,
	       layout->events[series->public.event].operand_count * sizeof(*reading->operands));
	reading->gaps = 0;
	for (const struct term *term = series->terms; term != end; term++) {
		const struct uad_record *record = records[term->stream];

		if (!record)
			return READING_ABSENT;
		if (term == series->terms)
			reading->time_ns = record->time_ns;
		skew_ns = (int64_t)((uint64_t)skew_ns + record->time_ns - reading->time_ns);
		valid &= record->data[term->column / 64] >> term->column % 64 & 1;
		reading->gaps += record->gaps[term->source];
		reading->operands[term->operand] +=
			record->data[valid_words(&layout->streams[term->stream]) + term->column];
	}
	/* Streams start and stop one after another, so a sum of them has their mean time. */
	if (skew_ns)
		reading->time_ns += skew_ns / series->term_count;
	return valid ? READING_VALID : READING_INVALID;
}

void reading_subtract(const struct event *event, const struct reading *before,
		      const struct reading *after, uint64_t *operands)
{
	for (uint32_t i = 0; i < event->operand_count; i++)
		operands[i] =
			after->operands[i] - (event->gauges >> i & 1 ? 0 : before->operands[i]);
}

void value_set(struct uncadapt_value *value, double number, uint64_t integer)
{
	const bool valid = isfinite(number);

	value->value = valid ? number : NAN;
	value->integer = valid ? integer : 0;
	value->flags |= valid ? UNCADAPT_VALID : 0;
}

static double evaluate(const struct event *event, const struct series *series,
		       const struct span *span)
{
	if (!span->is_measured || (span->is_partial && event->public.kind == UNCADAPT_AMOUNT))
		return NAN;
	if (span->has_value)
		return span->mean;
	/* Whether the counter stepped in so short a time is chance, and says nothing. */
	if (event->energy != NO_OPERAND && (double)span->length_ns < 2 * ENERGY_STEP_NS)
		return NAN;
	if (event->public.kind == UNCADAPT_LEVEL && !event->public.is_integer)
		return span->mean;
	return formula_evaluate(&series->formula, span->operands, (double)span->length_ns / 1e9);
}

static void fill(struct uncadapt_value *value, const struct event *event, uint32_t series,
		 const struct span *span, double number)
{
	*value = (struct uncadapt_value){
		.time_ns = span->end_ns,
		.interval_ns = span->length_ns,
		.series = series,
		.flags = span->is_partial ? UNCADAPT_PARTIAL : 0,
	};
	value_set(value, number, event->public.is_integer ? span->operands[0] : 0);
}

int span_series_value(const struct layout *layout, uint32_t index, span_getter *get,
		      const void *context, struct uncadapt_value *value)
{
	const struct series *series;
	const struct event *event;
	struct span span;

	if (index >= layout->series_count)
		return -EINVAL;
	series = &layout->series[index];
	event = &layout->events[series->public.event];
	get(context, index, &span);
	fill(value, event, index, &span, evaluate(event, series, &span));
	return 0;
}

struct sum {
	struct span span;
	const struct series *first;
	double values;
	uint32_t count;
	bool lacks_device;
	bool differs;
};

static void add_span(struct sum *sum, const struct event *event, const struct series *series,
		     const struct span *span)
{
	sum->span.end_ns = max_u64(sum->span.end_ns, span->end_ns);
	sum->span.is_partial |= span->is_partial || !span->is_measured;
	if (!span->is_measured) {
		sum->lacks_device = true;
		return;
	}
	sum->first = sum->first ?: series;
	sum->differs |= sum->count && span->operands[0] * sum->count != sum->span.operands[0];
	sum->count++;
	sum->values += evaluate(event, series, span);
	sum->span.length_ns += span->length_ns;
	for (uint32_t i = 0; i < event->operand_count; i++)
		sum->span.operands[i] += span->operands[i];
}

/* @last is the last device's that was measured. */
static double conclude(struct sum *sum, const struct event *event, const struct span *last)
{
	sum->span.is_measured = true;
	sum->span.length_ns /= sum->count;

	switch (event->public.kind) {
	case UNCADAPT_RATIO:
		/* Such as a clock's rate, which has no count to be divided by. */
		if (formula_kind(&sum->first->formula, event->gauges) == UNCADAPT_RATE)
			return sum->values / sum->count;
		for (uint32_t i = 0; i < event->operand_count; i++)
			if (event->gauges >> i & 1)
				sum->span.operands[i] /= sum->count;
		return evaluate(event, sum->first, &sum->span);
	case UNCADAPT_LEVEL:
		/* Raw bits have no mean. */
		sum->span.operands[0] = last->operands[0];
		return event->public.is_integer && sum->differs ? NAN : sum->values / sum->count;
	default:
		return sum->lacks_device ? NAN : sum->values;
	}
}

int span_event_value(const struct layout *layout, uint32_t index, span_getter *get,
		     const void *context, struct uncadapt_value *value)
{
	struct span span, last = {};
	const struct event *event;
	struct sum sum = {};
	double number;

	if (index >= layout->event_count)
		return -EINVAL;
	event = &layout->events[index];
	for (uint32_t i = 0; i < event->public.series_count; i++) {
		const uint32_t series = event->public.first_series + i;

		if (layout->series[series].public.is_duplicate)
			continue;
		get(context, series, &span);
		add_span(&sum, event, &layout->series[series], &span);
		if (span.is_measured)
			last = span;
	}
	number = sum.count ? conclude(&sum, event, &last) : NAN;
	fill(value, event, event->public.first_series, &sum.span, number);
	return 0;
}
