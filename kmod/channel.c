// SPDX-License-Identifier: GPL-2.0-only
/* Setting a stream's channels up: checking them, and borrowing their events. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/time_namespace.h>

#include "column.h"
#include "direct.h"
#include "topology.h"

/* So that the largest software stream counts as much as the largest other. */
#define ROW_READS_PER_CHANNEL (UAD_MAX_ROW_READS / UAD_MAX_CHANNELS)

static struct uad_event *get_event(const struct uad_channel *wanted, struct uad_caller *caller,
				   u32 device, unsigned int cpu)
{
	struct uad_event *event = uad_event_get(wanted, cpu);

	return event == ERR_PTR(-ENOENT) ? uad_direct_get(wanted, caller, device, cpu) : event;
}

static void put_event(struct uad_event *event)
{
	if (event->perf)
		uad_event_put(event);
	else
		uad_direct_put(event);
}

static u32 acquire_near(struct uad_channels *channels, struct uad_caller *caller, u32 device,
			u32 preferred)
{
	u32 cpu = UAD_NO_CPU;

	for (struct uad_column *column = channels->events; column != channels->end; column++) {
		struct uad_channel *wanted = column->wanted;
		struct uad_event *event;

		if (column->wanted->source != UAD_SOURCE_EVENT)
			continue;
		event = get_event(wanted, caller, device, cpu == UAD_NO_CPU ? preferred : cpu);
		wanted->error = PTR_ERR_OR_ZERO(event);
		if (wanted->error)
			continue;
		wanted->cpu = event->cpu;
		if (cpu == UAD_NO_CPU && uad_device_has_cpu(device, wanted->cpu))
			cpu = wanted->cpu;
		if (wanted->cpu == cpu) {
			column->event = event;
			if (channels->floor_ns)
				channels->hold = uad_hold_get(&event->gate, channels->floor_ns);
		} else {
			wanted->error = -EXDEV;
			put_event(event);
		}
	}
	if (cpu == UAD_NO_CPU)
		cpu = preferred;
	for (const struct uad_column *column = channels->columns; column != channels->end; column++)
		if (column->wanted->source != UAD_SOURCE_EVENT)
			column->wanted->cpu = cpu;
	return cpu;
}

/*
 * Borrows the events for an online @device, and returns the CPU to sample on.
 * A channel that cannot be had gets its error, and reads as invalid.
 */
u32 uad_channels_acquire(struct uad_channels *channels, struct uad_caller *caller, u32 device)
{
	const u32 cpu = acquire_near(channels, caller, device, uad_device_cpu(device));

	/* Some drivers take any CPU of a node, so they can follow those that insist on one. */
	for (const struct uad_column *column = channels->events; column != channels->end;
	     column++) {
		const struct uad_channel *wanted = column->wanted;

		if (wanted->error == -EXDEV && uad_device_has_cpu(device, wanted->cpu)) {
			uad_channels_release(channels);
			return acquire_near(channels, caller, device, wanted->cpu);
		}
	}
	return cpu;
}

void uad_channels_release(struct uad_channels *channels)
{
	for (struct uad_column *column = channels->events; column != channels->end; column++) {
		if (column->event)
			put_event(column->event);
		column->event = NULL;
		channels->hold = NULL;
		uad_column_forget_rotation(column);
	}
}

static struct uad_request request_for(const struct uad_channel *wanted, u32 device)
{
	struct uad_request request = { .device = device, .address = wanted->address };

	if (wanted->source == UAD_SOURCE_EVENT) {
		request.pmu = wanted->pmu;
		request.config = wanted->config;
	} else {
		request.bits = GENMASK_ULL(wanted->width ? wanted->shift + wanted->width - 1 : 63,
					   wanted->shift);
	}
	return request;
}

static bool is_well_formed(const struct uad_channel *wanted)
{
	if (wanted->reserved)
		return false;
	if (wanted->source == UAD_SOURCE_REGISTER)
		return !(wanted->flags & ~UAD_CHANNEL_GAUGE) && wanted->shift < 64 &&
		       wanted->shift + wanted->width <= 64 &&
		       !memchr_inv(wanted->pmu, 0, UAD_NAME_SIZE) &&
		       !memchr_inv(wanted->config, 0, sizeof(wanted->config));
	return wanted->source == UAD_SOURCE_EVENT &&
	       !(wanted->flags &
		 ~(UAD_CHANNEL_NO_USER | UAD_CHANNEL_NO_KERNEL | UAD_CHANNEL_ROTATE)) &&
	       !wanted->address && !wanted->shift && !wanted->width &&
	       !wanted->pmu[UAD_NAME_SIZE - 1];
}

static int init_register(struct uad_channels *channels, struct uad_column *column,
			 const struct uad_request *request)
{
	const struct uad_channel *wanted = column->wanted;
	const unsigned int width = request->reg->width;

	if (wanted->shift >= width || wanted->shift + wanted->width > width)
		return -EINVAL;
	column->msr = wanted->address;
	column->shift = wanted->shift;
	column->mask = GENMASK_ULL((wanted->width ?: width - wanted->shift) - 1, 0);
	column->is_gauge = wanted->flags & UAD_CHANNEL_GAUGE;
	if (UAD_BOX_TYPE_OF(wanted->address)) {
		column->is_box = true;
		column->port = uad_box_find_port(uad_device_node(request->device), wanted->address);
		return PTR_ERR_OR_ZERO(column->port);
	}
	if (!request->floor_ns)
		return 0;
	channels->hold = uad_hold_for_register(request);
	return channels->hold ? 0 : -ENOMEM;
}

