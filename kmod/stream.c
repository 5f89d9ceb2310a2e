// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stream's life: configured, started, parked while its CPU or boxes are away,
 * stopped.
 *
 * Lock order: cpus_read_lock(), streams_lock, uad_store_lock. Finding a CPU needs
 * the first two. Once a stream has its home, streams_lock alone keeps that CPU
 * online, since the hotplug callback waits for it.
 */
#include <linux/cpu.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "pace.h"
#include "round.h"
#include "stream.h"
#include "topology.h"

/* Guard ticks cannot be throttled, so only this bounds what they cost a CPU. */
#define MAX_DEVICE_CHANNELS 65536
/* So that users cannot shut the site's own monitoring out. */
#define PRIVILEGED_CHANNELS 16384

static DEFINE_MUTEX(streams_lock);
static LIST_HEAD(streams); /* those that are not stopped */
static unsigned int boxes_going;
static bool machine_suspended;

static void lock_topology(void)
{
	cpus_read_lock();
	mutex_lock(&streams_lock);
}

static void unlock_topology(void)
{
	mutex_unlock(&streams_lock);
	cpus_read_unlock();
}

static enum uad_state state_of(const struct uad_stream *stream)
{
	return READ_ONCE(stream->sampler.ring.producer->state);
}

static bool is_started(const struct uad_stream *stream)
{
	const enum uad_state state = state_of(stream);

	return state == UAD_STATE_RUNNING || state == UAD_STATE_PAUSED;
}

static int find_home(struct uad_stream *stream)
{
	lockdep_assert_held(&streams_lock);

	if (stream->home != UAD_NO_CPU)
		return 0;
	if (uad_device_cpu(stream->device) == UAD_NO_CPU)
		return -ENXIO;
	if (machine_suspended || (boxes_going && stream->sampler.channels.has_boxes))
		return -EAGAIN;
	stream->home =
		uad_channels_acquire(&stream->sampler.channels, stream->caller, stream->device);
	return 0;
}

static void leave_home(struct uad_stream *stream)
{
	uad_channels_release(&stream->sampler.channels);
	stream->home = UAD_NO_CPU;
}

static void park(struct uad_stream *stream, bool registers_may_reset)
{
	lockdep_assert_held(&streams_lock);

	if (state_of(stream) == UAD_STATE_RUNNING) {
		uad_sampler_halt(&stream->sampler, UAD_RECORD_PAUSE, registers_may_reset);
		uad_ring_set_state(&stream->sampler.ring, UAD_STATE_PAUSED);
	} else if (registers_may_reset) {
		uad_channels_invalidate(&stream->sampler.channels, true);
	}
	leave_home(stream);
}

static void resume(struct uad_stream *stream)
{
	if (state_of(stream) != UAD_STATE_PAUSED || find_home(stream))
		return;
	uad_sampler_run(&stream->sampler, stream->home, UAD_RECORD_RESUME);
	uad_ring_set_state(&stream->sampler.ring, UAD_STATE_RUNNING);
}

/* Called by the hotplug callback, after the topology has let @cpu go. */
void uad_streams_cpu_going(unsigned int cpu)
{
	struct uad_stream *stream;

	mutex_lock(&streams_lock);
	list_for_each_entry(stream, &streams, list) {
		const bool offline = uad_device_cpu(stream->device) == UAD_NO_CPU;

		if (offline || stream->home == cpu)
			park(stream, offline);
	}
	mutex_unlock(&streams_lock);
}

/* Linux frees a box under its live events, and does not say whose box it is. */
void uad_streams_box_going(void)
{
	struct uad_stream *stream;

	mutex_lock(&streams_lock);
	boxes_going++;
	list_for_each_entry(stream, &streams, list)
		if (stream->sampler.channels.has_boxes)
			park(stream, false);
	mutex_unlock(&streams_lock);
}

void uad_streams_box_gone(void)
{
	mutex_lock(&streams_lock);
	/* The removal may have begun before this module was loaded. */
	if (boxes_going)
		boxes_going--;
	mutex_unlock(&streams_lock);
}

