// SPDX-License-Identifier: GPL-2.0-only
/* The memory that a stream shares with its reader. */
#include <linux/log2.h>
#include <linux/vmalloc.h>

#include "compat.h"
#include "ring.h"

#define MIN_RING_RECORDS 4

/* Records are copied in blocks. The smallest is a header, a bitmap and a value. */
#define BLOCK_WORDS 4
static_assert(sizeof(struct uad_record) / sizeof(u64) + 2 > BLOCK_WORDS);

static __always_inline void copy_block(u64 *to, u64 *also_to, const u64 *from)
{
	also_to[0] = to[0] = from[0];
	also_to[1] = to[1] = from[1];
	also_to[2] = to[2] = from[2];
	also_to[3] = to[3] = from[3];
}

/* Makes @record the latest and copies it to @slot, in one pass. */
static __always_inline void publish(struct uad_ring *ring, const struct uad_record *record,
				    u64 *slot)
{
	u32 *sequence = &ring->producer->latest_sequence;
	const u64 *from = (const u64 *)record;
	const u32 begun = *sequence + 1;
	u64 *latest = ring->latest;
	long i = (long)ring->words - BLOCK_WORDS;

	WRITE_ONCE(*sequence, begun);
	/* Both barriers pair with the reader's loads of the sequence around its copy. */
	smp_wmb();
	do {
		copy_block(latest + i, slot + i, from + i);
		i -= BLOCK_WORDS;
	} while (i > 0);
	/* This one may overlap the last. */
	copy_block(latest, slot, from);
	/* See above. */
	smp_store_release(sequence, begun + 1);
}

void uad_ring_set_latest(struct uad_ring *ring, const struct uad_record *record)
{
	publish(ring, record, ring->latest);
}

/* Once for each position of the tail, so that a reader who never reads costs nothing. */
static void wake_reader(struct uad_ring *ring, u64 head)
{
	u64 tail;

	/* Pairs with uad_ring_poll(): either it sees our head, or we see its tail. */
	smp_mb();
	tail = READ_ONCE(ring->consumer->tail);
	if (head - tail < ring->watermark || tail == ring->woken_at)
		return;
	/* One who is still catching up is awake, and an interrupt each tick would hold it back. */
	if (head - tail > ring->watermark && tail < ring->woken_for)
		return;
	ring->woken_at = tail;
	ring->woken_for = head;
	irq_work_queue(&ring->wake);
}

/* Also makes @record the latest. The last free slot is kept for the stop record. */
void uad_ring_append(struct uad_ring *ring, const struct uad_record *record)
{
	struct uad_producer *producer = ring->producer;
	const u64 head = producer->head;
	/* Pairs with the reader's release of the tail, after it is done with the slot. */
	const u64 unread = head - smp_load_acquire(&ring->consumer->tail);

	if (likely(unread < ring->slot_mask) || record->flags & UAD_RECORD_STOP) {
		publish(ring, record, ring->slots + (head & ring->slot_mask) * ring->words);
		/* Pairs with the reader's acquire of the head. */
		smp_store_release(&producer->head, head + 1);
	} else {
		uad_ring_set_latest(ring, record);
		if (!record->flags)
			WRITE_ONCE(producer->lost, producer->lost + 1);
	}
	if (unlikely(unread + 1 >= ring->watermark))
		wake_reader(ring, producer->head);
}

/* Process context. */
void uad_ring_set_state(struct uad_ring *ring, enum uad_state state)
{
	/* A reader who acquires the new state finds the record that goes with it. */
	smp_store_release(&ring->producer->state, state);
	wake_up_interruptible_all(ring->readers);
}

