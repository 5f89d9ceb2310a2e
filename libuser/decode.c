// SPDX-License-Identifier: BSD-3-Clause
#include <errno.h>
#include <math.h>
#include <string.h>

#include "decode.h"
#include "stepper.h"

struct progress {
	bool has_begun;
	bool has_previous;
	bool is_failing;
	uint64_t shown_ns; /* the end of the last value, valid or not */
	struct latest latest;
	struct reading previous; /* the last valid one */
	struct span total; /* its mean is still a sum, weighted by nanoseconds */
	struct span lap_start; /* the total then; but it is partial if the lap is */
	/* For power: the value holds from one step of the counter to the next. */
	struct stepper stepper;
	struct reading stepped;
	double held;
};

int decoder_init(struct decoder *decoder, struct layout *layout)
{
	decoder->series = ARENA_NEW(&layout->arena, struct progress, layout->series_count);
	decoder->next_series = layout->series_count;
	return decoder->series ? 0 : -ENOMEM;
}

static void copy_reading(const struct event *event, struct reading *to, const struct reading *from)
{
	memcpy(to, from,
	       offsetof(struct reading, operands) + event->operand_count * sizeof(uint64_t));
}

static bool is_stepped(const struct event *event)
{
	return event->energy != NO_OPERAND && event->public.kind != UNCADAPT_AMOUNT;
}

static void restart(struct progress *progress, const struct event *event, const struct reading *now)
{
	progress->has_previous = true;
	copy_reading(event, &progress->previous, now);
	copy_reading(event, &progress->stepped, now);
	stepper_start(&progress->stepper, now->time_ns);
	progress->held = NAN;
}

static double between_steps(struct progress *progress, const struct event *event,
			    const struct series *series, const struct reading *now)
{
	const uint64_t energy = now->operands[event->energy];
	const double span_ns =
		stepper_span(&progress->stepper, energy - progress->stepped.operands[event->energy],
			     energy != progress->previous.operands[event->energy],
			     progress->previous.time_ns, now->time_ns);

	if (span_ns) {
		uint64_t operands[MAX_OPERANDS];

		reading_subtract(event, &progress->stepped, now, operands);
		progress->held = formula_evaluate(&series->formula, operands, span_ns / 1e9);
		copy_reading(event, &progress->stepped, now);
	}
	return progress->held;
}

static void add_to_total(struct span *total, const struct event *event, const uint64_t *operands,
			 const struct uncadapt_value *value)
{
	if (event->public.kind == UNCADAPT_LEVEL) {
		if (!(value->flags & UNCADAPT_VALID)) {
			total->is_partial = true;
			return;
		}
		total->mean += value->value * (double)value->interval_ns;
	}
	total->is_measured = true;
	total->length_ns += value->interval_ns;
	for (uint32_t i = 0; i < event->operand_count; i++)
		total->operands[i] =
			operands[i] + (event->gauges >> i & 1 ? 0 : total->operands[i]);
}

/* After invalid readings, the value covers all the time since the last valid one. */
static void measure(struct progress *progress, const struct event *event,
		    const struct series *series, const struct reading *now,
		    struct uncadapt_value *value)
{
	uint64_t operands[MAX_OPERANDS];

	/* A level needs no earlier reading. */
	if (event->public.kind != UNCADAPT_LEVEL) {
		if (!progress->has_previous || now->gaps != progress->previous.gaps) {
			progress->total.is_partial = true;
			progress->lap_start.is_partial = true;
			restart(progress, event, now);
			return;
		}
		value->interval_ns = now->time_ns - progress->previous.time_ns;
	}
	operands[0] = 0;
	reading_subtract(event, &progress->previous, now, operands);
	value_set(value,
		  is_stepped(event) ? between_steps(progress, event, series, now) :
				      formula_evaluate(&series->formula, operands,
						       (double)value->interval_ns / 1e9),
		  event->public.is_integer ? operands[0] : 0);
	add_to_total(&progress->total, event, operands, value);
	copy_reading(event, &progress->previous, now);
}

