// SPDX-License-Identifier: BSD-3-Clause
#include <errno.h>
#include <math.h>

#include "session.h"
#include "share.h"
#include "text.h"
#include "tracks.h"

/* How long after its tick a new region may be noticed, and still get that tick's rates. */
#define LATE_NS (100 * NS_PER_MS)

struct track {
	enum track_kind kind;
	uint32_t flags;
	uint64_t value;
	uint64_t since_ns;
	uint64_t base; /* where its total starts */
	/* Its last reading, and the one before. */
	uint64_t read, before;
	uint64_t read_ns, before_ns;
	bool is_read;
	bool is_late;
};

/* A track as users see it, or one share of a region. */
struct view {
	struct uncadapt_event event;
	struct uncadapt_series series;
	struct track *track;
	struct share *share;
	struct view *next; /* of those that have not ended */
};

struct tracks {
	struct uncadapt_session *session;
	struct arena *arena;
	struct track **items;
	struct view **views;
	struct meter *meters;
	uint32_t count;
	uint32_t meter_count;
	bool has_regions;
	uint64_t elapsed_ns; /* at the current frame */
	struct view *first;
	struct view **end;
	struct view **next; /* in the current frame; NULL between two */
};

struct tracks *tracks_new(struct uncadapt_session *session)
{
	struct layout *layout = &session->layout;
	struct tracks *tracks = ARENA_NEW(&layout->arena, struct tracks, 1);
	struct meter *meters = ARENA_NEW(&layout->arena, struct meter, layout->event_count);

	if (!tracks || !meters)
		return NULL;
	*tracks =
		(struct tracks){ session, &layout->arena, .meters = meters, .end = &tracks->first };
	for (uint32_t i = 0; i < layout->event_count; i++)
		if (layout->events[i].public.total_unit)
			meters[tracks->meter_count++].event = i;
	return tracks;
}

uint32_t tracks_series_for(const struct tracks *tracks, enum track_kind kind)
{
	return 1 + (kind == TRACK_INSIDE ? tracks->meter_count : 0);
}

/* Each series has an event of its own, since an event's series must be consecutive. */
static struct view *add_view(struct tracks *tracks, const struct view *like, const char *name,
			     const char *unit)
{
	struct uncadapt_info *info = &tracks->session->info;
	const uint32_t index = info->software_count;
	struct view *view = name && unit ? arena_copy(tracks->arena, like, 1, sizeof(*like)) : NULL;
	struct view **place =
		view ? ARENA_APPEND(tracks->arena, tracks->views, info->software_count) : NULL;

	if (!place)
		return NULL;
	view->event.name = name;
	view->event.unit = unit;
	view->event.total_unit = view->event.kind == UNCADAPT_AMOUNT ? unit : NULL;
	view->event.first_series = info->series_count + index;
	view->series.event = info->event_count + index;
	*place = view;
	*tracks->end = view;
	tracks->end = &view->next;
	return view;
}

static int add_region(struct tracks *tracks, struct view *like, const char *name)
{
	struct arena *arena = tracks->arena;

	tracks->has_regions = true;
	like->event.region = arena_strndup(arena, name, SIZE_MAX);
	if (!like->event.region)
		return -ENOMEM;
	if (like->track->kind == TRACK_CALLS)
		return add_view(tracks, like, arena_printf(arena, "region:%s:calls", name),
				"count") ?
			       0 :
			       -ENOMEM;
	if (!add_view(tracks, like, arena_printf(arena, "region:%s:time", name), "s"))
		return -ENOMEM;

	for (const struct meter *meter = tracks->meters;
	     meter < tracks->meters + tracks->meter_count; meter++) {
		const struct uncadapt_event *whole = uncadapt_event(tracks->session, meter->event);

		like->event.is_estimate = whole->is_estimate;
		like->share = arena_copy(arena, &(struct share){ meter, *meter }, 1,
					 sizeof(struct share));
		if (!like->share ||
		    !add_view(tracks, like, arena_printf(arena, "region:%s:%s", name, whole->name),
			      whole->total_unit))
			return -ENOMEM;
	}
	return 0;
}

static bool is_level(enum track_kind kind)
{
	return (int)kind == UNCADAPT_GAUGE || (int)kind == UNCADAPT_HIGH_WATER;
}

static bool is_time(enum track_kind kind)
{
	return (int)kind == UNCADAPT_TIMER || kind == TRACK_INSIDE;
}

static int add_track(struct tracks *tracks, const struct entry *entry)
{
	const struct uncadapt_info *info = &tracks->session->info;
	struct arena *arena = tracks->arena;
	struct track **place;
	struct view like = {
		.event = { .kind = is_level(entry->kind) ? UNCADAPT_LEVEL : UNCADAPT_AMOUNT,
			   .is_integer = !is_time(entry->kind),
			   .series_count = 1 },
		.series = { arena_printf(arena, "pid%u", (uint32_t)entry->pid),
			    .number = entry->pid },
		.track = ARENA_NEW(arena, struct track, 1),
	};

	if (entry->kind >= TRACK_KINDS ||
	    info->software_count + tracks_series_for(tracks, entry->kind) > MAX_SOFTWARE_SERIES)
		return -EBADMSG;
	place = like.track && like.series.device ?
			ARENA_APPEND(arena, tracks->items, tracks->count) :
			NULL;
	if (!place)
		return -ENOMEM;
	*place = like.track;
	*like.track = (struct track){ entry->kind, .since_ns = entry->since_ns,
				      .read_ns = entry->since_ns };
	like.track->is_late =
		info->end_ns - info->start_ns > entry->since_ns + 2 * info->period_ns + LATE_NS;

	if (entry->kind >= TRACK_CALLS)
		return add_region(tracks, &like, entry->name);
	if (!subset_has_counter(tracks->session, entry->name))
		return 0;
	return add_view(tracks, &like, arena_printf(arena, "sw:%s", entry->name),
			arena_strndup(arena, entry->unit, SIZE_MAX)) ?
		       0 :
		       -ENOMEM;
}