__poll_t uad_ring_poll(const struct uad_ring *ring)
{
	__poll_t ready = 0;
	u64 unread;
	u32 state;

	/* Pairs with wake_reader(). */
	smp_mb();
	/* Pairs with uad_ring_set_state(). */
	state = smp_load_acquire(&ring->producer->state);
	unread = READ_ONCE(ring->producer->head) - READ_ONCE(ring->consumer->tail);

	/* Nothing more is coming for now, so do not hold back what there is. */
	if (unread && (unread >= ring->watermark || state != UAD_STATE_RUNNING))
		ready |= EPOLLIN | EPOLLRDNORM;
	if (state == UAD_STATE_STOPPED)
		ready |= EPOLLHUP;
	return ready;
}

static void wake(struct irq_work *work)
{
	wake_up_interruptible_all(container_of(work, struct uad_ring, wake)->readers);
}

int uad_ring_mmap(const struct uad_ring *ring, struct vm_area_struct *vma)
{
	const unsigned long size = vma->vm_end - vma->vm_start;
	const char *area = (const char *)ring->consumer;

	if (!(vma->vm_flags & VM_MAYSHARE))
		return -EINVAL;
	if (vma->vm_pgoff == UAD_MMAP_PRODUCER >> PAGE_SHIFT && size == ring->mapping_size) {
		if (vma->vm_flags & VM_WRITE)
			return -EPERM;
		vm_flags_clear(vma, VM_MAYWRITE);
		area = (const char *)ring->producer;
	} else if (vma->vm_pgoff != UAD_MMAP_CONSUMER >> PAGE_SHIFT || size != PAGE_SIZE) {
		return -EINVAL;
	}
	vm_flags_set(vma, VM_DONTEXPAND | VM_DONTDUMP);

	/* Every page is mapped now, so that the reader takes no faults while the job runs. */
	for (unsigned long offset = 0; offset < size; offset += PAGE_SIZE) {
		const int err =
			vm_insert_page(vma, vma->vm_start + offset, vmalloc_to_page(area + offset));

		if (err)
			return err;
	}
	return 0;
}

static int check_size(const struct uad_stream_config *config)
{
	const u32 records = config->ring_records;

	if (config->flags & UAD_STREAM_ON_DEMAND)
		return records || config->watermark ? -EINVAL : 0;
	if (records < MIN_RING_RECORDS || !is_power_of_2(records) || !config->watermark ||
	    config->watermark >= records)
		return -EINVAL;
	return (u64)records * config->record_size > UAD_MAX_RING_BYTES ? -EFBIG : 0;
}

/* Lays the mapping out for @config's record size, and says where things are. */
int uad_ring_lay_out(struct uad_stream_config *config)
{
	const int err = check_size(config);

	BUILD_BUG_ON(UAD_MMAP_PRODUCER != PAGE_SIZE);
	if (err)
		return err;

	config->latest_offset = L1_CACHE_ALIGN(sizeof(struct uad_producer));
	config->ring_offset = L1_CACHE_ALIGN(config->latest_offset + config->record_size);
	config->mapping_size =
		PAGE_ALIGN(config->ring_offset + config->ring_records * config->record_size);
	return 0;
}

int uad_ring_init(struct uad_ring *ring, const struct uad_stream_config *config,
		  wait_queue_head_t *readers)
{
	void *area;

	area = __vmalloc(UAD_MMAP_PRODUCER + config->mapping_size,
			 GFP_KERNEL_ACCOUNT | __GFP_ZERO | __GFP_NOWARN);
	if (!area)
		return -ENOMEM;

	ring->consumer = area;
	area += UAD_MMAP_PRODUCER;
	ring->producer = area;
	ring->latest = area + config->latest_offset;
	ring->slots = area + config->ring_offset;
	ring->words = config->record_size / sizeof(u64);
	ring->slot_mask = config->ring_records - 1;
	ring->watermark = config->watermark;
	ring->mapping_size = config->mapping_size;
	ring->woken_at = U64_MAX;
	ring->readers = readers;
	init_irq_work(&ring->wake, wake);
	return 0;
}

void uad_ring_free(struct uad_ring *ring)
{
	if (!ring->consumer)
		return;
	irq_work_sync(&ring->wake);
	vfree(ring->consumer);
}
