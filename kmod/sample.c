// SPDX-License-Identifier: GPL-2.0-only
/* Turning narrow, fallible counters into 64-bit totals that are right or marked. */
#include <linux/bitmap.h>

#include "column.h"
#include "compat.h"
#include "direct.h"

/* A counter that was unreadable for longer may have wrapped unseen. */
#define MAX_OUTAGE_NS (3 * UAD_GUARD_NS)

#define TORN_READ  BIT_ULL(32)
#define MAX_REREAD 3

static unsigned long *validity(const struct uad_channels *channels)
{
	return (unsigned long *)channels->record->data;
}

static noinline void mark_failed(struct uad_channels *channels, struct uad_column *column)
{
	if (column->health != HEALTHY)
		return;
	column->health = FAILING;
	column->read_at = channels->sampled_at;
	__clear_bit(column->wanted - channels->wanted, validity(channels));
}

static noinline void mark_recovered(struct uad_channels *channels, struct uad_column *column,
				    u64 reading, u64 now)
{
	if (column->health == FAILING && now - column->read_at > MAX_OUTAGE_NS)
		column->health = BROKEN;
	if (column->health != FAILING)
		column->last = reading;
	if (column->health == BROKEN && !column->is_gauge)
		channels->record->gaps[column->wanted->source]++;
	column->health = HEALTHY;
	__set_bit(column->wanted - channels->wanted, validity(channels));
}

static __always_inline void take(struct uad_channels *channels, struct uad_column *column,
				 bool is_gauge, int failed, u64 reading, u64 now)
{
	/* One branch for all that is unusual. */
	if (unlikely(failed | column->health)) {
		if (failed) {
			mark_failed(channels, column);
			return;
		}
		mark_recovered(channels, column, reading, now);
	}
	if (is_gauge) {
		*column->value = reading & column->mask;
	} else {
		const u64 last = column->last;

		column->last = reading;
		*column->value += (reading - last) & column->mask;
	}
}

static __always_inline void take_register(struct uad_channels *channels, struct uad_column *column,
					  bool is_gauge, u64 now)
{
	u64 reading;
	const int err = rdmsrq_safe(column->msr, &reading);

	take(channels, column, is_gauge, err, reading >> column->shift, now);
}

static __always_inline bool read_perf(const struct uad_column *column, u64 *reading)
{
	struct perf_event *perf = column->event->perf;

	perf->pmu->read(perf);
	*reading = local64_read(&perf->count);
	/* Linux ignores errors from config space, where a missing device reads as all ones. */
	return !column->is_box || local64_read(&perf->hw.prev_count) != -1;
}

static bool read_borrowed(const struct uad_column *column, u64 *reading)
{
	u64 before = column->last;
	bool trusted = column->health == HEALTHY;

	if (unlikely(column->rotation))
		return uad_rotation_read(column->rotation, column->event->perf, reading);
	if (column->event->perf->state != PERF_EVENT_STATE_ACTIVE ||
	    column->event->perf->oncpu != smp_processor_id())
		return false;

	/*
	 * Linux reads a PCI counter as two halves, so a carry between them adds
	 * 2^32. A reading is sound if it is a smaller step than that from another.
	 */
	for (int tries = 0; tries <= MAX_REREAD && read_perf(column, reading); tries++) {
		if (!column->is_box ||
		    (trusted && ((*reading - before) & UAD_BOX_MASK) < TORN_READ))
			return true;
		before = *reading;
		trusted = true;
	}
	return false;
}

static __always_inline bool read_event(const struct uad_column *column, u64 now, u64 *reading)
{
	if (!column->event)
		return false;
	return column->event->perf ? read_borrowed(column, reading) :
				     uad_direct_read(column->event, now, reading);
}

static bool read_port(const struct uad_column *column, u64 *reading)
{
	if (!uad_port_read(column->port, reading))
		return false;
	*reading >>= column->shift;
	return true;
}

static noinline void take_software(struct uad_channels *channels, u64 now)
{
	struct uad_tally tally = {};
	u32 tallied = UAD_ROW_SLOTS;

	for (struct uad_column *column = channels->events; column != channels->end; column++) {
		const u64 address = column->wanted->address;
		const u32 slot = address / sizeof(struct uad_slot);
		const bool is_gauge = column->wanted->flags & UAD_CHANNEL_GAUGE;

		/* Neighbours that have the two words of a slot get them from one reading. */
		if (slot != tallied)
			tally = uad_rows_tally(channels->rows, slot);
		tallied = slot;
		take(channels, column, true, false,
		     address == UAD_SLOT_VALUE(slot) ? uad_tally_value(&tally, is_gauge) :
						       tally.top.rank,
		     now);
	}
}

