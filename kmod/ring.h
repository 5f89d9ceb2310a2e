/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_RING_H
#define UAD_RING_H

#include <linux/irq_work.h>
#include <linux/poll.h>
#include <linux/wait.h>

#include "uapi/uncore_adapt.h"

/*
 * One producer at a time. Userspace cannot write to @producer, so the kernel
 * keeps its state there; of @consumer it believes nothing.
 */
struct uad_ring {
	struct uad_producer *producer;
	const struct uad_consumer *consumer;
	u64 *latest;
	u64 *slots;
	u32 words; /* in a record */
	u32 slot_mask;
	u32 watermark;
	u32 mapping_size;
	u64 woken_at; /* the tail when the reader was last woken */
	u64 woken_for; /* the head then */
	struct irq_work wake;
	wait_queue_head_t *readers;
};

int uad_ring_lay_out(struct uad_stream_config *config);
int uad_ring_init(struct uad_ring *ring, const struct uad_stream_config *config,
		  wait_queue_head_t *readers);
void uad_ring_free(struct uad_ring *ring);
int uad_ring_mmap(const struct uad_ring *ring, struct vm_area_struct *vma);
__poll_t uad_ring_poll(const struct uad_ring *ring);

void uad_ring_set_latest(struct uad_ring *ring, const struct uad_record *record);
void uad_ring_append(struct uad_ring *ring, const struct uad_record *record);
void uad_ring_set_state(struct uad_ring *ring, enum uad_state state);

#endif
