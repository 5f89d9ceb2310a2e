// SPDX-License-Identifier: BSD-3-Clause
/* What a program and its recorder both do with a board. */
#include <string.h>
#include <time.h>

#include "board.h"

#define CALIBRATION_NS (100 * NS_PER_MS)
#define CLOCK_TRIES    4

static_assert(UNCADAPT_SLOT_MASK == 2 * (BOARD_CELLS - 1), "a handle is twice its cell");

struct uad_tally board_tally(const struct board *board, uint32_t cell)
{
	const uint32_t rows =
		min_u64(__atomic_load_n(&board->row_count, __ATOMIC_RELAXED), BOARD_ROWS);
	struct uad_tally tally = {};

	for (uint32_t row = 0; row < rows; row++) {
		const struct uad_slot *slot = &board->rows[row][cell];
		/* A gauge's value is stored before its rank. */
		const uint64_t rank = __atomic_load_n(&slot->rank, __ATOMIC_ACQUIRE);

		uad_tally_add(&tally, __atomic_load_n(&slot->value, __ATOMIC_RELAXED), rank);
	}
	return tally;
}

/* Returns its length. */
socklen_t recorder_address(struct sockaddr_un *address, const char *variable)
{
	*address = (struct sockaddr_un){ AF_UNIX };
	memcpy(address->sun_path + 1, variable, RECORDER_NAME_SIZE);
	return offsetof(struct sockaddr_un, sun_path) + 1 + RECORDER_NAME_SIZE;
}

uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_SEC + now.tv_nsec;
}

/* Keeps the try that was interrupted least. */
void cycles_start(struct cycles *cycles)
{
	uint64_t best = UINT64_MAX;

	*cycles = (struct cycles){};
	for (int i = 0; i < CLOCK_TRIES; i++) {
		const uint64_t before = uncadapt_timer_start(), now = monotonic_ns();
		const uint64_t spread = uncadapt_timer_start() - before;

		if (spread < best) {
			best = spread;
			*cycles = (struct cycles){ before + spread / 2, now };
		}
	}
}

/* From any thread. An early answer is rough, but so short a time cannot be far off. */
double cycles_ns_each(struct cycles *cycles)
{
	struct cycles now;
	double ns_each;

	__atomic_load(&cycles->ns_each, &ns_each, __ATOMIC_RELAXED);
	if (ns_each)
		return ns_each;
	cycles_start(&now);
	ns_each = (double)(now.start_ns - cycles->start_ns) /
		  (double)max_u64(now.start - cycles->start, 1);
	if (now.start_ns - cycles->start_ns >= CALIBRATION_NS)
		__atomic_store(&cycles->ns_each, &ns_each, __ATOMIC_RELAXED);
	return ns_each;
}