/* Out of line, so that a stream of registers does not pay for its variables. */
static noinline void take_events(struct uad_channels *channels, u64 now)
{
	for (struct uad_column *column = channels->events; column != channels->end; column++) {
		u64 reading = 0;
		const bool failed = unlikely(column->port) ? !read_port(column, &reading) :
							     !read_event(column, now, &reading);

		take(channels, column, column->is_gauge, failed, reading, now);
	}
}

void uad_channels_stamp(struct uad_channels *channels, u64 time)
{
	channels->sampled_at = time;
	channels->reading_at = time;
	channels->record->time_ns = time + channels->clock_offset;
}

/* The hot path: no allocation, lock or look-up. */
void uad_channels_sample_unfloored(struct uad_channels *channels, u64 now)
{
	struct uad_column *column = channels->columns;

	for (; column != channels->gauges; column++)
		take_register(channels, column, false, now);
	for (; column != channels->events; column++)
		take_register(channels, column, true, now);
	if (column != channels->end) {
		if (channels->rows)
			take_software(channels, now);
		else
			take_events(channels, now);
	}
	channels->sampled_at = now;
	channels->record->time_ns = now + channels->clock_offset;
}

static bool read_column(const void *source, u64 *reading)
{
	const struct uad_column *column = source;

	return column->wanted->source == UAD_SOURCE_EVENT ?
		       read_event(column, ktime_get_ns(), reading) :
		       !rdmsrq_safe(column->msr, reading);
}

static void sample_floored(struct uad_channels *channels, u64 now)
{
	struct uad_column *column = channels->columns;
	struct uad_reading reading = { .time = now };

	if (channels->hold)
		reading = uad_hold_read(channels->hold, read_column, column);
	if (reading.time > channels->reading_at) {
		take(channels, column, column->is_gauge, !reading.is_valid,
		     reading.value >> column->shift, reading.time);
		uad_channels_stamp(channels, reading.time);
	}
	channels->sampled_at = now;
}

void uad_channels_sample(struct uad_channels *channels, u64 now)
{
	if (unlikely(channels->floor_ns))
		sample_floored(channels, now);
	else
		uad_channels_sample_unfloored(channels, now);
}

/*
 * For the first sample after a start or a pause. That one reads each box twice,
 * so its values would lag its time by more than those of later samples do.
 * Returns when it was taken.
 */
u64 uad_channels_settle(struct uad_channels *channels, bool from_zero)
{
	u64 now;

	if (channels->has_boxes)
		uad_channels_sample(channels, ktime_get_ns());
	now = ktime_get_ns();
	uad_channels_sample(channels, now);
	for (struct uad_column *column = channels->columns; column != channels->end; column++)
		if (from_zero && !column->is_gauge)
			*column->value = 0;
	return now;
}

/* Before a last sample, which must not count what another program has selected. */
void uad_channels_distrust(struct uad_channels *channels)
{
	for (const struct uad_column *column = channels->events; column != channels->end; column++)
		if (column->event && !column->event->perf)
			uad_direct_check_next(column->event);
}

/* Gives the channels that cannot be read their error. */
void uad_channels_try(struct uad_channels *channels)
{
	uad_channels_sample(channels, ktime_get_ns());
	for (const struct uad_column *column = channels->columns; column != channels->end; column++)
		if (column->health != HEALTHY && !column->wanted->error)
			column->wanted->error = -EIO;
}

/* Totals count from the next sample. */
void uad_channels_reset(struct uad_channels *channels)
{
	memset(channels->record, 0, channels->record_size);
	channels->reading_at = 0;
	for (struct uad_column *column = channels->columns; column != channels->end; column++) {
		column->health = UNREAD;
		uad_column_forget_rotation(column);
	}
}

/* Nobody will read the channels for a while, and their events are about to be released. */
void uad_channels_invalidate(struct uad_channels *channels, bool registers_may_reset)
{
	for (struct uad_column *column = channels->columns; column != channels->end; column++) {
		mark_failed(channels, column);
		if (column->health == FAILING &&
		    (registers_may_reset || column >= channels->events))
			column->health = BROKEN;
	}
}
