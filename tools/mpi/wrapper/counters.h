/* SPDX-License-Identifier: BSD-3-Clause */
/* The counters, and how a wrapper updates them. */
#ifndef COUNTERS_H
#define COUNTERS_H

/* A wrapper is exported under its call's name, for libuncadapt_mpi.so alone to look up. */
#pragma GCC visibility push(default)
#include <mpi.h>
#pragma GCC visibility pop
#include <uncadapt.h>

#include "../interface.h"

#define likely(condition) __builtin_expect(!!(condition), 1)

enum counter_id {
#define C_CALL(Name) CALL_##Name,
#include "../calls.h"
	CALL_COUNT,

	BYTES_SENT_USER = CALL_COUNT,
	BYTES_RECEIVED_USER,
	RECV_OF_UNKNOWN_SIZE,
	TIME_IN_MPI,

	FIRST_VARIABLE,
	BYTES_SENT_MPI = FIRST_VARIABLE,
	BYTES_RECEIVED_MPI,
	BYTES_PUT,
	BYTES_GET,
	UNEXPECTED,
	OUT_OF_SEQUENCE,
	MATCH_TIME,
	OOS_MATCH_TIME,
	/* From ob1's own queues. Open MPI 4.1's *_IN_QUEUE counters drift, even below 0. */
	UNEXPECTED_MSGQ_LENGTH,
	POSTED_RECVQ_LENGTH,

	COUNTER_COUNT
};

#pragma GCC visibility push(hidden)

/* libuncadapt's handles; 0 until declared. */
extern uint32_t counters[COUNTER_COUNT];
extern bool calls_are_timed;
/* The time stamp at which the MPI_T variables are next read; 0 if there are none. */
extern uint64_t refresh_due;
extern thread_local uint64_t thread_cycles_in_mpi __attribute__((tls_model("initial-exec")));

/* "OMPI_SEND"; "" for what has no counter of its own. */
const char *counter_name(enum counter_id id);
/* NULL for a plain count. */
const char *counter_unit(enum counter_id id);
enum uncadapt_counter_kind counter_kind(enum counter_id id);
/* False if it is unavailable. */
bool counter_read(enum counter_id id, int64_t *value);
void counter_declare(enum counter_id id);

void variables_enable(void);
void variables_open(int thread_level);
void variables_refresh(void);
void variables_close(void);

#pragma GCC visibility pop

static inline void count_call(enum counter_id id)
{
	uncadapt_counter_add(counters[id], 1);
}

/*
 * A call is timed on a clock that stands still while a finished call was in MPI, so one that
 * MPI's callbacks make inside it is not timed twice.
 */
static inline uint64_t call_start(void)
{
	return calls_are_timed ? uncadapt_timer_start() - thread_cycles_in_mpi : 0;
}

static inline void call_stop(uint64_t start)
{
	uint64_t cycles;

	if (!start)
		return;
	cycles = uncadapt_timer_start() - thread_cycles_in_mpi - start;
	thread_cycles_in_mpi += cycles;
	uncadapt_counter_add(counters[TIME_IN_MPI], cycles);
}

/*
 * A call that waits does its bookkeeping first, while nobody is waiting for this rank. Reading the
 * clock costs more than all the rest, so one reading serves for the timer and the refresh.
 */
static inline uint64_t waiting_call_start(enum counter_id id)
{
	const uint64_t due = __atomic_load_n(&refresh_due, __ATOMIC_RELAXED);
	uint64_t now;

	count_call(id);
	if (!due)
		return call_start();
	now = uncadapt_timer_start();
	if (likely(now < due))
		return calls_are_timed ? now - thread_cycles_in_mpi : 0;
	variables_refresh();
	return call_start();
}

/* A call that posts a message does it last, once the message is on its way. */
static inline void posting_call_stop(enum counter_id id, uint64_t start)
{
	call_stop(start);
	count_call(id);
}

#endif
