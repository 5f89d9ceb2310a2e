/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_SAMPLER_H
#define UAD_SAMPLER_H

#include <linux/hrtimer.h>

#include "channel.h"
#include "ring.h"

extern unsigned int uad_min_period_ns;

/*
 * While @cpu is set, everything here belongs to that CPU with interrupts off, so
 * a tick needs no lock. Otherwise it belongs to the caller of the functions below.
 */
struct uad_sampler {
	struct hrtimer timer;
	struct uad_channels channels;
	struct uad_ring ring;
	u64 period_ns; /* 0: on demand */
	u64 on_time_ns; /* how late a tick can be and take the short path */
	u64 delivered_at; /* with a floor: the time of the last reading in the ring */
	u64 due_ns; /* of the producer's next tick */
	u64 throttled_until; /* a tick number */
	u64 debt_per_cycle;
	u64 debt_per_tick;
	u32 cpu;
};

int uad_sampler_init(struct uad_sampler *sampler, const struct uad_stream_config *config);

/* The caller keeps the CPU online, and makes one of these calls at a time. */
void uad_sampler_try(struct uad_sampler *sampler, unsigned int cpu);
void uad_sampler_run(struct uad_sampler *sampler, u32 cpu, u32 record_flag);
void uad_sampler_halt(struct uad_sampler *sampler, u32 record_flag, bool registers_may_reset);

/* On any CPU, with interrupts off. Does nothing on the wrong one. */
void uad_sampler_refresh(void *sampler);

int uad_sampler_read_now(struct uad_sampler *sampler);

#endif
