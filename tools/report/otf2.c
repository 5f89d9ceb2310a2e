// SPDX-License-Identifier: BSD-3-Clause
/* --otf2: a host is a node of the system tree, a device a location, and a series a metric. */
#include <math.h>
#include <otf2/otf2.h>
#include <search.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "lanes.h"

#define ARCHIVE "traces"

struct point {
	int64_t ns;
	double value;
	uint32_t metric;
	uint32_t order;
};

/* Its events must be in order of time, and the series that share it are only nearly so. */
struct location {
	struct place place;
	OTF2_EvtWriter *writer;
	struct point *points;
	uint32_t count, capacity;
	int64_t written_ns;
	uint64_t written_count;
};

struct metric {
	struct lane lane;
	uint32_t number;
};

struct otf2 {
	struct converter converter;
	const char *path;
	struct lanes lanes;
	OTF2_Archive *archive;
	OTF2_GlobalDefWriter *definitions;
	uint32_t string_count;
	/* The first lane of each event: devices and hosts that have the same one share a metric. */
	void *metric_tree;
	uint32_t metric_count;
};

/* The library calls this for each failure, so its return values need no checks. */
static OTF2_ErrorCode note_error(void *context, const char *, uint64_t, const char *,
				 OTF2_ErrorCode code, const char *, va_list)
{
	const struct otf2 *otf2 = context;

	if (code <= OTF2_SUCCESS)
		return code;
	if (!*otf2->converter.has_failed)
		say("cannot write the trace in '%s': %s", otf2->path,
		    OTF2_Error_GetDescription(code));
	*otf2->converter.has_failed = true;
	return code;
}

static OTF2_FlushType allow_flush(void *, OTF2_FileType, OTF2_LocationRef, void *, bool)
{
	return OTF2_FLUSH;
}

/* Refusing a writer its second chunk makes it flush the first. */
static void *allocate_chunk(void *, OTF2_FileType, OTF2_LocationRef, void **chunk, uint64_t size)
{
	if (*chunk)
		return NULL;
	*chunk = allocated(malloc(size));
	return *chunk;
}

static void free_chunk(void *, OTF2_FileType, OTF2_LocationRef, void **chunk, bool)
{
	free(*chunk);
	*chunk = NULL;
}

static const OTF2_FlushCallbacks flushing = { allow_flush };
static const OTF2_MemoryCallbacks memory = { allocate_chunk, free_chunk };

static int compare_points(const void *left, const void *right)
{
	const struct point *a = left, *b = right;

	return (a->ns > b->ns) - (a->ns < b->ns) ?: (int)(a->order - b->order);
}

static void write_oldest(struct location *location, uint32_t count)
{
	static const OTF2_Type type = OTF2_TYPE_DOUBLE;
	struct point *points = location->points;

	qsort(points, location->count, sizeof(*points), compare_points);
	for (uint32_t i = 0; i < count; i++) {
		const OTF2_MetricValue value = { .floating_point = points[i].value };

		location->written_ns = MAX(location->written_ns, points[i].ns);
		OTF2_EvtWriter_Metric(location->writer, NULL, location->written_ns,
				      points[i].metric, 1, &type, &value);
	}
	location->written_count += count;
	location->count -= count;
	memmove(points, points + count, location->count * sizeof(*points));
}

static void add_point(const struct metric *metric, int64_t ns, double value)
{
	struct location *location = (struct location *)metric->lane.place;
	const uint32_t wanted = 16 * location->place.lane_count;

	if (location->count == location->capacity && location->capacity < wanted) {
		location->capacity = 2 * wanted;
		location->points = allocated(
			reallocarray(location->points, location->capacity, sizeof(struct point)));
	} else if (location->count == location->capacity) {
		write_oldest(location, location->count / 2);
	}
	location->points[location->count] =
		(struct point){ ns, value, metric->number,
				location->written_count + location->count };
	location->count++;
}

