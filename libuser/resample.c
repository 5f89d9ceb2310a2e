// SPDX-License-Identifier: BSD-3-Clause
/*
 * A span of a recording, at a longer period. Every sample is still decoded, so
 * that totals and regions' shares do not depend on the period.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "error.h"
#include "session.h"

#define BATCH 256

/* The values of one series that will come out as one. */
struct bundle {
	struct uncadapt_value value; /* a rate's is still a sum, weighted by nanoseconds */
	uint64_t end_ns; /* of the one before */
	uint32_t count;
	bool is_gap;
	bool is_listed;
};

/* A ratio is formed anew from its operands. */
struct ratio {
	struct span before; /* the series' total at the start of its bundle */
	uint64_t measured_ns; /* that total's length at its last value */
	struct formula divisor; /* no steps if it has no counter */
};

struct resampler {
	struct uncadapt_session *session;
	/* From the recording's start. */
	int64_t from_ns, to_ns, due_ns;
	uint64_t period_ns;
	uint64_t flushed_ns;
	bool has_begun;
	bool has_ended;
	bool is_short_of_memory;
	struct ratio *ratios; /* by series of the hardware */
	struct bundle *bundles; /* by series */
	uint32_t *listed; /* the series whose bundles may hold something */
	uint32_t bundle_count, listed_count;
	struct uncadapt_value *ready;
	uint32_t ready_count, ready_taken;
};

int uncadapt_resample(struct uncadapt_session *session, int64_t from_ns, int64_t to_ns,
		      uint64_t period_ns, struct uncadapt_error *error)
{
	struct layout *layout = &session->layout;
	struct resampler *resampler;

	if (!session->replay || session->resampler || session->decoder.frame_number)
		return fail(
			error, UNCADAPT_ERR_INVALID,
			"call uncadapt_resample() once, on a recording, before the first value");
	if (to_ns <= from_ns)
		return fail(error, UNCADAPT_ERR_INVALID, "the span ends before it begins");

	resampler = ARENA_NEW(&layout->arena, struct resampler, 1);
	if (!resampler)
		return fail_memory(error);
	*resampler = (struct resampler){ session, from_ns, to_ns, .period_ns = period_ns };
	resampler->ratios = ARENA_NEW(&layout->arena, struct ratio, layout->series_count);
	if (!resampler->ratios)
		return fail_memory(error);
	for (uint32_t i = 0; i < layout->series_count; i++) {
		const struct series *series = &layout->series[i];

		resampler->ratios[i].divisor = formula_divisor(
			&series->formula, layout->events[series->public.event].gauges);
	}
	session->resampler = resampler;
	return 0;
}

void resampler_free(struct resampler *resampler)
{
	if (!resampler)
		return;
	free(resampler->bundles);
	free(resampler->listed);
	free(resampler->ready);
}

static bool grow(void *array_pointer, size_t count, size_t size)
{
	void **array = array_pointer;
	void *grown = reallocarray(*array, count, size);

	*array = grown ?: *array;
	return grown;
}

/* One frame can bring out two values of a series: at the end of a period, and of a gap. */
static bool make_room(struct resampler *resampler)
{
	const struct uncadapt_info *info = &resampler->session->info;
	const uint32_t needed = info->series_count + info->software_count;
	const uint32_t had = resampler->bundle_count, count = 2 * needed;

	if (needed <= had)
		return true;
	if (!grow(&resampler->bundles, count, sizeof(struct bundle)) ||
	    !grow(&resampler->listed, count, sizeof(uint32_t)) ||
	    !grow(&resampler->ready, 2 * count, sizeof(struct uncadapt_value)))
		return false;
	memset(resampler->bundles + had, 0, (count - had) * sizeof(struct bundle));
	resampler->bundle_count = count;
	return true;
}

static const struct uncadapt_event *event_of(const struct resampler *resampler, uint32_t series)
{
	return uncadapt_event(resampler->session,
			      uncadapt_series(resampler->session, series)->event);
}

static void give_span(const void *context, uint32_t, struct span *span)
{
	*span = *(const struct span *)context;
}

