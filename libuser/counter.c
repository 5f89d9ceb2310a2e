// SPDX-License-Identifier: BSD-3-Clause
/* Software counters, as the program that counts sees them. */
#include <pthread.h>

#include "error.h"
#include "producer.h"

#undef uncadapt_counter_add
#undef uncadapt_counter_set
#undef uncadapt_counter_raise
#undef uncadapt_timer_start
#undef uncadapt_timer_stop

#define MAX_WATCHERS 16

struct watcher {
	uncadapt_watcher *call; /* NULL if the place is free */
	void *context;
	uint32_t told;
};

static struct uncadapt_counter counters[BOARD_CELLS];
static uint32_t counter_count; /* stored after the counter */

/* Apart from the producer's lock, which a watcher's own updates may need. */
static pthread_mutex_t watchers_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct watcher watchers[MAX_WATCHERS];

typedef void (*slot_update)(uint64_t *slot, int64_t value);

static __attribute__((noinline, cold)) void update_slowly(uint32_t counter, int64_t value,
							  slot_update change)
{
	uint64_t *slots;

	producer_lock();
	slots = producer_slots();
	if (slots)
		change(slots + (counter & UNCADAPT_SLOT_MASK), value);
	producer_unlock();
}

static inline void update(uint32_t counter, int64_t value, slot_update change)
{
	if (uncadapt_slots)
		change(uncadapt_slots + (counter & UNCADAPT_SLOT_MASK), value);
	else
		update_slowly(counter, value, change);
}

void uncadapt_counter_add(uint32_t counter, int64_t amount)
{
	update(counter, amount, uncadapt_slot_add);
}

void uncadapt_counter_set(uint32_t gauge, int64_t value)
{
	update(gauge, value, uncadapt_slot_set);
}

void uncadapt_counter_raise(uint32_t high_water, uint64_t value)
{
	update(high_water, (int64_t)value, uncadapt_slot_raise);
}

uint64_t uncadapt_timer_start(void)
{
	return __builtin_ia32_rdtsc();
}

void uncadapt_timer_stop(uint32_t timer, uint64_t start)
{
	update(timer, (int64_t)(__builtin_ia32_rdtsc() - start), uncadapt_slot_add);
}

const struct uncadapt_counter *uncadapt_counter(uint32_t index)
{
	return index < __atomic_load_n(&counter_count, __ATOMIC_ACQUIRE) ? &counters[index] : NULL;
}

static void tell_watchers(void)
{
	pthread_mutex_lock(&watchers_lock);
	for (struct watcher *watcher = watchers; watcher < watchers + MAX_WATCHERS; watcher++)
		while (watcher->call && uncadapt_counter(watcher->told))
			watcher->call(watcher->context, &counters[watcher->told++]);
	pthread_mutex_unlock(&watchers_lock);
}

uint32_t uncadapt_counter_declare(const char *name, const char *unit, uint32_t kind,
				  struct uncadapt_error *error)
{
	uint32_t next_cell;
	int cell;

	if (kind > UNCADAPT_TIMER) {
		error_set(error, UNCADAPT_ERR_INVALID,
			  "%u is no kind of counter; use enum uncadapt_counter_kind", kind);
		return 0;
	}
	producer_lock();
	next_cell = producer.cell_count;
	cell = producer_declare(name, kind == UNCADAPT_TIMER ? "s" : unit ?: "count", kind, error);
	if (cell == (int)next_cell) {
		counters[counter_count] =
			(struct uncadapt_counter){ producer.cells[cell].name,
						   producer.cells[cell].unit, 2 * cell, kind };
		__atomic_store_n(&counter_count, counter_count + 1, __ATOMIC_RELEASE);
	}
	producer_unlock();
	if (cell < 0)
		return 0;
	tell_watchers();
	return 2 * cell;
}

static bool is_counter(uint32_t handle)
{
	return handle && !(handle % 2) &&
	       handle / 2 < __atomic_load_n(&producer.cell_count, __ATOMIC_ACQUIRE) &&
	       producer.cells[handle / 2].kind != KIND_REGION;
}

void uncadapt_counter_unavailable(uint32_t counter)
{
	if (!is_counter(counter))
		return;
	producer_lock();
	__atomic_store_n(&producer.cells[counter / 2].is_unavailable, true, __ATOMIC_RELAXED);
	if (producer_board())
		__atomic_store_n(&producer.board->cells[counter / 2].is_unavailable, true,
				 __ATOMIC_RELAXED);
	producer_unlock();
}

int uncadapt_counter_read(uint32_t counter, int64_t *value)
{
	const struct board *board = __atomic_load_n(&producer.board, __ATOMIC_ACQUIRE);
	struct uad_tally total = {};
	const struct cell *cell;

	if (!is_counter(counter))
		return -EINVAL;
	cell = &producer.cells[counter / 2];
	if (__atomic_load_n(&cell->is_unavailable, __ATOMIC_RELAXED))
		return -EOPNOTSUPP;
	if (board)
		total = board_tally(board, counter / 2);
	*value = (int64_t)(cell->kind == UNCADAPT_HIGH_WATER ?
				   total.top.rank :
				   uad_tally_value(&total, cell->kind == UNCADAPT_GAUGE));
	if (cell->kind == UNCADAPT_TIMER)
		*value = (int64_t)((double)*value * cycles_ns_each(&producer.cycles));
	return 0;
}

int uncadapt_counter_watch(uncadapt_watcher *call, void *context, struct uncadapt_error *error)
{
	struct watcher *watcher = watchers;

	pthread_mutex_lock(&watchers_lock);
	while (watcher < watchers + MAX_WATCHERS && watcher->call)
		watcher++;
	if (watcher < watchers + MAX_WATCHERS)
		*watcher = (struct watcher){ call, context };
	pthread_mutex_unlock(&watchers_lock);
	if (watcher == watchers + MAX_WATCHERS)
		return fail(error, UNCADAPT_ERR_LIMIT,
			    "a process may have %d watchers of its counters", MAX_WATCHERS);
	tell_watchers();
	return 0;
}

void uncadapt_counter_unwatch(uncadapt_watcher *call, void *context)
{
	pthread_mutex_lock(&watchers_lock);
	for (struct watcher *watcher = watchers; watcher < watchers + MAX_WATCHERS; watcher++)
		if (watcher->call == call && watcher->context == context)
			watcher->call = NULL;
	pthread_mutex_unlock(&watchers_lock);
}

/* Its holder may be a thread that the child does not have. */
void watchers_unlock_in_child(void)
{
	watchers_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}