void uad_streams_set_suspended(bool suspended)
{
	struct uad_stream *stream;

	mutex_lock(&streams_lock);
	machine_suspended = suspended;
	if (suspended) {
		list_for_each_entry(stream, &streams, list)
			park(stream, true);
	}
	mutex_unlock(&streams_lock);
}

void uad_streams_resume(void)
{
	struct uad_stream *stream;

	lock_topology();
	list_for_each_entry(stream, &streams, list)
		resume(stream);
	unlock_topology();
}

int uad_stream_start(struct uad_stream *stream)
{
	int err = 0;

	lock_topology();
	if (state_of(stream) == UAD_STATE_CONFIGURED) {
		const bool parked = find_home(stream);

		WRITE_ONCE(stream->owner, current->files);
		uad_sampler_run(&stream->sampler, stream->home, UAD_RECORD_START);
		uad_ring_set_state(&stream->sampler.ring,
				   parked ? UAD_STATE_PAUSED : UAD_STATE_RUNNING);
	} else {
		err = stream->sampler.ring.producer->revoked ? -EACCES : -EALREADY;
	}
	unlock_topology();
	return err;
}

static void retire(struct uad_stream *stream, bool revoked)
{
	if (is_started(stream)) {
		/* Waiting for the worker to move the stream would lose its last counts. */
		resume(stream);
		uad_sampler_halt(&stream->sampler,
				 UAD_RECORD_STOP | (revoked ? UAD_RECORD_REVOKED : 0), false);
	}
	leave_home(stream);
	list_del(&stream->list);
	uad_quota_return_ticks(&stream->charge);
	WRITE_ONCE(stream->owner, NULL);
	WRITE_ONCE(stream->sampler.ring.producer->revoked, revoked);
	uad_ring_set_state(&stream->sampler.ring, UAD_STATE_STOPPED);
}

int uad_stream_stop(struct uad_stream *stream)
{
	int err = 0;

	lock_topology();
	if (is_started(stream))
		retire(stream, false);
	else
		err = -EPIPE;
	unlock_topology();
	return err;
}

/* Its owner has closed it. One that has not started gives up its counters until someone does. */
void uad_stream_disown(struct uad_stream *stream)
{
	lock_topology();
	if (is_started(stream))
		retire(stream, false);
	else
		leave_home(stream);
	unlock_topology();
}

static bool is_allowed(const struct uad_stream *stream)
{
	return uad_channels_allowed(&stream->sampler.channels, stream->caller, stream->device);
}

/* Ends the streams that the policy no longer allows. Their mappings stay. */
void uad_streams_recheck(void)
{
	struct uad_stream *stream, *next;

	lock_topology();
	list_for_each_entry_safe(stream, next, &streams, list) {
		if (!is_allowed(stream))
			retire(stream, true);
		cond_resched();
	}
	unlock_topology();
}

static void refresh_job(void *list, u32 job)
{
	uad_sampler_refresh(&((struct uad_stream **)list)[job]->sampler);
}

/*
 * Takes no lock. A stream that is paused, or pauses before the IPI arrives, has
 * an invalid latest record already.
 */
int uad_streams_read_now(struct uad_stream **list, u32 count)
{
	struct uad_round round;
	int err;

	for (u32 i = 0; i < count; i++)
		if (!is_started(list[i]))
			return -EPIPE;

	if (count == 1)
		return uad_sampler_read_now(&list[0]->sampler);

	err = uad_round_init(&round, refresh_job, list, count);
	if (err)
		return err;
	for (u32 i = 0; i < count && !err; i++) {
		const u32 cpu = READ_ONCE(list[i]->sampler.cpu);

		if (cpu != UAD_NO_CPU)
			err = uad_round_add(&round, i, cpu, list[i]->sampler.channels.weight);
	}
	if (!err)
		err = uad_round_run(&round);
	uad_round_free(&round);
	return err == -ENXIO ? 0 : err;
}

static void add_holder(struct uad_holders *query, pid_t pid, u32 channels)
{
	u32 i = 0;

	while (i < query->count && query->holders[i].pid != pid)
		i++;
	if (i == UAD_MAX_HOLDERS)
		return;
	query->count = max(query->count, i + 1);
	query->holders[i].pid = pid;
	query->holders[i].channels += channels;
}