/* In counts, so that it is a whole number whatever the divisor's unit. */
static uint64_t weight_of(const struct ratio *ratio, const struct event *event,
			  const struct span *span)
{
	const double seconds = (double)span->length_ns / 1e9;
	uint64_t ones[MAX_OPERANDS];
	double weight;

	for (uint32_t i = 0; i < event->operand_count; i++)
		ones[i] = event->gauges >> i & 1 ? span->operands[i] : 1;
	weight = formula_evaluate(&ratio->divisor, span->operands, seconds) /
		 formula_evaluate(&ratio->divisor, ones, seconds);
	return weight >= 0 && weight < 0x1p63 ? (uint64_t)llround(weight) : span->length_ns;
}

static void form_ratio(struct resampler *resampler, struct bundle *bundle)
{
	const struct layout *layout = &resampler->session->layout;
	const uint32_t series = bundle->value.series;
	const struct event *event = &layout->events[layout->series[series].public.event];
	struct ratio *ratio = &resampler->ratios[series];
	struct uncadapt_value whole;
	struct span total, span;

	decoder_total(&resampler->session->decoder, series, &total);
	span = (struct span){ .length_ns = total.length_ns - ratio->before.length_ns,
			      .is_measured = true };
	for (uint32_t i = 0; i < event->operand_count; i++)
		span.operands[i] = total.operands[i] -
				   (event->gauges >> i & 1 ? 0 : ratio->before.operands[i]);
	ratio->before = total;

	if (bundle->count > 1) {
		span_series_value(layout, series, give_span, &span, &whole);
		bundle->value.value = whole.value;
		bundle->value.flags = whole.flags;
	}
	bundle->value.integer = weight_of(ratio, event, &span);
}

static void close_bundle(struct resampler *resampler, struct bundle *bundle)
{
	uint32_t kind;

	if (!bundle->count)
		return;
	kind = event_of(resampler, bundle->value.series)->kind;
	if (kind == UNCADAPT_RATE && bundle->count > 1)
		bundle->value.value /= (double)bundle->value.interval_ns;
	else if (kind == UNCADAPT_RATIO && !bundle->is_gap)
		form_ratio(resampler, bundle);
	resampler->ready[resampler->ready_count++] = bundle->value;
	bundle->end_ns = bundle->value.time_ns;
	bundle->count = 0;
}

/* A ratio of 0 to 0 is invalid too, but its interval was measured. */
static bool is_gap(struct resampler *resampler, const struct uncadapt_value *value, uint32_t kind)
{
	uint64_t *measured_ns, before_ns;
	struct span total;

	if (kind != UNCADAPT_RATIO)
		return !(value->flags & UNCADAPT_VALID);
	decoder_total(&resampler->session->decoder, value->series, &total);
	measured_ns = &resampler->ratios[value->series].measured_ns;
	before_ns = *measured_ns;
	*measured_ns = total.length_ns;
	return total.length_ns == before_ns;
}

static void extend(struct bundle *bundle, const struct uncadapt_value *value, uint32_t kind)
{
	struct uncadapt_value sum = bundle->value;

	bundle->value = *value;
	if (!bundle->count++)
		return;
	bundle->value.interval_ns = value->time_ns - sum.time_ns + sum.interval_ns;
	if (kind == UNCADAPT_AMOUNT) {
		bundle->value.value += sum.value;
		bundle->value.integer += sum.integer;
	} else if (kind == UNCADAPT_RATE) {
		sum.value *= bundle->count == 2 ? (double)sum.interval_ns : 1;
		bundle->value.value = sum.value + value->value * (double)value->interval_ns;
	}
}

/* A level is read at once after a pause, but says nothing about the time in it. */
static void void_pause(const struct uncadapt_session *session, struct uncadapt_value *value)
{
	const struct series *series;

	if (value->series >= session->layout.series_count ||
	    value->interval_ns < 2 * session->info.period_ns)
		return;
	series = &session->layout.series[value->series];
	if (session->layout.events[series->public.event].public.kind == UNCADAPT_LEVEL &&
	    series->term_count &&
	    session->frame.records[series->terms->stream]->flags & UAD_RECORD_RESUME) {
		value->flags = 0;
		value_set(value, NAN, 0);
	}
}

/* A gap comes out by itself, so that it neither hides nor spoils what was measured beside it. */
static void add_value(struct resampler *resampler, const struct uncadapt_value *value)
{
	const uint32_t kind = event_of(resampler, value->series)->kind;
	const bool is_in_gap = is_gap(resampler, value, kind);
	struct bundle *bundle = &resampler->bundles[value->series];

	if (is_in_gap != bundle->is_gap)
		close_bundle(resampler, bundle);
	bundle->is_gap = is_in_gap;
	extend(bundle, value, kind);
	if (!resampler->period_ns) {
		close_bundle(resampler, bundle);
	} else if (!bundle->is_listed) {
		bundle->is_listed = true;
		resampler->listed[resampler->listed_count++] = value->series;
	}
}

