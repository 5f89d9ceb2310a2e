// SPDX-License-Identifier: GPL-2.0-only
/* The timer: when samples are taken, and how much of a CPU they may cost. */
#include <linux/math64.h>
#include <linux/moduleparam.h>
#include <linux/smp.h>
#include <asm/tsc.h>

#include "compat.h"
#include "hold.h"
#include "pace.h"
#include "sampler.h"

/* Stands for the interrupt's entry and exit, which a tick cannot measure. */
#define INTERRUPT_NS 1000
/* Past this much debt even a stream's first tick in a while is skipped. */
#define MAX_DEBT_NS (100 * NSEC_PER_MSEC)
#define DEBT_SHIFT  16

unsigned int uad_min_period_ns = 10 * NSEC_PER_USEC;

static int set_min_period(const char *text, const struct kernel_param *param)
{
	return param_set_uint_minmax(text, param, NSEC_PER_USEC, NSEC_PER_SEC);
}

module_param_call(min_period_ns, set_min_period, param_get_uint, &uad_min_period_ns, 0644);
MODULE_PARM_DESC(min_period_ns, "Shortest period of a new stream (1000 to 1000000000)");

/*
 * A leaky bucket. Each tick adds its duration divided by the allowed share, and
 * while the result lies in the future, this CPU's ticks are over their share.
 */
static DEFINE_PER_CPU(u64, paid_off_at);

static u64 tick_at(const struct uad_sampler *sampler, u64 time)
{
	return sampler->period_ns ? div64_u64(time, sampler->period_ns) : 0;
}

static void set_next_tick(struct uad_sampler *sampler, u64 tick)
{
	sampler->due_ns = sampler->period_ns ? tick * sampler->period_ns : U64_MAX;
	/* A reader who acquires this has seen the records of all earlier ticks. */
	smp_store_release(&sampler->ring.producer->next_tick, tick);
}

static void miss_ticks_before(struct uad_sampler *sampler, u64 tick)
{
	struct uad_producer *producer = sampler->ring.producer;
	const u64 next = producer->next_tick;

	if (tick <= next)
		return;
	WRITE_ONCE(producer->missed, producer->missed + tick - next);
	if (sampler->throttled_until > next)
		WRITE_ONCE(producer->throttled,
			   producer->throttled + min(tick, sampler->throttled_until) - next);
	set_next_tick(sampler, tick);
}

static void refresh(struct uad_sampler *sampler, u64 now)
{
	struct uad_record *record = sampler->channels.record;

	uad_channels_sample(&sampler->channels, now);
	record->tick = tick_at(sampler, now);
	record->flags = UAD_RECORD_REFRESH;
	uad_ring_set_latest(&sampler->ring, record);
}

static __always_inline void deliver(struct uad_sampler *sampler)
{
	struct uad_record *record = sampler->channels.record;

	record->tick = sampler->ring.producer->next_tick;
	record->flags = 0;
	uad_ring_append(&sampler->ring, record);
	set_next_tick(sampler, record->tick + 1);
}

/* A tick that comes just inside the floor waits for it to pass, instead of repeating a reading. */
static void deliver_floored(struct uad_sampler *sampler, u64 now)
{
	struct uad_channels *channels = &sampler->channels;

	uad_channels_sample(channels, now);
	if (channels->hold && channels->reading_at == sampler->delivered_at) {
		sampler->due_ns = max(uad_hold_news_at(channels->hold), now + 1);
		return;
	}
	sampler->delivered_at = channels->reading_at;
	deliver(sampler);
}

/* Returns when the timer should fire instead of at the next tick. */
static noinline u64 throttle(struct uad_sampler *sampler, u64 until)
{
	if (sampler->due_ns >= until)
		return sampler->due_ns;
	sampler->throttled_until = tick_at(sampler, until) + 1;
	return sampler->throttled_until * sampler->period_ns;
}

/*
 * A guard tick, a late one, one with a floor, or one on a CPU deep in debt.
 * Returns whether to go on as with any other.
 */
