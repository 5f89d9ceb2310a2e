// SPDX-License-Identifier: BSD-3-Clause
/* Named regions, as the program that is in them sees them. */
#include <stdlib.h>

#include "producer.h"

struct nest {
	uint16_t cells[MAX_REGION_DEPTH]; /* of the open regions; 0 for one that is not measured */
	uint16_t entries[BOARD_CELLS]; /* how often each is open, with recursion */
};

static thread_local struct nest *nest;
static thread_local uint32_t depth;

static bool is_unrecorded(void)
{
	return __atomic_load_n(&producer.is_unrecorded, __ATOMIC_RELAXED);
}

/* Threads share a region's clock, so that it runs while any of them is inside. */
static void move(uint32_t cell, bool enters)
{
	__u64 *const clock = &producer.board->rows[SHARED_ROW][cell].rank;
	__u64 old = __atomic_load_n(clock, __ATOMIC_ACQUIRE), next;
	uint64_t now;

	do {
		now = (old & REGION_INSIDE) == !enters ? monotonic_ns() : 0;
		next = enters ? old + 1 - (now << REGION_SHIFT) : old - 1 + (now << REGION_SHIFT);
	} while (!__atomic_compare_exchange_n(clock, &old, next, true, __ATOMIC_ACQUIRE,
					      __ATOMIC_ACQUIRE));
	if (now && enters)
		__atomic_fetch_add(&producer.board->cells[cell].stays, 1, __ATOMIC_RELAXED);
}

/* Returns the region's cell, or 0. */
static uint32_t prepare(const char *name)
{
	const int errnum = errno;
	int cell = 0;

	producer_lock();
	if (!is_unrecorded() && producer_slots() && !is_unrecorded()) {
		nest = nest ?: calloc(1, sizeof(*nest));
		if (nest && depth < MAX_REGION_DEPTH)
			cell = producer_declare(name, "s", KIND_REGION, NULL);
		if (cell <= 0)
			__atomic_store_n(&producer.board->has_refused, true, __ATOMIC_RELAXED);
	}
	producer_unlock();
	errno = errnum;
	return cell > 0 ? cell : 0;
}

static __attribute__((noinline)) void enter(const char *name)
{
	uint32_t cell = name && nest && depth < MAX_REGION_DEPTH ? producer_find(name, true) : 0;

	cell = cell ?: prepare(name);
	if (nest && depth < MAX_REGION_DEPTH)
		nest->cells[depth] = cell;
	depth++;
	if (cell && nest) {
		uncadapt_counter_add(2 * cell, 1);
		if (!nest->entries[cell]++)
			move(cell, true);
	}
}

static __attribute__((noinline)) void leave(void)
{
	const uint32_t cell = depth && --depth < MAX_REGION_DEPTH && nest ? nest->cells[depth] : 0;

	if (cell && !--nest->entries[cell])
		move(cell, false);
}

void uncadapt_region_begin(const char *name)
{
	if (!is_unrecorded())
		enter(name);
}

void uncadapt_region_end(void)
{
	if (!is_unrecorded())
		leave();
}

void regions_forget(void)
{
	if (nest)
		free(nest);
	nest = NULL;
	depth = 0;
}

void regions_leave_all(void)
{
	while (depth)
		leave();
	regions_forget();
}
