// SPDX-License-Identifier: BSD-3-Clause
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"
#include "path.h"
#include "timeline.h"

#define BATCH 512

/* What has been drained from one recording, and not passed on yet. */
struct source {
	const struct recording *recording;
	const struct uncadapt_value *next, *end;
	struct uncadapt_value values[BATCH];
};

static int open_recording(struct recording *recording, const char *path,
			  const struct options *options)
{
	struct uncadapt_error error;

	recording->name = path_is_standard(path) ? "standard input" : path;
	recording->fd =
		path_is_standard(path) ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (recording->fd < 0)
		return fail("cannot open '%s': %m; name a file that 'uncadapt record' wrote", path);
	/* Keeps a new recorder from emptying it. If one is at work already, read what there is. */
	flock(recording->fd, LOCK_SH | LOCK_NB);

	recording->session = uncadapt_replay(recording->fd, &error);
	if (!recording->session ||
	    uncadapt_select(recording->session, options->events, options->devices, &error) ||
	    uncadapt_follow(recording->session, NULL, &error))
		return fail("%s: %s", recording->name, error.message);
	recording->info = uncadapt_info(recording->session);
	if (options->devices && options->events && !recording->info->series_count &&
	    !strcasestr(options->events, "sw:"))
		return fail("%s: none of these events was recorded on these devices",
			    recording->name);
	return 0;
}

static uint64_t start_unix_ns(const struct uncadapt_info *info)
{
	return info->start_ns ? info->start_ns + info->realtime_offset_ns : 0;
}

static int label(struct timeline *timeline, struct recording *recording)
{
	const struct uncadapt_info *info = recording->info;
	bool is_repeated = false;

	for (uint32_t i = 0; i < timeline->count; i++) {
		const struct recording *other = &timeline->recordings[i];

		if (other == recording || strcmp(other->info->host, info->host))
			continue;
		if (info->start_ns && start_unix_ns(other->info) == start_unix_ns(info))
			return fail("%s and %s are the same recording; name it once",
				    recording->name, other->name);
		is_repeated = true;
	}
	timeline->repeats_host |= is_repeated;
	recording->label = is_repeated ? xasprintf("%s #%td", info->host,
						   recording - timeline->recordings + 1) :
					 xasprintf("%s", info->host);
	return 0;
}

static int place(const struct timeline *timeline, struct recording *recording,
		 const struct options *options)
{
	const struct uncadapt_info *info = recording->info;
	const int64_t delay_ns =
		info->start_ns ? (int64_t)(start_unix_ns(info) - timeline->start_unix_ns) : 0;
	const int64_t to_ns = options->to_ns ? options->to_ns - delay_ns : INT64_MAX;
	struct uncadapt_error error;

	if (delay_ns < 0 || delay_ns > MAX_TIME_NS)
		return fail("%s: its clock is decades from the others'", recording->name);
	recording->origin_ns = info->start_ns - delay_ns;
	if (options->period_ns && options->period_ns < info->period_ns)
		say("%s was sampled less often than -I asks, and keeps its period",
		    recording->name);
	if (!options->from_ns && !options->to_ns && !options->period_ns &&
	    !(options->conversion && options->conversion->is_drawn))
		return 0;
	if (uncadapt_resample(recording->session, options->from_ns - delay_ns, to_ns,
			      options->period_ns > info->period_ns ? options->period_ns : 0,
			      &error))
		return fail("%s: %s", recording->name, error.message);
	return 0;
}

int timeline_open(struct timeline *timeline, const struct options *options)
{
	uint32_t count = 0;
	int status = 0;

	while (options->operands[count])
		count++;
	*timeline =
		(struct timeline){ xcalloc(count, sizeof(struct recording)),
				   .from_ns = options->from_ns, .period_ns = options->period_ns };
	while (timeline->count < count) {
		struct recording *recording = &timeline->recordings[timeline->count];
		uint64_t start_ns;

		status = open_recording(recording, options->operands[timeline->count++], options);
		if (status)
			return status;
		start_ns = start_unix_ns(recording->info);
		if (start_ns && (!timeline->start_unix_ns || start_ns < timeline->start_unix_ns))
			timeline->start_unix_ns = start_ns;
	}
	for (uint32_t i = 0; i < count && !status; i++)
		status = label(timeline, &timeline->recordings[i]) ?:
				 place(timeline, &timeline->recordings[i], options);
	return status;
}

void timeline_close(struct timeline *timeline)
{
	for (uint32_t i = 0; i < timeline->count; i++) {
		uncadapt_close(timeline->recordings[i].session);
		if (timeline->recordings[i].fd >= 0)
			close(timeline->recordings[i].fd);
		free(timeline->recordings[i].label);
	}
	free(timeline->recordings);
}

int64_t timeline_end_ns(const struct timeline *timeline)
{
	int64_t end_ns = 0;

	for (uint32_t i = 0; i < timeline->count; i++) {
		const struct recording *recording = &timeline->recordings[i];

		end_ns = MAX(end_ns, timeline_ns(recording, recording->info->end_ns));
	}
	return end_ns;
}

/* Afterwards it is empty only at the recording's end. Returns the exit status. */
static int refill(struct source *source)
{
	struct uncadapt_error error;
	int count;

	if (source->next != source->end)
		return 0;
	count = uncadapt_drain(source->recording->session, source->values, BATCH, &error);
	source->next = source->values;
	source->end = source->values + MAX(count, 0);
	return count < 0 ? fail("%s: %s", source->recording->name, error.message) : 0;
}

static int64_t next_ns(const struct source *source)
{
	return source->next == source->end ? INT64_MAX :
					     timeline_ns(source->recording, source->next->time_ns);
}

/* @heap has the source with the oldest value first. */
static void sift_down(struct source **heap, uint32_t count, uint32_t index)
{
	for (uint32_t child; (child = 2 * index + 1) < count; index = child) {
		struct source *const parent = heap[index];

		child += child + 1 < count && next_ns(heap[child + 1]) < next_ns(heap[child]);
		if (next_ns(parent) <= next_ns(heap[child]))
			return;
		heap[index] = heap[child];
		heap[child] = parent;
	}
}

static int frame_length(const struct source *source)
{
	const struct uncadapt_value *value = source->next;

	while (value != source->end && value->frame == source->next->frame)
		value++;
	return value - source->next;
}

int timeline_convert(const struct timeline *timeline, struct converter *converter,
		     uint64_t *value_count)
{
	const uint32_t count = timeline->count;
	struct source *sources = xcalloc(count, sizeof(*sources));
	struct source **heap = xcalloc(count, sizeof(*heap));
	int status = 0;

	for (uint32_t i = 0; i < count; i++) {
		heap[i] = &sources[i];
		sources[i].recording = &timeline->recordings[i];
		status = status ?: refill(&sources[i]);
	}
	for (uint32_t i = count; i--;)
		sift_down(heap, count, i);

	while (!status && count && heap[0]->next != heap[0]->end && !*converter->has_failed &&
	       !(converter->output && converter->output->errnum)) {
		struct source *source = heap[0];
		const int length = count > 1 ? frame_length(source) : source->end - source->next;

		converter->values(converter, source->recording, source->next, length);
		source->next += length;
		*value_count += length;
		status = refill(source);
		sift_down(heap, count, 0);
	}
	free(heap);
	free(sources);
	return status;
}
