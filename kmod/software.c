// SPDX-License-Identifier: GPL-2.0-only
/*
 * Software counters: reading a program's memory from a tick. What is read is only
 * added, compared and handed back. No address, length or loop depends on it.
 */
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "quota.h"
#include "software.h"

static_assert(UAD_ROW_SLOTS * sizeof(struct uad_slot) == PAGE_SIZE);

struct uad_rows *uad_rows_new(const struct uad_stream_config *config)
{
	struct uad_rows *rows;

	if (!config->row_count || !PAGE_ALIGNED(config->rows | config->row_stride))
		return ERR_PTR(-EINVAL);
	if (config->row_count > UAD_MAX_ROWS ||
	    config->row_count * config->channel_count > UAD_MAX_ROW_READS)
		return ERR_PTR(-E2BIG);
	rows = kvzalloc(struct_size(rows, pages, config->row_count), GFP_KERNEL_ACCOUNT);
	if (!rows)
		return ERR_PTR(-ENOMEM);
	rows->period_ns = config->period_ns;
	return rows;
}

/*
 * Nothing is ever written. Asking for write access keeps to memory that is the
 * caller's own, and to the page that the program will go on writing after a fork.
 */
static int pin_next(struct uad_rows *rows, unsigned long address, struct uad_charge *charge)
{
	struct page **page = &rows->pages[rows->count];
	const int pinned = pin_user_pages_fast(address, 1, FOLL_WRITE | FOLL_LONGTERM, page);

	if (pinned != 1)
		return pinned == -ENOMEM || pinned == -EINTR ? pinned : -EFAULT;
	if (rows->count++ && compound_head(*page) == compound_head(page[-1]))
		return 0;
	/* A pin holds the whole of a huge page. */
	return uad_quota_charge_bytes(charge, page_size(compound_head(*page)));
}

/* Call it with no lock held: the caller decides how long its page faults take. */
int uad_rows_pin(struct uad_rows *rows, const struct uad_stream_config *config,
		 struct uad_charge *charge)
{
	int err = 0;

	while (!err && rows->count < config->row_count) {
		err = pin_next(rows, config->rows + (u64)rows->count * config->row_stride, charge);
		cond_resched();
	}
	return err;
}

void uad_rows_free(struct uad_rows *rows)
{
	if (rows)
		unpin_user_pages(rows->pages, rows->count);
	kvfree(rows);
}

struct uad_tally uad_rows_tally(const struct uad_rows *rows, u32 slot)
{
	struct uad_tally tally = {};

	for (u32 row = 0; row < rows->count; row++) {
		const struct uad_slot *slots = page_address(rows->pages[row]);
		/* Pairs with the program, which stores a gauge's value before its rank. */
		const u64 rank = smp_load_acquire(&slots[slot].rank);

		uad_tally_add(&tally, READ_ONCE(slots[slot].value), rank);
	}
	return tally;
}