static void close_bundles(struct resampler *resampler, uint64_t now_ns)
{
	for (uint32_t i = 0; i < resampler->listed_count; i++) {
		struct bundle *bundle = &resampler->bundles[resampler->listed[i]];

		/* A region has no values while it stands still. */
		if (event_of(resampler, resampler->listed[i])->region) {
			bundle->value.time_ns = now_ns;
			bundle->value.interval_ns =
				now_ns - max_u64(bundle->end_ns, resampler->flushed_ns);
		}
		close_bundle(resampler, bundle);
		bundle->is_listed = false;
	}
	resampler->listed_count = 0;
	resampler->flushed_ns = now_ns;
}

static void begin(struct resampler *resampler, uint64_t now_ns)
{
	struct uncadapt_session *session = resampler->session;

	resampler->has_begun = true;
	session->info.skipped_ns = now_ns - session->info.start_ns;
	if (!session->info.skipped_ns)
		return;
	decoder_forget_totals(&session->decoder, &session->layout);
	if (session->tracks)
		tracks_forget_totals(session->tracks);
}

static void end_early(struct resampler *resampler, uint64_t now_ns)
{
	struct uncadapt_session *session = resampler->session;

	resampler->has_ended = true;
	session->info.end_ns = now_ns;
	subset_note_unmatched(session);
	for (uint32_t i = 0; i < session->layout.stream_count; i++)
		if (session->pauses[i].since_ns && session->pauses[i].since_ns < now_ns)
			decoder_cut_off(&session->decoder, &session->layout, i);
}

/* All that was sampled at @now_ns has been decoded, and nothing later. */
static void pass(struct resampler *resampler, uint64_t now_ns, bool is_last)
{
	const int64_t elapsed_ns = (int64_t)(now_ns - resampler->session->info.start_ns);
	const uint64_t period_ns = resampler->period_ns;

	if (!resampler->has_begun && (is_last || elapsed_ns >= resampler->from_ns))
		begin(resampler, now_ns);
	if (!resampler->has_begun)
		return;
	if (!is_last && elapsed_ns >= resampler->to_ns)
		end_early(resampler, now_ns);
	if (period_ns && (is_last || resampler->has_ended || elapsed_ns >= resampler->due_ns)) {
		close_bundles(resampler, now_ns);
		resampler->due_ns =
			(int64_t)(elapsed_ns + period_ns -
				  ((uint64_t)elapsed_ns - resampler->from_ns) % period_ns);
	}
}

/* Returns as replay_next() does. */
static int take_frame(struct resampler *resampler, struct uncadapt_error *error)
{
	struct uncadapt_session *session = resampler->session;
	const uint64_t before_ns = session->info.end_ns;
	const int found = session_next_frame(session, error);
	struct uncadapt_value values[BATCH];
	int count = BATCH;

	resampler->is_short_of_memory = !make_room(resampler);
	if (resampler->is_short_of_memory)
		return fail_memory(error);
	/* Software entries follow their tick's frame, and have its time. */
	if (found <= 0 || session->info.end_ns > before_ns)
		pass(resampler, before_ns, found <= 0);

	while (count == BATCH && !resampler->has_ended) {
		count = session_decode(session, values, BATCH);
		for (int i = 0; i < count && resampler->has_begun; i++) {
			void_pause(session, &values[i]);
			add_value(resampler, &values[i]);
		}
	}
	return found;
}

int resampler_drain(struct resampler *resampler, struct uncadapt_value *values, int capacity,
		    struct uncadapt_error *error)
{
	int count = 0, found = resampler->is_short_of_memory ? fail_memory(error) : 1;

	for (;;) {
		while (count < capacity && resampler->ready_taken < resampler->ready_count)
			values[count++] = resampler->ready[resampler->ready_taken++];
		if (count == capacity || found <= 0 || resampler->has_ended)
			break;
		resampler->ready_count = 0;
		resampler->ready_taken = 0;
		found = take_frame(resampler, error);
	}
	if (!count && resampler->has_ended)
		resampler->session->info.finished = true;
	return count ?: found < 0 ? found : 0;
}