/* EBADMSG: no recorder makes such an entry. After a frame's last, decode until there is no more. */
int tracks_apply(struct tracks *tracks, const struct entry *entry)
{
	switch (entry->type) {
	case ENTRY_TRACK:
		return add_track(tracks, entry);
	case ENTRY_VALUE:
	case ENTRY_FLAGS:
		if (entry->track >= tracks->count)
			return -EBADMSG;
		if (entry->type == ENTRY_VALUE)
			tracks->items[entry->track]->value += entry->change;
		else
			tracks->items[entry->track]->flags = entry->change & TRACK_FLAGS;
		return 0;
	case ENTRY_NOTICE:
		layout_notice(&tracks->session->layout, "%s", entry->notice);
		return 0;
	default:
		tracks->elapsed_ns += entry->step_ns;
		for (uint32_t i = 0; tracks->has_regions && i < tracks->meter_count; i++)
			meter_advance(&tracks->meters[i], tracks->session, entry->step_ns);
		tracks->next = &tracks->first;
		return 0;
	}
}

static void take_reading(struct track *track, uint64_t elapsed_ns)
{
	track->is_late &= !track->is_read;
	track->is_read = true;
	track->before = track->read;
	track->before_ns = track->read_ns;
	track->read = track->value;
	track->read_ns = max_u64(elapsed_ns, track->before_ns);
}

/* @number is the track's growth, or its level. */
static void fill(const struct tracks *tracks, const struct view *view, uint64_t from_ns,
		 double number, uint64_t integer, struct uncadapt_value *value)
{
	const struct track *track = view->track;

	*value = (struct uncadapt_value){
		.time_ns = tracks->session->info.start_ns + track->read_ns,
		.interval_ns = track->read_ns - from_ns,
		.series = view->event.first_series,
	};
	value_set(value, track->is_read && !(track->flags & TRACK_UNAVAILABLE) ? number : NAN,
		  view->event.is_integer ? integer : 0);
}

static double number_of(const struct track *track, uint64_t integer)
{
	if ((int)track->kind == UNCADAPT_HIGH_WATER)
		return (double)integer;
	return (double)(int64_t)integer / (is_time(track->kind) ? 1e9 : 1);
}

/* Returns whether it has a value in this frame. A region has none while it stands still. */
static bool decode_view(const struct tracks *tracks, const struct view *view,
			struct uncadapt_value *value)
{
	struct track *track = view->track;
	uint64_t integer;

	if (track->flags & TRACK_UNREAD)
		return false;
	if (!view->share)
		take_reading(track, tracks->elapsed_ns);
	integer = track->read - (is_level(track->kind) ? 0 : track->before);
	fill(tracks, view, track->before_ns,
	     view->share ? share_add(view->share, integer, !track->is_late) :
			   number_of(track, integer),
	     integer, value);
	value->frame = tracks->session->decoder.frame_number;
	return integer || !view->event.region;
}

/* Goes on where it left off in the frame. */
int tracks_decode(struct tracks *tracks, struct uncadapt_value *values, int capacity)
{
	int count = 0;

	while (tracks->next && count < capacity) {
		struct view *view = *tracks->next;

		if (!view) {
			tracks->end = tracks->next;
			tracks->next = NULL;
			break;
		}
		count += decode_view(tracks, view, &values[count]);
		if (view->track->flags & TRACK_ENDED)
			*tracks->next = view->next;
		else
			tracks->next = &view->next;
	}
	return count;
}

void tracks_forget_totals(struct tracks *tracks)
{
	for (uint32_t i = 0; i < tracks->session->info.software_count; i++) {
		const struct view *view = tracks->views[i];

		view->track->since_ns = view->track->read_ns;
		view->track->base = is_level(view->track->kind) ? 0 : view->track->read;
		if (view->share)
			*view->share = (struct share){ view->share->meter, view->share->before };
	}
}

static const struct view *view_at(const struct tracks *tracks, uint32_t index)
{
	return tracks && index < tracks->session->info.software_count ? tracks->views[index] : NULL;
}

const struct uncadapt_event *tracks_event(const struct tracks *tracks, uint32_t index)
{
	const struct view *view = view_at(tracks, index);

	return view ? &view->event : NULL;
}

const struct uncadapt_series *tracks_series(const struct tracks *tracks, uint32_t index)
{
	const struct view *view = view_at(tracks, index);

	return view ? &view->series : NULL;
}

int tracks_total(const struct tracks *tracks, uint32_t index, struct uncadapt_value *value)
{
	const struct view *view = view_at(tracks, index);
	uint64_t integer;

	if (!view)
		return -EINVAL;
	integer = view->track->read - view->track->base;
	fill(tracks, view, view->track->since_ns,
	     view->share ? share_total(view->share) : number_of(view->track, integer), integer,
	     value);
	if (view->track->flags & TRACK_SHORT)
		value->flags |= UNCADAPT_SHORT;
	return 0;
}
