/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_CHANNEL_H
#define UAD_CHANNEL_H

#include <linux/time64.h>

#include "policy.h"
#include "software.h"

/* Counters are read this often whatever the period. The fastest wraps in about two minutes. */
#define UAD_GUARD_NS (10 * NSEC_PER_SEC)

struct uad_column;

/* A stream's channels, and the record in which their totals grow. */
struct uad_channels {
	struct uad_record *record;
	struct uad_column *columns; /* registers that count, then gauges, then events and boxes */
	struct uad_column *gauges;
	struct uad_column *events;
	struct uad_column *end;
	struct uad_channel *wanted; /* as configured, in the record's order */
	u64 sampled_at; /* on the host's clock */
	u64 reading_at; /* with a floor: of the reading that this found */
	u64 clock_offset; /* of the reader's time namespace */
	u64 floor_ns; /* if not 0 there is one channel, and it is read through @hold */
	struct uad_hold *hold; /* NULL while its event is released */
	struct uad_rows *rows; /* if the channels are software's; they are kept as events */
	u32 count;
	u32 weight; /* what a sample costs, in channels */
	u32 record_size;
	bool has_boxes;
};

int uad_channels_init(struct uad_channels *channels, struct uad_caller *caller, u32 device,
		      const struct uad_channel *wanted, const struct uad_stream_config *config);
void uad_channels_free(struct uad_channels *channels);
bool uad_channels_allowed(const struct uad_channels *channels, struct uad_caller *caller,
			  u32 device);
int uad_channels_error(const struct uad_channels *channels);
u32 uad_channels_counters(const struct uad_channels *channels, const char *pmu);

u32 uad_channels_acquire(struct uad_channels *channels, struct uad_caller *caller, u32 device);
void uad_channels_release(struct uad_channels *channels);

/* Interrupts off, on the CPU that uad_channels_acquire() chose. */
void uad_channels_try(struct uad_channels *channels);
void uad_channels_distrust(struct uad_channels *channels);
u64 uad_channels_settle(struct uad_channels *channels, bool from_zero);
void uad_channels_sample(struct uad_channels *channels, u64 now);
void uad_channels_sample_unfloored(struct uad_channels *channels, u64 now);

/* The same, or while no CPU samples them. */
void uad_channels_stamp(struct uad_channels *channels, u64 time);
void uad_channels_reset(struct uad_channels *channels);
void uad_channels_invalidate(struct uad_channels *channels, bool registers_may_reset);

#endif
