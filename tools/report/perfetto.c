// SPDX-License-Identifier: BSD-3-Clause
/* --perfetto: the Trace Event format. A device is a process there, and a series its counter. */
#include <string.h>

#include "../uncadapt/decimal.h"
#include "../uncadapt/json_text.h"
#include "lanes.h"

struct counter {
	struct lane lane;
	char *before_time;
	char *before_value;
	double last;
	bool is_in_gap;
	bool has_gap_track;
	int64_t gap_from_ns;
};

struct perfetto {
	struct converter converter;
	struct lanes lanes;
};

/* Perfetto takes 0 for the idle task, and a thread with a process's number for its main one. */
static uint32_t pid_of(const struct lane *lane)
{
	return 2 * lane->place->number + 1;
}

static uint32_t tid_of(const struct lane *lane)
{
	return 2 * lane->number + 2;
}

static void print_name(struct output *output, const struct lane *lane, const char *kind,
		       const char *name)
{
	char *member = json_member("name", name);

	output_printf(output,
		      ",{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%u,\"tid\":%u,\"args\":{%s}}\n",
		      kind, pid_of(lane), strcmp(kind, "thread") ? pid_of(lane) : tid_of(lane),
		      member);
	free(member);
}

static void introduce(struct counter *counter, struct output *output)
{
	const struct lane *lane = &counter->lane;
	char *process = xasprintf("%s %s", lane->place->recording->label, lane->place->device);
	char *name = json_member("name", lane->event->name);
	char *unit = json_string(lane->event->unit);

	if (lane->place->lane_count == 1)
		print_name(output, lane, "process", process);
	counter->before_time =
		xasprintf(",{\"ph\":\"C\",\"pid\":%u,%s,\"ts\":", pid_of(lane), name);
	counter->before_value = xasprintf(",\"args\":{%s:", unit);
	free(process);
	free(name);
	free(unit);
}

static void print_point(struct counter *counter, struct output *output, int64_t ns, double value)
{
	char text[DECIMAL_SIZE + sizeof("}}\n")];

	output_write(output, counter->before_time, strlen(counter->before_time));
	output_write(output, text, decimal_microseconds(text, ns) - text);
	output_write(output, counter->before_value, strlen(counter->before_value));
	output_write(output, text, stpcpy(decimal_real(text, value), "}}\n") - text);
	counter->last = value;
}

/* A counter track holds its value until the next, so a gap is a slice on a track of its own. */
static void end_gap(struct counter *counter, struct output *output, int64_t to_ns)
{
	const struct lane *lane = &counter->lane;
	char from[DECIMAL_SIZE], length[DECIMAL_SIZE];

	if (!counter->has_gap_track)
		print_name(output, lane, "thread", lane->event->name);
	counter->has_gap_track = true;
	counter->is_in_gap = false;
	*decimal_microseconds(from, counter->gap_from_ns) = '\0';
	*decimal_microseconds(length, to_ns - counter->gap_from_ns) = '\0';
	output_printf(
		output,
		",{\"ph\":\"X\",\"pid\":%u,\"tid\":%u,\"name\":\"invalid\",\"ts\":%s,\"dur\":%s}\n",
		pid_of(lane), tid_of(lane), from, length);
}

static void add_value(struct counter *counter, struct output *output,
		      const struct uncadapt_value *value)
{
	const struct uncadapt_event *event = counter->lane.event;
	const struct step step = lane_step(&counter->lane, value);
	const bool stood_still = event->region && !step.is_first && step.from_ns > step.previous_ns;

	if (step.is_first)
		introduce(counter, output);
	if (counter->is_in_gap && (step.is_valid || stood_still))
		end_gap(counter, output, step.previous_ns);
	if (stood_still)
		print_point(counter, output, step.previous_ns, 0);
	if (step.is_valid) {
		print_point(counter, output,
			    event->kind == UNCADAPT_LEVEL ? step.to_ns : step.from_ns,
			    value->value);
	} else if (!counter->is_in_gap) {
		counter->is_in_gap = true;
		counter->gap_from_ns = step.from_ns;
	}
}

static void convert(struct converter *converter, const struct recording *recording,
		    const struct uncadapt_value *values, int count)
{
	struct lanes *lanes = &((struct perfetto *)converter)->lanes;

	for (int i = 0; i < count; i++)
		add_value((struct counter *)lane_of(lanes, recording, values[i].series),
			  converter->output, &values[i]);
}

static void finish(struct converter *converter)
{
	struct lanes *lanes = &((struct perfetto *)converter)->lanes;

	for (uint32_t i = 0; i < lanes->count; i++) {
		struct counter *counter = (struct counter *)lanes->items[i];
		const struct lane *lane = &counter->lane;

		/* The last interval needs an end. After it, a process has stopped counting. */
		if (counter->is_in_gap)
			end_gap(counter, converter->output, lane->end_ns);
		else if (lane->event->kind != UNCADAPT_LEVEL)
			print_point(counter, converter->output, lane->end_ns,
				    lane->is_software ? 0 : counter->last);
		free(counter->before_time);
		free(counter->before_value);
	}
	output_printf(converter->output, "]}\n");
	lanes_free(lanes);
	free(converter);
}

struct converter *perfetto_new(struct converter base, const char *)
{
	struct perfetto *perfetto = xcalloc(1, sizeof(*perfetto));

	base.values = convert;
	base.finish = finish;
	perfetto->converter = base;
	lanes_init(&perfetto->lanes, base.timeline, sizeof(struct counter), sizeof(struct place));
	output_printf(
		base.output,
		"{\"traceEvents\":[\n {\"ph\":\"i\",\"s\":\"g\",\"name\":\"start\",\"pid\":1,\"tid\":1,\"ts\":%lld}\n",
		(long long)base.timeline->from_ns / 1000);
	return &perfetto->converter;
}