void uad_streams_find_holders(struct uad_holders *query)
{
	const struct uad_stream *stream;

	query->count = 0;
	memset(query->holders, 0, sizeof(query->holders));
	mutex_lock(&streams_lock);
	list_for_each_entry(stream, &streams, list) {
		const u32 channels = uad_channels_counters(&stream->sampler.channels, query->pmu);

		if (channels && uad_device_has_cpu(query->device, stream->home))
			add_holder(query,
				   pid_has_task(stream->creator, PIDTYPE_TGID) ?
					   pid_vnr(stream->creator) :
					   0,
				   channels);
	}
	mutex_unlock(&streams_lock);
}

static int check_room(const struct uad_stream *newcomer)
{
	u32 channels = newcomer->sampler.channels.weight;
	const struct uad_stream *stream;

	list_for_each_entry(stream, &streams, list)
		if (stream->device == newcomer->device)
			channels += stream->sampler.channels.weight;
	if (!newcomer->caller->privileged)
		channels += PRIVILEGED_CHANNELS;
	return channels > MAX_DEVICE_CHANNELS ? -E2BIG : 0;
}

/* A stream exists only if all its channels could be read once. */
static int enlist(struct uad_stream *stream)
{
	const u32 cpu = uad_device_cpu(stream->device);
	/* This paces starts and stops too, since a stream has one of each. */
	int err = cpu == UAD_NO_CPU ? -ENXIO : uad_pace_wait(cpumask_of(cpu));

	if (err)
		return err;
	lock_topology();
	/* A change of policy since the first check has not seen this stream. */
	err = is_allowed(stream) ? check_room(stream) ?: find_home(stream) : -EACCES;
	if (!err) {
		uad_sampler_try(&stream->sampler, stream->home);
		err = uad_channels_error(&stream->sampler.channels);
	}
	if (err)
		leave_home(stream);
	else
		list_add_tail(&stream->list, &streams);
	unlock_topology();
	return err;
}

static void free_stream(struct uad_stream *stream)
{
	uad_ring_free(&stream->sampler.ring);
	uad_channels_free(&stream->sampler.channels);
	uad_quota_return(&stream->charge);
	put_pid(stream->creator);
	kfree(stream);
}

/* Fills in the results of @config and of each of its @channels. */
struct uad_stream *uad_stream_create(struct uad_caller *caller, u32 device,
				     struct uad_stream_config *config, struct uad_channel *channels,
				     wait_queue_head_t *readers)
{
	struct uad_stream *stream = kzalloc(sizeof(*stream), GFP_KERNEL_ACCOUNT);
	struct uad_sampler *sampler;
	int err;

	if (!stream)
		return ERR_PTR(-ENOMEM);
	stream->caller = caller;
	stream->owner = current->files;
	stream->creator = get_pid(task_tgid(current));
	stream->device = device;
	stream->home = UAD_NO_CPU;
	sampler = &stream->sampler;

	err = uad_sampler_init(sampler, config);
	if (!err)
		err = uad_channels_init(&sampler->channels, caller, device, channels, config);
	if (err)
		goto fail;

	config->record_size = sampler->channels.record_size;
	err = uad_channels_error(&sampler->channels);
	if (!err)
		err = uad_ring_lay_out(config) ?:
			      uad_quota_charge(&stream->charge, caller, config, &sampler->channels);
	if (!err && sampler->channels.rows)
		err = uad_rows_pin(sampler->channels.rows, config, &stream->charge);
	if (!err)
		err = uad_ring_init(&sampler->ring, config, readers);
	if (!err) {
		sampler->ring.producer->cpu = UAD_NO_CPU;
		err = enlist(stream);
	}
	memcpy(channels, sampler->channels.wanted, config->channel_count * sizeof(*channels));
	if (!err)
		return stream;
fail:
	free_stream(stream);
	return ERR_PTR(err);
}

void uad_stream_destroy(struct uad_stream *stream)
{
	/* Also waits until whoever stopped the stream is done with it. */
	lock_topology();
	if (state_of(stream) != UAD_STATE_STOPPED)
		retire(stream, false);
	unlock_topology();
	free_stream(stream);
}
