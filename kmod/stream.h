/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_STREAM_H
#define UAD_STREAM_H

#include <linux/fs.h>

#include "quota.h"
#include "sampler.h"

struct uad_stream {
	struct uad_sampler sampler;
	struct list_head list;
	fl_owner_t owner; /* the file table that configured it, and then that started it */
	struct uad_caller *caller; /* its file's */
	struct uad_charge charge;
	struct pid *creator;
	u32 device;
	u32 home; /* the CPU that holds its events, or UAD_NO_CPU while it is parked */
};

struct uad_stream *uad_stream_create(struct uad_caller *caller, u32 device,
				     struct uad_stream_config *config, struct uad_channel *channels,
				     wait_queue_head_t *readers);
void uad_stream_destroy(struct uad_stream *stream);
int uad_stream_start(struct uad_stream *stream);
int uad_stream_stop(struct uad_stream *stream);
void uad_stream_disown(struct uad_stream *stream);
int uad_streams_read_now(struct uad_stream **streams, u32 count);
void uad_streams_recheck(void);
void uad_streams_find_holders(struct uad_holders *query);

/* For hotplug.c: let go of what is about to vanish, and take it up again afterwards. */
void uad_streams_cpu_going(unsigned int cpu);
void uad_streams_box_going(void);
void uad_streams_box_gone(void);
void uad_streams_set_suspended(bool suspended);
void uad_streams_resume(void);

#endif