static noinline bool unusual_tick(struct uad_sampler *sampler, u64 now, bool overdrawn)
{
	if (now >= sampler->due_ns) {
		const u64 tick = tick_at(sampler, now);

		miss_ticks_before(sampler, tick);
		if (overdrawn) {
			sampler->throttled_until = tick + 1;
			miss_ticks_before(sampler, tick + 1);
		} else if (sampler->channels.floor_ns) {
			deliver_floored(sampler, now);
		} else {
			return true;
		}
	}
	if (now - sampler->channels.sampled_at >= UAD_GUARD_NS)
		refresh(sampler, now);
	return false;
}

/*
 * When to fire for @expiry, or for a guard tick. Our ticks often fall on the
 * scheduler's, and one nanosecond ahead of it they need not wait for it. The
 * timer must not fire again at @now, which a coarse clock would make endless.
 */
static u64 alarm_for(const struct uad_sampler *sampler, u64 expiry, u64 now)
{
	expiry = min_t(u64, expiry, sampler->channels.sampled_at + UAD_GUARD_NS);
	return likely(expiry - 1 != now) ? expiry - 1 : expiry;
}

static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
	struct uad_sampler *sampler = container_of(timer, struct uad_sampler, timer);
	const u64 entered = rdtsc();
	const u64 now = ktime_get_ns();
	u64 paid_off = max_t(u64, __this_cpu_read(paid_off_at), now);
	const bool overdrawn = paid_off - now > MAX_DEBT_NS;
	u64 expiry;

	if (likely(now - sampler->due_ns < sampler->on_time_ns && !overdrawn) ||
	    unusual_tick(sampler, now, overdrawn)) {
		uad_channels_sample_unfloored(&sampler->channels, now);
		deliver(sampler);
	}

	paid_off += sampler->debt_per_tick +
		    ((rdtsc() - entered) * sampler->debt_per_cycle >> DEBT_SHIFT);
	__this_cpu_write(paid_off_at, paid_off);

	expiry = sampler->due_ns;
	if (unlikely(paid_off - now > UAD_BURST_NS))
		expiry = throttle(sampler, paid_off - UAD_BURST_NS);
	hrtimer_set_expires(timer, alarm_for(sampler, expiry, now));
	return HRTIMER_RESTART;
}

void uad_sampler_refresh(void *info)
{
	struct uad_sampler *sampler = info;

	if (READ_ONCE(sampler->cpu) == smp_processor_id())
		refresh(sampler, ktime_get_ns());
}

/* From any CPU. Its own needs neither pacing nor a cross-CPU call. */
int uad_sampler_read_now(struct uad_sampler *sampler)
{
	unsigned long flags;
	bool local;
	int err;
	u32 cpu;

	local_irq_save(flags);
	cpu = READ_ONCE(sampler->cpu);
	local = cpu == smp_processor_id();
	if (local)
		refresh(sampler, ktime_get_ns());
	local_irq_restore(flags);
	if (local || cpu == UAD_NO_CPU)
		return 0;

	err = uad_pace_wait(cpumask_of(cpu));
	if (!err)
		uad_pace_call(cpu, uad_sampler_refresh, sampler);
	return err;
}

struct transition {
	struct uad_sampler *sampler;
	u32 record_flag;
	bool has_cpu;
	bool registers_may_reset;
};

/* Writes the record for a start, pause, resumption or stop, and settles the ticks before it. */
static void mark(const struct transition *transition)
{
	struct uad_sampler *sampler = transition->sampler;
	struct uad_record *record = sampler->channels.record;
	u64 now = ktime_get_ns();

	if (!transition->has_cpu)
		uad_channels_stamp(&sampler->channels, now);
	else if (transition->record_flag & (UAD_RECORD_START | UAD_RECORD_RESUME))
		now = uad_channels_settle(&sampler->channels,
					  transition->record_flag == UAD_RECORD_START);
	else
		uad_channels_sample(&sampler->channels, now);
	sampler->delivered_at = sampler->channels.reading_at;
	record->tick = tick_at(sampler, now);
	record->flags = transition->record_flag;
	if (!sampler->period_ns) {
		uad_ring_set_latest(&sampler->ring, record);
		return;
	}
	uad_ring_append(&sampler->ring, record);
	if (record->flags == UAD_RECORD_START)
		set_next_tick(sampler, record->tick + 1);
	else
		miss_ticks_before(sampler, record->tick + 1);
}