/* Returns whether the series has a value in this frame. */
static bool decode_series(struct decoder *decoder, const struct layout *layout,
			  const struct frame *frame, uint32_t index, struct uncadapt_value *value)
{
	const struct uad_record *first = frame->records[frame->streams[0]];
	const struct series *series = &layout->series[index];
	const struct event *event = &layout->events[series->public.event];
	struct progress *progress = &decoder->series[index];
	enum reading_state state;
	struct reading now;
	bool has_interval;

	now.time_ns = first->time_ns;
	state = reading_take(&now, layout, series, frame->records);
	if (state == READING_ABSENT ||
	    (!series->term_count && first->flags & (UAD_RECORD_PAUSE | UAD_RECORD_RESUME)))
		return false;
	/* Under a floor, the stop can find the same reading as the tick before it. */
	if (state == READING_VALID && progress->has_begun && now.time_ns == progress->shown_ns)
		return false;

	*value = (struct uncadapt_value){
		.time_ns = now.time_ns,
		.interval_ns = now.time_ns - progress->shown_ns,
		.frame = decoder->frame_number,
		.value = NAN,
		.series = index,
	};
	has_interval = progress->has_begun;
	progress->has_begun = true;
	progress->shown_ns = now.time_ns;
	progress->is_failing = state == READING_INVALID;

	if (state == READING_VALID && has_interval)
		measure(progress, event, series, &now, value);
	else if (state == READING_VALID)
		restart(progress, event, &now);
	progress->latest = (struct latest){ value->value, value->interval_ns };
	return has_interval;
}

/* Goes on where it left off in @frame. */
int decode_frame(struct decoder *decoder, const struct layout *layout, const struct frame *frame,
		 struct uncadapt_value *values, int capacity)
{
	int count = 0;

	while (count < capacity && decoder->next_series < layout->series_count)
		count += decode_series(decoder, layout, frame, decoder->next_series++,
				       &values[count]);
	return count;
}

struct latest decoder_latest(const struct decoder *decoder, uint32_t series)
{
	return decoder->series[series].latest;
}

/* For a stream that ends before the run does. */
void decoder_cut_off(struct decoder *decoder, const struct layout *layout, uint32_t stream)
{
	for (uint32_t i = 0; i < layout->series_count; i++)
		for (uint32_t j = 0; j < layout->series[i].term_count; j++)
			decoder->series[i].total.is_partial |=
				layout->series[i].terms[j].stream == stream;
}

void decoder_forget_totals(struct decoder *decoder, const struct layout *layout)
{
	for (uint32_t i = 0; i < layout->series_count; i++) {
		decoder->series[i].total = (struct span){};
		decoder->series[i].lap_start = (struct span){};
	}
}

void decoder_total(const void *decoder, uint32_t series, struct span *span)
{
	const struct progress *progress = &((const struct decoder *)decoder)->series[series];

	*span = progress->total;
	span->end_ns = progress->shown_ns;
	span->is_partial |= progress->is_failing && span->is_measured;
	span->mean /= (double)span->length_ns;
}

struct lap {
	const struct decoder *decoder;
	const struct layout *layout;
	const struct event *event;
};

static void span_of_lap(const void *context, uint32_t series, struct span *span)
{
	const struct lap *lap = context;
	const struct event *event = lap->event;
	const struct progress *progress = &lap->decoder->series[series];
	const struct span *start = &progress->lap_start;

	span->end_ns = progress->shown_ns;
	span->length_ns = progress->total.length_ns - start->length_ns;
	span->is_measured = span->length_ns;
	span->is_partial = start->is_partial;
	span->mean = (progress->total.mean - start->mean) / (double)span->length_ns;
	for (uint32_t i = 0; i < event->operand_count; i++)
		span->operands[i] = progress->total.operands[i] -
				    (event->gauges >> i & 1 ? 0 : start->operands[i]);

	/* Energy and power are as they were drained, however short the lap. */
	span->has_value = event->energy != NO_OPERAND && event->public.kind != UNCADAPT_RATIO;
	if (span->has_value)
		span->mean = is_stepped(event) ?
				     progress->held :
				     formula_evaluate(&lap->layout->series[series].formula,
						      span->operands, 0);
}

int decoder_end_lap(struct decoder *decoder, const struct layout *layout, uint32_t index,
		    struct uncadapt_value *value)
{
	const struct event *event;
	struct progress *first, *end;
	bool is_over;

	if (index >= layout->event_count)
		return -EINVAL;
	event = &layout->events[index];
	first = decoder->series + event->public.first_series;
	end = first + event->public.series_count;
	span_event_value(layout, index, span_of_lap, &(struct lap){ decoder, layout, event },
			 value);

	is_over = value->flags & UNCADAPT_VALID;
	for (const struct progress *progress = first; progress < end; progress++)
		is_over |= progress->lap_start.is_partial;
	for (struct progress *progress = first; is_over && progress < end; progress++) {
		progress->lap_start = progress->total;
		progress->lap_start.is_partial = false;
	}
	return 0;
}
