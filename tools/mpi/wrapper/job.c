// SPDX-License-Identifier: BSD-3-Clause
/* MPI_Init() and MPI_Finalize(): the only calls in which the wrapper itself communicates. */
#include <stdlib.h>
#include <time.h>

#include "job.h"
#include "requests.h"

#define ROLL_CALL_SECONDS 30

static MPI_Comm job_comm;
static bool started, measures_host;
static double start_time;

/* Sleeps between polls, since spinning would add to the energy that is being measured. */
static void wait_for_all(MPI_Comm comm, bool is_roll_call)
{
	const struct timespec pause = { .tv_nsec = 100000 };
	double deadline = PMPI_Wtime() + ROLL_CALL_SECONDS;
	MPI_Request request;
	int done = 0;

	if (PMPI_Ibarrier(comm, &request))
		return;
	while (!PMPI_Test(&request, &done, MPI_STATUS_IGNORE) && !done) {
		if (is_roll_call && PMPI_Wtime() > deadline) {
			say("still waiting for other ranks in MPI_Init: every rank must preload libuncadapt_mpi.so (mpirun -x LD_PRELOAD, or mpiexec -genv)");
			is_roll_call = false;
		}
		nanosleep(&pause, NULL);
	}
}

static bool is_first_on_host(void)
{
	MPI_Comm host;
	int rank;

	PMPI_Comm_split_type(job_comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
	PMPI_Comm_rank(host, &rank);
	PMPI_Comm_free(&host);
	return !rank;
}

static void job_start(void)
{
	int rank, thread_level;
	MPI_Comm parent;

	PMPI_Query_thread(&thread_level);
	requests_are_shared = thread_level == MPI_THREAD_MULTIPLE;

	wait_for_all(MPI_COMM_WORLD, true);
	if (PMPI_Comm_dup(MPI_COMM_WORLD, &job_comm))
		return;
	PMPI_Comm_rank(job_comm, &rank);
	PMPI_Comm_get_parent(&parent);
	if (!rank)
		report_prepare(parent != MPI_COMM_NULL);
	measures_host = is_first_on_host();
	variables_open(thread_level);
	if (measures_host)
		host_start();
	/* Nobody starts to work before all of it can be measured. */
	wait_for_all(job_comm, false);
	start_time = PMPI_Wtime();
	started = true;
}

int MPI_Init(int *argc, char ***argv)
{
	int err;

	variables_enable();
	err = PMPI_Init(argc, argv);
	if (!err)
		job_start();
	return err;
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
	int err;

	variables_enable();
	err = PMPI_Init_thread(argc, argv, required, provided);
	if (!err)
		job_start();
	return err;
}

static void gather_and_report(const struct rank_result *mine)
{
	struct rank_result *ranks = NULL;
	int rank, size, has_room;

	PMPI_Comm_rank(job_comm, &rank);
	PMPI_Comm_size(job_comm, &size);
	if (!rank) {
		ranks = calloc(size, sizeof(*ranks));
		if (!ranks)
			say("no report: rank 0 has no memory for the counters of %d ranks", size);
	}
	has_room = !!ranks;
	PMPI_Bcast(&has_room, 1, MPI_INT, 0, job_comm);
	if (has_room)
		PMPI_Gather(mine, sizeof(*mine), MPI_BYTE, ranks, sizeof(*mine), MPI_BYTE, 0,
			    job_comm);
	if (ranks)
		report(ranks, size);
	free(ranks);
}

/*
 * MPICH 4.0 over UCX and TCP hangs if one rank is still communicating when another begins to
 * finalize. Our last messages must not bring that about.
 */
static void fall_silent(void)
{
	const struct timespec pause = { .tv_nsec = 50000000 };

	wait_for_all(job_comm, false);
	PMPI_Comm_free(&job_comm);
	nanosleep(&pause, NULL);
}

static void job_stop(void)
{
	struct rank_result mine = { .measures_host = measures_host };

	mine.seconds = PMPI_Wtime() - start_time;
	variables_close();
	requests_flush();
	for (enum counter_id id = 0; id < COUNTER_COUNT; id++)
		mine.available[id] = counter_read(id, &mine.values[id]);

	/* A host is measured until the last rank is done. */
	wait_for_all(job_comm, false);
	if (measures_host)
		host_stop(&mine.host);
	gather_and_report(&mine);
	fall_silent();
}

int MPI_Finalize(void)
{
	if (started)
		job_stop();
	started = false;
	return PMPI_Finalize();
}