static void set_cpu(struct uad_sampler *sampler, u32 cpu)
{
	WRITE_ONCE(sampler->cpu, cpu);
	WRITE_ONCE(sampler->ring.producer->cpu, cpu);
}

static void run_here(void *info)
{
	const struct transition *transition = info;
	struct uad_sampler *sampler = transition->sampler;

	mark(transition);
	set_cpu(sampler, smp_processor_id());
	hrtimer_start(&sampler->timer, alarm_for(sampler, sampler->due_ns, 0),
		      HRTIMER_MODE_ABS_PINNED_HARD);
}

/* Starts or resumes on @cpu. With UAD_NO_CPU, the stream starts out paused. */
void uad_sampler_run(struct uad_sampler *sampler, u32 cpu, u32 record_flag)
{
	struct transition transition = { sampler, record_flag, cpu != UAD_NO_CPU };

	if (record_flag == UAD_RECORD_START) {
		uad_channels_reset(&sampler->channels);
		sampler->on_time_ns = sampler->channels.floor_ns ? 0 : sampler->period_ns;
	}
	if (transition.has_cpu)
		uad_pace_call(cpu, run_here, &transition);
	else
		mark(&transition);
}

static void halt_here(void *info)
{
	const struct transition *transition = info;
	struct uad_sampler *sampler = transition->sampler;

	/* Its callback runs only on this CPU, so not now. */
	hrtimer_try_to_cancel(&sampler->timer);
	uad_channels_distrust(&sampler->channels);
	mark(transition);
	if (transition->record_flag == UAD_RECORD_PAUSE) {
		uad_channels_invalidate(&sampler->channels, transition->registers_may_reset);
		uad_ring_set_latest(&sampler->ring, sampler->channels.record);
	}
	set_cpu(sampler, UAD_NO_CPU);
}

/* Pauses or stops, with a last sample if the sampler has a CPU. */
void uad_sampler_halt(struct uad_sampler *sampler, u32 record_flag, bool registers_may_reset)
{
	struct transition transition = { sampler, record_flag, sampler->cpu != UAD_NO_CPU,
					 registers_may_reset };

	if (transition.has_cpu)
		uad_pace_call(sampler->cpu, halt_here, &transition);
	else
		mark(&transition);
}

static void try_here(void *channels)
{
	uad_channels_try(channels);
}

void uad_sampler_try(struct uad_sampler *sampler, unsigned int cpu)
{
	uad_pace_call(cpu, try_here, &sampler->channels);
}

int uad_sampler_init(struct uad_sampler *sampler, const struct uad_stream_config *config)
{
	const u32 percent = READ_ONCE(uad_max_load_percent);

	if (config->flags & UAD_STREAM_ON_DEMAND) {
		if (config->period_ns)
			return -EINVAL;
	} else if (config->period_ns < READ_ONCE(uad_min_period_ns) ||
		   config->period_ns > UAD_MAX_PERIOD_NS) {
		return -ERANGE;
	}

	sampler->period_ns = config->period_ns;
	sampler->due_ns = U64_MAX;
	sampler->debt_per_cycle =
		div64_u64((u64)NSEC_PER_MSEC * 100 << DEBT_SHIFT, (u64)tsc_khz * percent);
	sampler->debt_per_tick = INTERRUPT_NS * 100 / percent;
	sampler->cpu = UAD_NO_CPU;
	hrtimer_setup(&sampler->timer, on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
	return 0;
}
