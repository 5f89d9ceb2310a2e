// SPDX-License-Identifier: GPL-2.0-only
/* Turning narrow, fallible counters into 64-bit totals that are right or marked. */
#include <linux/bitmap.h>
#include <linux/slab.h>

#include "channel.h"
#include "compat.h"
#include "pmu.h"
#include "rotation.h"
#include "topology.h"

/* A counter that was unreadable for longer may have wrapped unseen. */
#define MAX_OUTAGE_NS (3 * UAD_GUARD_NS)

/*
 * The narrowest box counter. A torn read makes Linux add a multiple of the
 * counter's range to its count, which vanishes modulo this. No event comes near
 * it within a guard period.
 */
#define BOX_MASK   GENMASK_ULL(43, 0)
#define TORN_READ  BIT_ULL(32)
#define MAX_REREAD 3

enum health {
	HEALTHY = 0,
	UNREAD, /* has no baseline yet */
	FAILING, /* can go on from its last reading, if that is recent */
	BROKEN, /* has missed counts */
};

struct uad_column {
	u64 *value; /* in the record */
	u64 last; /* the previous reading */
	u64 mask;
	u32 msr;
	u32 health;
	u8 shift;
	bool is_gauge;
	bool is_box;
	struct uad_event *event;
	struct uad_rotation *rotation; /* unless the event is pinned */
	struct uad_channel *wanted;
	u64 read_at; /* of @last, unless healthy */
};

static unsigned long *validity(const struct uad_channels *channels)
{
	return (unsigned long *)channels->record->data;
}

static noinline void mark_failed(struct uad_channels *channels, struct uad_column *column)
{
	if (column->health != HEALTHY)
		return;
	column->health = FAILING;
	column->read_at = channels->record->time_ns;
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

static bool read_event(const struct uad_column *column, u64 *reading)
{
	u64 before = column->last;
	bool trusted = column->health == HEALTHY;

	if (!column->event)
		return false;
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
		if (!column->is_box || (trusted && ((*reading - before) & BOX_MASK) < TORN_READ))
			return true;
		before = *reading;
		trusted = true;
	}
	return false;
}

/* Out of line, so that a stream of registers does not pay for its variables. */
static noinline void take_events(struct uad_channels *channels, u64 now)
{
	for (struct uad_column *column = channels->events; column != channels->end; column++) {
		u64 reading = 0;
		const bool failed = !read_event(column, &reading);

		take(channels, column, false, failed, reading, now);
	}
}

/* The hot path: no allocation, lock or look-up. */
void uad_channels_sample(struct uad_channels *channels, u64 now)
{
	struct uad_column *column = channels->columns;

	for (; column != channels->gauges; column++)
		take_register(channels, column, false, now);
	for (; column != channels->events; column++)
		take_register(channels, column, true, now);
	if (column != channels->end)
		take_events(channels, now);
	channels->record->time_ns = now;
}

/*
 * For the first sample after a start or a pause. That one reads each box twice,
 * so its values would lag its time by more than those of later samples do.
 */
void uad_channels_settle(struct uad_channels *channels, bool from_zero)
{
	uad_channels_sample(channels, ktime_get_ns());
	if (!channels->has_boxes)
		return;
	uad_channels_sample(channels, ktime_get_ns());
	for (struct uad_column *column = channels->columns; column != channels->end; column++)
		if (from_zero && !column->is_gauge)
			*column->value = 0;
}

/* Gives the channels that cannot be read their error. */
void uad_channels_try(struct uad_channels *channels)
{
	uad_channels_sample(channels, 0);
	for (const struct uad_column *column = channels->columns; column != channels->end; column++)
		if (column->health != HEALTHY && !column->wanted->error)
			column->wanted->error = -EIO;
}

static void forget_rotation(const struct uad_column *column)
{
	if (column->rotation)
		memset(column->rotation, 0, sizeof(*column->rotation));
}

