// SPDX-License-Identifier: BSD-3-Clause
/* Names and declares the counters. A call's is declared when the program first makes it. */
#include <stdlib.h>
#include <string.h>

#include "counters.h"

uint32_t counters[COUNTER_COUNT];
bool calls_are_timed;
thread_local uint64_t thread_cycles_in_mpi;

static const char *const call_names[CALL_COUNT] = {
#define C_CALL(Name) "MPI_" #Name,
#include "../calls.h"
};

static struct {
	char name[40];
	const char *unit;
	enum uncadapt_counter_kind kind;
	bool failed;
} rows[COUNTER_COUNT] = {
	[BYTES_SENT_USER] = { "OMPI_BYTES_SENT_USER", "B", UNCADAPT_SUM },
	[BYTES_RECEIVED_USER] = { "OMPI_BYTES_RECEIVED_USER", "B", UNCADAPT_SUM },
	[RECV_OF_UNKNOWN_SIZE] = { "OMPI_RECV_OF_UNKNOWN_SIZE", NULL, UNCADAPT_SUM },
	[TIME_IN_MPI] = { "OMPI_TIME_IN_MPI", "s", UNCADAPT_TIMER },
	[BYTES_SENT_MPI] = { "OMPI_BYTES_SENT_MPI", "B", UNCADAPT_SUM },
	[BYTES_RECEIVED_MPI] = { "OMPI_BYTES_RECEIVED_MPI", "B", UNCADAPT_SUM },
	[BYTES_PUT] = { "OMPI_BYTES_PUT", "B", UNCADAPT_SUM },
	[BYTES_GET] = { "OMPI_BYTES_GET", "B", UNCADAPT_SUM },
	[UNEXPECTED] = { "OMPI_UNEXPECTED", NULL, UNCADAPT_SUM },
	[OUT_OF_SEQUENCE] = { "OMPI_OUT_OF_SEQUENCE", NULL, UNCADAPT_SUM },
	[MATCH_TIME] = { "OMPI_MATCH_TIME", "us", UNCADAPT_SUM },
	[OOS_MATCH_TIME] = { "OMPI_OOS_MATCH_TIME", "us", UNCADAPT_SUM },
	[UNEXPECTED_MSGQ_LENGTH] = { "OMPI_UNEXPECTED_MSGQ_LENGTH", NULL, UNCADAPT_GAUGE },
	[POSTED_RECVQ_LENGTH] = { "OMPI_POSTED_RECVQ_LENGTH", NULL, UNCADAPT_GAUGE },
};

/* A recorder finds these even where the program never makes the call. */
static const enum counter_id always_declared[] = {
	CALL_Send,	CALL_Recv,	 CALL_Isend,	      CALL_Irecv,	    CALL_Bcast,
	CALL_Reduce,	CALL_Allreduce,	 CALL_Scatter,	      CALL_Gather,	    CALL_Alltoall,
	CALL_Allgather, BYTES_SENT_USER, BYTES_RECEIVED_USER, RECV_OF_UNKNOWN_SIZE, TIME_IN_MPI,
};

const char *counter_name(enum counter_id id)
{
	return rows[id].name;
}

const char *counter_unit(enum counter_id id)
{
	return rows[id].unit;
}

enum uncadapt_counter_kind counter_kind(enum counter_id id)
{
	return rows[id].kind;
}

bool counter_read(enum counter_id id, int64_t *value)
{
	*value = 0;
	return counters[id] ? !uncadapt_counter_read(counters[id], value) : !rows[id].failed;
}

void counter_declare(enum counter_id id)
{
	static bool complained;
	struct uncadapt_error error;

	if (counters[id] || !*rows[id].name)
		return;
	counters[id] =
		uncadapt_counter_declare(rows[id].name, rows[id].unit, rows[id].kind, &error);
	rows[id].failed = !counters[id];
	if (rows[id].failed && !__atomic_exchange_n(&complained, true, __ATOMIC_RELAXED))
		say("%s is unavailable, and others may be: %s", rows[id].name, error.message);
}

static bool is_large_count(enum counter_id id)
{
	return !strcmp(strrchr(call_names[id], '_'), "_c");
}

static void name_call(enum counter_id id)
{
	char *letter = rows[id].name;

	snprintf(rows[id].name, sizeof(rows[id].name), "O%s", call_names[id]);
	/* toupper() would follow the program's locale. */
	for (; *letter; letter++) {
		if (*letter >= 'a' && *letter <= 'z')
			*letter += 'A' - 'a';
	}
}

static bool timing_is_wanted(void)
{
	const char *value = getenv("UNCADAPT_MPI_TIME");

	if (!value || !*value || !strcmp(value, "1"))
		return true;
	if (!strcmp(value, "0"))
		return false;
	say("UNCADAPT_MPI_TIME must be 0 or 1, not '%s'; taking it as 1", value);
	return true;
}

/* Not in MPI_Init(): another tool may have taken that call, or the program may use sessions. */
__attribute__((constructor)) static void counters_init(void)
{
	for (enum counter_id id = CALL_Finalize + 1; id < CALL_COUNT; id++) {
		if (!is_large_count(id))
			name_call(id);
	}
	for (size_t i = 0; i < sizeof(always_declared) / sizeof(*always_declared); i++)
		counter_declare(always_declared[i]);
	calls_are_timed = timing_is_wanted();
	if (!calls_are_timed)
		uncadapt_counter_unavailable(counters[TIME_IN_MPI]);
}

void uncadapt_mpi_prepare(const char *name)
{
	enum counter_id owner = 0;

	for (enum counter_id id = 0; id < CALL_COUNT; id++) {
		if (!is_large_count(id))
			owner = id;
		if (strcmp(call_names[id], name))
			continue;
		counter_declare(owner);
		if (owner != id)
			counters[id] = counters[owner];
	}
}