static int compare_metrics(const void *left, const void *right)
{
	const struct uncadapt_event *a = ((const struct lane *)left)->event;
	const struct uncadapt_event *b = ((const struct lane *)right)->event;

	return strcmp(a->name, b->name) ?: strcmp(a->unit, b->unit) ?: (int)(a->kind - b->kind);
}

static void introduce(struct otf2 *otf2, struct metric *metric)
{
	struct location *location = (struct location *)metric->lane.place;
	const struct metric *first =
		*(struct metric **)allocated(tsearch(metric, &otf2->metric_tree, compare_metrics));

	metric->number = first == metric ? otf2->metric_count++ : first->number;
	if (!location->writer)
		location->writer = OTF2_Archive_GetEvtWriter(otf2->archive, location->place.number);
}

/* A point's value is that of the time since the one before it. */
static void convert(struct converter *converter, const struct recording *recording,
		    const struct uncadapt_value *values, int count)
{
	struct otf2 *otf2 = (struct otf2 *)converter;

	for (int i = 0; i < count && !*converter->has_failed; i++) {
		struct metric *metric =
			(struct metric *)lane_of(&otf2->lanes, recording, values[i].series);
		const struct uncadapt_event *event = metric->lane.event;
		const struct step step = lane_step(&metric->lane, &values[i]);

		if (step.is_first)
			introduce(otf2, metric);
		if (event->kind != UNCADAPT_LEVEL && step.from_ns > step.previous_ns)
			add_point(metric, step.from_ns, event->region ? 0 : NAN);
		add_point(metric, step.to_ns, step.is_valid ? values[i].value : NAN);
	}
}

static OTF2_StringRef define_string(struct otf2 *otf2, const char *text)
{
	OTF2_GlobalDefWriter_WriteString(otf2->definitions, otf2->string_count, text);
	return otf2->string_count++;
}

static void define_hosts(struct otf2 *otf2)
{
	const struct timeline *timeline = otf2->converter.timeline;
	const OTF2_StringRef job = define_string(otf2, "job"), node = define_string(otf2, "node");

	OTF2_GlobalDefWriter_WriteSystemTreeNode(otf2->definitions, 0, job, job,
						 OTF2_UNDEFINED_SYSTEM_TREE_NODE);
	for (uint32_t i = 0; i < timeline->count; i++) {
		const OTF2_StringRef name = define_string(otf2, timeline->recordings[i].label);

		OTF2_GlobalDefWriter_WriteSystemTreeNode(otf2->definitions, i + 1, name, node, 0);
		OTF2_GlobalDefWriter_WriteLocationGroup(otf2->definitions, i, name,
							OTF2_LOCATION_GROUP_TYPE_PROCESS, i + 1,
							OTF2_UNDEFINED_LOCATION_GROUP);
	}
	for (uint32_t i = 0; i < otf2->lanes.place_count; i++) {
		const struct location *location = (struct location *)otf2->lanes.places[i];

		OTF2_GlobalDefWriter_WriteLocation(
			otf2->definitions, i, define_string(otf2, location->place.device),
			OTF2_LOCATION_TYPE_CPU_THREAD, location->written_count,
			location->place.recording - timeline->recordings);
	}
}

static void define_metrics(struct otf2 *otf2)
{
	const OTF2_StringRef empty = define_string(otf2, "");

	for (uint32_t i = 0, next = 0; i < otf2->lanes.count; i++) {
		const struct metric *metric = (struct metric *)otf2->lanes.items[i];
		const struct uncadapt_event *event = metric->lane.event;
		OTF2_StringRef name;

		if (metric->number != next)
			continue;
		name = define_string(otf2, event->name);
		OTF2_GlobalDefWriter_WriteMetricMember(
			otf2->definitions, next, name, empty,
			metric->lane.is_software ? OTF2_METRIC_TYPE_USER : OTF2_METRIC_TYPE_OTHER,
			event->kind == UNCADAPT_LEVEL ? OTF2_METRIC_ABSOLUTE_POINT :
							OTF2_METRIC_ABSOLUTE_LAST,
			OTF2_TYPE_DOUBLE, OTF2_BASE_DECIMAL, 0, define_string(otf2, event->unit));
		OTF2_GlobalDefWriter_WriteMetricClass(otf2->definitions, next, 1, &next,
						      OTF2_METRIC_ASYNCHRONOUS,
						      OTF2_RECORDER_KIND_CPU);
		next++;
	}
}