/* Totals count from the next sample. */
void uad_channels_reset(struct uad_channels *channels)
{
	memset(channels->record, 0, channels->record_size);
	for (struct uad_column *column = channels->columns; column != channels->end; column++) {
		column->health = UNREAD;
		forget_rotation(column);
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

static u32 acquire_near(struct uad_channels *channels, u32 device, u32 preferred)
{
	u32 cpu = UAD_NO_CPU;

	for (struct uad_column *column = channels->events; column != channels->end; column++) {
		struct uad_channel *wanted = column->wanted;
		struct uad_event *event =
			uad_event_get(wanted, cpu == UAD_NO_CPU ? preferred : cpu);

		wanted->error = PTR_ERR_OR_ZERO(event);
		if (wanted->error)
			continue;
		wanted->cpu = event->perf->cpu;
		if (cpu == UAD_NO_CPU && uad_device_has_cpu(device, wanted->cpu))
			cpu = wanted->cpu;
		if (wanted->cpu == cpu) {
			column->event = event;
		} else {
			wanted->error = -EXDEV;
			uad_event_put(event);
		}
	}
	if (cpu == UAD_NO_CPU)
		cpu = preferred;
	for (const struct uad_column *column = channels->columns; column != channels->events;
	     column++)
		column->wanted->cpu = cpu;
	return cpu;
}

/*
 * Borrows the events for an online @device, and returns the CPU to sample on.
 * A channel that cannot be had gets its error, and reads as invalid.
 */
u32 uad_channels_acquire(struct uad_channels *channels, u32 device)
{
	const u32 cpu = acquire_near(channels, device, uad_device_cpu(device));

	/* Some drivers take any CPU of a node, so they can follow those that insist on one. */
	for (const struct uad_column *column = channels->events; column != channels->end;
	     column++) {
		const struct uad_channel *wanted = column->wanted;

		if (wanted->error == -EXDEV && uad_device_has_cpu(device, wanted->cpu)) {
			uad_channels_release(channels);
			return acquire_near(channels, device, wanted->cpu);
		}
	}
	return cpu;
}

void uad_channels_release(struct uad_channels *channels)
{
	for (struct uad_column *column = channels->events; column != channels->end; column++) {
		if (column->event)
			uad_event_put(column->event);
		column->event = NULL;
		forget_rotation(column);
	}
}

static int init_register(struct uad_column *column, const struct uad_caller *caller, u32 device)
{
	const struct uad_channel *wanted = column->wanted;
	struct uad_request request = { .device = device, .address = wanted->address };
	unsigned int width = wanted->width;
	int err;

	if (wanted->flags & ~UAD_CHANNEL_GAUGE || memchr_inv(wanted->pmu, 0, UAD_NAME_SIZE) ||
	    memchr_inv(wanted->config, 0, sizeof(wanted->config)))
		return -EINVAL;
	err = uad_policy_check(caller, &request);
	if (err)
		return err;
	if (wanted->shift >= request.reg->width || wanted->shift + width > request.reg->width)
		return -EINVAL;

	width = width ?: request.reg->width - wanted->shift;
	column->msr = wanted->address;
	column->shift = wanted->shift;
	column->mask = GENMASK_ULL(width - 1, 0);
	column->is_gauge = wanted->flags & UAD_CHANNEL_GAUGE;
	return 0;
}

static int init_event(struct uad_column *column, const struct uad_caller *caller, u32 device)
{
	const struct uad_channel *wanted = column->wanted;
	struct uad_request request = { .device = device, .pmu = wanted->pmu };
	int err;

	if (wanted->source != UAD_SOURCE_EVENT ||
	    wanted->flags & ~(UAD_CHANNEL_NO_USER | UAD_CHANNEL_NO_KERNEL | UAD_CHANNEL_ROTATE) ||
	    wanted->address || wanted->shift || wanted->width || wanted->pmu[UAD_NAME_SIZE - 1])
		return -EINVAL;
	err = uad_policy_check(caller, &request);
	if (err)
		return err;

	column->is_box = request.family->is_box;
	column->mask = column->is_box ? BOX_MASK : U64_MAX;
	if (!(wanted->flags & UAD_CHANNEL_ROTATE))
		return 0;
	/* perf itself reads a box at each turn, and nobody would see that read tear. */
	if (column->is_box)
		return -EOPNOTSUPP;
	column->rotation = kzalloc(sizeof(*column->rotation), GFP_KERNEL_ACCOUNT);
	return column->rotation ? 0 : -ENOMEM;
}

/* Columns are sorted by this, so that a tick need not ask each what it is. */
enum run {
	RUN_COUNTERS,
	RUN_GAUGES,
	RUN_EVENTS,
	RUNS
};

static enum run run_of(const struct uad_channel *wanted)
{
	if (wanted->source != UAD_SOURCE_REGISTER)
		return RUN_EVENTS;
	return wanted->flags & UAD_CHANNEL_GAUGE ? RUN_GAUGES : RUN_COUNTERS;
}

/* Fails only for lack of memory: see uad_channels_error(). Free @channels either way. */
int uad_channels_init(struct uad_channels *channels, const struct uad_caller *caller, u32 device,
		      const struct uad_channel *wanted, u32 count)
{
	struct uad_column *next[RUNS];
	u32 lengths[RUNS] = {};

	channels->count = count;
	channels->record_size = struct_size(channels->record, data, UAD_VALID_WORDS(count) + count);
	channels->record = kzalloc(channels->record_size, GFP_KERNEL_ACCOUNT);
	channels->columns = kvcalloc(count, sizeof(*channels->columns), GFP_KERNEL_ACCOUNT);
	channels->wanted = kvmalloc_array(count, sizeof(*wanted), GFP_KERNEL_ACCOUNT);
	if (!channels->record || !channels->columns || !channels->wanted)
		return -ENOMEM;

	for (u32 i = 0; i < count; i++)
		lengths[run_of(&wanted[i])]++;
	channels->gauges = channels->columns + lengths[RUN_COUNTERS];
	channels->events = channels->gauges + lengths[RUN_GAUGES];
	channels->end = channels->events + lengths[RUN_EVENTS];
	next[RUN_COUNTERS] = channels->columns;
	next[RUN_GAUGES] = channels->gauges;
	next[RUN_EVENTS] = channels->events;

	for (u32 i = 0; i < count; i++) {
		struct uad_column *column = next[run_of(&wanted[i])]++;
		struct uad_channel *channel = &channels->wanted[i];

		*channel = wanted[i];
		channel->cpu = UAD_NO_CPU;
		column->wanted = channel;
		column->value = &channels->record->data[UAD_VALID_WORDS(count) + i];
		column->health = UNREAD;
		if (channel->reserved)
			channel->error = -EINVAL;
		else if (column < channels->events)
			channel->error = init_register(column, caller, device);
		else
			channel->error = init_event(column, caller, device);
		channels->has_boxes |= column->is_box;
	}
	return 0;
}

/* How many of them hold a counter of @pmu. */
u32 uad_channels_counters(const struct uad_channels *channels, const char *pmu)
{
	u32 count = 0;

	for (const struct uad_column *column = channels->events; column != channels->end; column++)
		count += column->event && !column->rotation && !strcmp(column->wanted->pmu, pmu);
	return count;
}

/* The first channel's that has one. */
int uad_channels_error(const struct uad_channels *channels)
{
	for (u32 i = 0; i < channels->count; i++)
		if (channels->wanted[i].error)
			return channels->wanted[i].error;
	return 0;
}

void uad_channels_free(struct uad_channels *channels)
{
	for (const struct uad_column *column = channels->events; column != channels->end; column++)
		kfree(column->rotation);
	kvfree(channels->wanted);
	kvfree(channels->columns);
	kfree(channels->record);
}
