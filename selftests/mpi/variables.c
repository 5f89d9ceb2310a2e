// SPDX-License-Identifier: BSD-3-Clause
/* Leaves messages and receives in rank 0's queues. */
#include <mpi.h>
#include <unistd.h>

#include "expect.h"

#define WORLD	   MPI_COMM_WORLD
#define UNEXPECTED 100
#define POSTED	   7

/* The variables are read at the start of a call that may wait, if the last reading is old. */
static void refresh(void)
{
	int found;

	usleep(20000);
	MPI_Iprobe(MPI_PROC_NULL, 0, WORLD, &found, MPI_STATUS_IGNORE);
}

static void queue_up(void)
{
	MPI_Request requests[POSTED];

	for (int i = 0; i < POSTED; i++)
		MPI_Irecv(NULL, 0, MPI_INT, 1, 2, WORLD, &requests[i]);
	MPI_Recv(NULL, 0, MPI_INT, 1, 1, WORLD, MPI_STATUS_IGNORE);
	refresh();
	expect_number("unexpected messages in the queue",
		      counter_value("OMPI_UNEXPECTED_MSGQ_LENGTH"), UNEXPECTED);
	expect_number("posted receives in the queue", counter_value("OMPI_POSTED_RECVQ_LENGTH"),
		      POSTED);

	for (int i = 0; i < UNEXPECTED; i++)
		MPI_Recv(NULL, 0, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
	for (int i = 0; i < POSTED; i++) {
		MPI_Cancel(&requests[i]);
		MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
	}
	refresh();
	expect_number("both queues are empty again",
		      counter_value("OMPI_UNEXPECTED_MSGQ_LENGTH") +
			      counter_value("OMPI_POSTED_RECVQ_LENGTH"),
		      0);
}

int main(int argc, char **argv)
{
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(WORLD, &rank);
	if (rank) {
		MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
		for (int i = 0; i <= UNEXPECTED; i++)
			MPI_Send(NULL, 0, MPI_INT, 0, i == UNEXPECTED, WORLD);
	} else {
		MPI_Send(NULL, 0, MPI_INT, 1, 0, WORLD);
		queue_up();
	}
	return MPI_Finalize();
}