static int init_event(struct uad_column *column, const struct uad_request *request)
{
	column->is_box = request->family->is_box;
	column->mask = column->is_box ? UAD_BOX_MASK : U64_MAX;
	if (!(column->wanted->flags & UAD_CHANNEL_ROTATE))
		return 0;
	/* perf itself reads a box at each turn, unseen if it tears; an estimate cannot be shared. */
	if (column->is_box || request->floor_ns)
		return -EOPNOTSUPP;
	column->rotation = kzalloc(sizeof(*column->rotation), GFP_KERNEL_ACCOUNT);
	return column->rotation ? 0 : -ENOMEM;
}

static int init_software(struct uad_column *column, struct uad_caller *caller, u32 device,
			 u64 period_ns)
{
	struct uad_channel *wanted = column->wanted;
	const struct uad_channel well_formed = {
		.source = UAD_SOURCE_SOFTWARE,
		.flags = wanted->flags & UAD_CHANNEL_GAUGE,
		.cpu = UAD_NO_CPU,
		.address = wanted->address & (PAGE_SIZE - sizeof(u64)),
	};

	wanted->error = 0;
	if (memcmp(wanted, &well_formed, sizeof(*wanted)))
		return -EINVAL;
	column->mask = U64_MAX;
	column->is_gauge = true;
	return uad_policy_check_timer(caller, device, period_ns, &wanted->floor_ns);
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
	if (wanted->source != UAD_SOURCE_REGISTER || UAD_BOX_TYPE_OF(wanted->address))
		return RUN_EVENTS;
	return wanted->flags & UAD_CHANNEL_GAUGE ? RUN_GAUGES : RUN_COUNTERS;
}

static int init_column(struct uad_channels *channels, struct uad_column *column,
		       struct uad_caller *caller, u32 device, u64 period_ns)
{
	struct uad_channel *wanted = column->wanted;
	struct uad_request request;
	int err;

	if (channels->wanted->source == UAD_SOURCE_SOFTWARE)
		return init_software(column, caller, device, period_ns);
	if (!is_well_formed(wanted))
		return -EINVAL;
	request = request_for(wanted, device);
	err = uad_policy_check(caller, &request);
	if (err)
		return err;

	wanted->floor_ns = request.floor_ns;
	if (period_ns && period_ns < request.floor_ns)
		return -ERANGE;
	if (request.floor_ns && channels->count > 1)
		return -EDOM;
	channels->floor_ns = request.floor_ns;
	return request.pmu ? init_event(column, &request) :
			     init_register(channels, column, &request);
}

static int init_rows(struct uad_channels *channels, const struct uad_stream_config *config)
{
	struct uad_rows *rows;

	if (channels->wanted->source != UAD_SOURCE_SOFTWARE)
		return config->rows || config->row_stride || config->row_count ? -EINVAL : 0;
	if (uad_channels_error(channels))
		return 0;
	rows = uad_rows_new(config);
	if (IS_ERR(rows))
		return PTR_ERR(rows);
	channels->rows = rows;
	channels->weight = max_t(u32, channels->count,
				 config->row_count * channels->count / ROW_READS_PER_CHANNEL);
	return 0;
}

/* A single channel's failure is left to uad_channels_error(). Free @channels either way. */
int uad_channels_init(struct uad_channels *channels, struct uad_caller *caller, u32 device,
		      const struct uad_channel *wanted, const struct uad_stream_config *config)
{
	const u32 count = config->channel_count;
	struct uad_column *next[RUNS];
	struct timespec64 offset = {};
	u32 lengths[RUNS] = {};

	timens_add_monotonic(&offset);
	channels->clock_offset = timespec64_to_ns(&offset);
	channels->count = count;
	channels->weight = count;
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
		channel->floor_ns = 0;
		column->wanted = channel;
		column->value = &channels->record->data[UAD_VALID_WORDS(count) + i];
		column->health = UNREAD;
		channel->error = init_column(channels, column, caller, device, config->period_ns);
		channels->has_boxes |= column->is_box;
	}
	return init_rows(channels, config);
}

/* Whether the policy still allows them all, with no longer a floor than they have. */
bool uad_channels_allowed(const struct uad_channels *channels, struct uad_caller *caller,
			  u32 device)
{
	u64 floor_ns;

	if (channels->rows)
		return !uad_policy_check_timer(caller, device, channels->rows->period_ns,
					       &floor_ns);
	for (const struct uad_column *column = channels->columns; column != channels->end;
	     column++) {
		struct uad_request request = request_for(column->wanted, device);
		const struct uad_event *event = column->event;

		if (uad_policy_check(caller, &request) || request.floor_ns > channels->floor_ns)
			return false;
		if (event && !event->perf && !uad_direct_allowed(event, caller, device))
			return false;
	}
	return true;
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
	uad_rows_free(channels->rows);
	kvfree(channels->wanted);
	kvfree(channels->columns);
	kfree(channels->record);
}