static void write_end(struct otf2 *otf2)
{
	const struct timeline *timeline = otf2->converter.timeline;
	const int64_t end_ns = lanes_end_ns(&otf2->lanes);

	for (uint32_t i = 0; i < otf2->lanes.place_count; i++) {
		struct location *location = (struct location *)otf2->lanes.places[i];

		write_oldest(location, location->count);
		OTF2_Archive_CloseEvtWriter(otf2->archive, location->writer);
	}
	OTF2_Archive_CloseEvtFiles(otf2->archive);

	/* Readers want a file of definitions for each location, even an empty one. */
	OTF2_Archive_OpenDefFiles(otf2->archive);
	for (uint32_t i = 0; i < otf2->lanes.place_count; i++)
		OTF2_Archive_CloseDefWriter(otf2->archive,
					    OTF2_Archive_GetDefWriter(otf2->archive, i));
	OTF2_Archive_CloseDefFiles(otf2->archive);

	otf2->definitions = OTF2_Archive_GetGlobalDefWriter(otf2->archive);
	OTF2_GlobalDefWriter_WriteClockProperties(otf2->definitions, NS_PER_S, 0, end_ns,
						  timeline->start_unix_ns);
	define_hosts(otf2);
	define_metrics(otf2);
}

static void keep(void *)
{
}

static void finish(struct converter *converter)
{
	struct otf2 *otf2 = (struct otf2 *)converter;

	if (!*converter->has_failed)
		write_end(otf2);
	/* After a failure it gets no anchor file, so nothing takes it for a whole trace. */
	if (!*converter->has_failed)
		OTF2_Archive_Close(otf2->archive);
	for (uint32_t i = 0; i < otf2->lanes.place_count; i++)
		free(((struct location *)otf2->lanes.places[i])->points);
	tdestroy(otf2->metric_tree, keep);
	lanes_free(&otf2->lanes);
	free(otf2);
}

static void open_archive(struct otf2 *otf2)
{
	OTF2_Error_RegisterCallback(note_error, otf2);
	otf2->archive =
		OTF2_Archive_Open(otf2->path, ARCHIVE, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
				  OTF2_CHUNK_SIZE_MIN, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
	OTF2_Archive_SetFlushCallbacks(otf2->archive, &flushing, NULL);
	OTF2_Archive_SetMemoryCallbacks(otf2->archive, &memory, NULL);
	OTF2_Archive_SetSerialCollectiveCallbacks(otf2->archive);
	OTF2_Archive_SetCreator(otf2->archive, "uncadapt");
	if (!*otf2->converter.has_failed)
		OTF2_Archive_OpenEvtFiles(otf2->archive);
}

struct converter *otf2_new(struct converter base, const char *path)
{
	struct otf2 *otf2 = xcalloc(1, sizeof(*otf2));
	char *events = xasprintf("%s/" ARCHIVE, path);

	base.values = convert;
	base.finish = finish;
	*otf2 = (struct otf2){ base, path };
	lanes_init(&otf2->lanes, base.timeline, sizeof(struct metric), sizeof(struct location));
	if (access(events, F_OK)) {
		open_archive(otf2);
	} else {
		say("'%s' holds a trace already; remove it, or give -o another directory", path);
		*base.has_failed = true;
	}
	free(events);
	return &otf2->converter;
}
