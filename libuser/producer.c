// SPDX-License-Identifier: BSD-3-Clause
/* This process's board: its declarations, and its rows as threads come, go and fork. */
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "announce.h"
#include "error.h"
#include "producer.h"
#include "text.h"

#define INDEX_SIZE (2 * BOARD_CELLS)

struct producer producer;
thread_local uint64_t *uncadapt_slots __attribute__((tls_model("initial-exec")));

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t thread_key;
static bool has_key;
static uint16_t cells_by_hash[INDEX_SIZE];
/* A row keeps its counts when its thread ends, and the next thread adds to them. */
static uint64_t *free_rows[BOARD_ROWS];
static uint32_t free_count;

static void end_thread(void *)
{
	regions_leave_all();
	producer_lock();
	if (uncadapt_slots)
		free_rows[free_count++] = uncadapt_slots;
	uncadapt_slots = NULL;
	producer_unlock();
}

/* The child makes a board of its own only if it needs one: most go on to exec. */
static void begin_child(void)
{
	if (producer.board)
		munmap(producer.board, sizeof(*producer.board));
	producer.board = NULL;
	uncadapt_slots = NULL;
	free_count = 0;
	watchers_unlock_in_child();
	producer_unlock();
	/* Not under the lock: the program's free() may count. */
	regions_forget();
}

static void begin_process(void)
{
	has_key = !pthread_key_create(&thread_key, end_thread);
	pthread_atfork(producer_lock, producer_unlock, begin_child);
	cycles_start(&producer.cycles);
	__atomic_store_n(&producer.cell_count, 1, __ATOMIC_RELAXED);
	__atomic_store_n(&producer.is_unrecorded, !announce_is_wanted(), __ATOMIC_RELAXED);
}

/* After dlclose(), a thread that ends must not call this code. */
static __attribute__((destructor)) void unload(void)
{
	if (__atomic_exchange_n(&has_key, false, __ATOMIC_RELAXED))
		pthread_key_delete(thread_key);
}

void producer_lock(void)
{
	pthread_once(&once, begin_process);
	pthread_mutex_lock(&lock);
}

void producer_unlock(void)
{
	pthread_mutex_unlock(&lock);
}

/* An update must change neither errno nor the points at which its thread can be cancelled. */
static void make_system_calls(void (*calls)(void))
{
	const int errnum = errno;
	int cancel_state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	calls();
	pthread_setcancelstate(cancel_state, NULL);
	errno = errnum;
}

static void call_recorder(void)
{
	if (!announce_growth())
		__atomic_store_n(&producer.board->has_called, false, __ATOMIC_RELAXED);
}

static void tell_recorder(void)
{
	/* Pairs with subject_look(). */
	if (!producer.is_unrecorded &&
	    !__atomic_exchange_n(&producer.board->has_called, true, __ATOMIC_SEQ_CST))
		make_system_calls(call_recorder);
}

static void publish_cells(struct board *board)
{
	const uint32_t known = board->cell_count;

	memcpy(board->cells + known, producer.cells + known,
	       (producer.cell_count - known) * sizeof(struct cell));
	for (uint32_t cell = known; cell < producer.cell_count; cell++)
		board->cells[cell].born_ns = monotonic_ns();
	__atomic_store_n(&board->cell_count, producer.cell_count, __ATOMIC_RELEASE);
}

static void make_board(void)
{
	bool is_recorded;
	struct board *board = announce_new_board(&is_recorded);

	__atomic_store_n(&producer.is_unrecorded, !is_recorded, __ATOMIC_RELAXED);
	if (!board)
		return;
	publish_cells(board);
	__atomic_store_n(&producer.board, board, __ATOMIC_RELEASE);
	if (producer.cell_count > 1)
		tell_recorder();
}

/* NULL when memory runs out. */
struct board *producer_board(void)
{
	if (!producer.board)
		make_system_calls(make_board);
	return producer.board;
}

/* The calling thread's; else the shared row, for as long as the lock is held; else NULL. */
uint64_t *producer_slots(void)
{
	struct board *board = producer_board();

	if (!board || uncadapt_slots)
		return uncadapt_slots;
	if (free_count) {
		uncadapt_slots = free_rows[--free_count];
	} else if (board->row_count < BOARD_ROWS) {
		const uint32_t row = __atomic_fetch_add(&board->row_count, 1, __ATOMIC_RELAXED);

		uncadapt_slots = (uint64_t *)board->rows[row];
		if (row == board_room(row))
			tell_recorder();
	}
	/* This may allocate, and the program's malloc() may count. */
	if (__atomic_load_n(&has_key, __ATOMIC_RELAXED))
		pthread_setspecific(thread_key, board);
	return uncadapt_slots ?: (uint64_t *)board->rows[SHARED_ROW];
}

/* Returns where the name's cell is noted, or would be. */
static uint16_t *look_up(const char *name, bool is_region, uint32_t *cell)
{
	for (uint32_t hash = text_hash(name);; hash++) {
		uint16_t *entry = &cells_by_hash[hash % INDEX_SIZE];

		*cell = __atomic_load_n(entry, __ATOMIC_ACQUIRE);
		if (!*cell || ((producer.cells[*cell].kind == KIND_REGION) == is_region &&
			       !strcmp(producer.cells[*cell].name, name)))
			return entry;
	}
}

uint32_t producer_find(const char *name, bool is_region)
{
	uint32_t cell;

	look_up(name, is_region, &cell);
	return cell;
}

static int check_text(const char *text, const char *what, size_t size, struct uncadapt_error *error)
{
	if (!text || !*text || !text_is_printable(text))
		return fail(error, UNCADAPT_ERR_INVALID,
			    "a counter needs a %s, with no control characters", what);
	if (strlen(text) >= size)
		return fail(error, UNCADAPT_ERR_LIMIT,
			    "the %s '%.200s' is too long; use at most %zu bytes", what, text,
			    size - 1);
	return 0;
}

/* Returns the cell, new or old. */
int producer_declare(const char *name, const char *unit, uint32_t kind,
		     struct uncadapt_error *error)
{
	const int err = check_text(name, "name", sizeof(producer.cells->name), error) ?:
				check_text(unit, "unit", sizeof(producer.cells->unit), error);
	struct cell *cell;
	uint16_t *entry;
	uint32_t index;

	if (err)
		return err;
	if (!producer_board())
		return fail_memory(error);
	entry = look_up(name, kind == KIND_REGION, &index);
	if (index &&
	    (producer.cells[index].kind != kind || strcmp(producer.cells[index].unit, unit)))
		return fail(
			error, UNCADAPT_ERR_INVALID,
			"'%s' is already declared with another kind or unit; choose another name",
			name);
	if (index)
		return (int)index;
	if (producer.cell_count == BOARD_CELLS)
		return fail(error, UNCADAPT_ERR_LIMIT,
			    "cannot declare '%s': a process may have %d counters and regions", name,
			    BOARD_CELLS - 1);

	index = producer.cell_count;
	cell = &producer.cells[index];
	memcpy(cell->name, name, strlen(name));
	memcpy(cell->unit, unit, strlen(unit));
	cell->kind = kind;
	__atomic_store_n(&producer.cell_count, index + 1, __ATOMIC_RELEASE);
	publish_cells(producer.board);
	__atomic_store_n(entry, index, __ATOMIC_RELEASE);

	tell_recorder();
	return (int)index;
}
