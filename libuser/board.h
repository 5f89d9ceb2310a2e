/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A board holds one process's software counters and regions: a cell describes each, and every
 * thread has a row with a slot for each cell. Under a recorder it is a sealed memfd that both map.
 */
#ifndef UNCADAPT_BOARD_H
#define UNCADAPT_BOARD_H

#include <sys/socket.h>
#include <sys/un.h>
#include <uncore_adapt_software.h>

#include "uncadapt.h"
#include "util.h"

/* Its value is the recorder's abstract socket's name, then the secret that it wants to hear. */
#define RECORDER_VARIABLE    "UNCADAPT_RECORDER"
#define RECORDER_NAME_SIZE   24
#define RECORDER_SECRET_SIZE 32

#define BOARD_MAGIC 0x31647261626461ULL /* changes with the layout */
#define BOARD_CELLS 2048 /* cell 0 takes the updates of a failed declaration */
#define BOARD_ROWS  1024
#define SHARED_ROW  0 /* has the regions' clocks, and serves the threads that find no row */

/* Beside enum uncadapt_counter_kind. */
#define KIND_REGION (UNCADAPT_TIMER + 1)

#define MAX_REGION_DEPTH 4096

/*
 * A region's calls are its slots' values. Its clock is the rank in the shared row: how many
 * threads are inside, and above that the nanoseconds for which any was, less the last time of
 * entry while one is. So a single word, read at any moment, is consistent.
 */
#define REGION_SHIFT  16
#define REGION_INSIDE ((1ULL << REGION_SHIFT) - 1)

struct cell {
	char name[128];
	char unit[16];
	uint32_t kind;
	uint32_t is_unavailable;
	uint64_t born_ns;
	uint64_t stays; /* how often a region's clock was started */
};

struct board {
	uint64_t magic;
	uint32_t has_called; /* the recorder is asked to look, and has not yet */
	uint32_t cell_count; /* stored after the cell */
	uint32_t row_count; /* that were ever used */
	uint32_t has_refused; /* a region was not measured */
	struct cell cells[BOARD_CELLS];
	struct uad_slot rows[BOARD_ROWS][BOARD_CELLS] __attribute__((aligned(4096)));
};

/* How many rows a recorder samples when @count are in use. */
static inline uint32_t board_room(uint32_t count)
{
	uint32_t room = 2;

	while (room < count)
		room *= 2;
	return room;
}

struct uad_tally board_tally(const struct board *board, uint32_t cell);
socklen_t recorder_address(struct sockaddr_un *address, const char *variable);

/* The time stamp counter's rate, measured against the clock since cycles_start(). */
struct cycles {
	uint64_t start;
	uint64_t start_ns;
	double ns_each; /* 0 until it is known well enough to keep */
};

uint64_t monotonic_ns(void);
void cycles_start(struct cycles *cycles);
double cycles_ns_each(struct cycles *cycles);

#endif
