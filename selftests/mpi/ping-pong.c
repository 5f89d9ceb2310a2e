// SPDX-License-Identifier: BSD-3-Clause
/*
 * An 8-byte ping-pong between two ranks, in blocks that go through MPI_ and PMPI_ names in turn.
 * Prints the median time of a bare message in nanoseconds, and the median ratio of a pair of blocks.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define PAIRS	    1001
#define ROUND_TRIPS 256

static int rank;

/* One copy of the loop for both, so that its place in memory cannot favour either. */
static __attribute__((noipa)) double time_block(typeof(MPI_Send) *send, typeof(MPI_Recv) *receive)
{
	const double start = PMPI_Wtime();
	double message = 0;

	for (int i = 0; i < ROUND_TRIPS; i++) {
		if (!rank)
			send(&message, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
		receive(&message, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
		if (rank)
			send(&message, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
	}
	return PMPI_Wtime() - start;
}

static int by_size(const void *a, const void *b)
{
	const double *left = a, *right = b;

	return (*left > *right) - (*left < *right);
}

static double median(double values[PAIRS])
{
	qsort(values, PAIRS, sizeof(*values), by_size);
	return values[PAIRS / 2];
}

int main(int argc, char **argv)
{
	static double bare[PAIRS], ratios[PAIRS];

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	for (int pair = 0; pair < PAIRS; pair++) {
		double wrapped;

		/* Each kind goes first in half of the pairs. */
		if (pair % 2) {
			wrapped = time_block(MPI_Send, MPI_Recv);
			bare[pair] = time_block(PMPI_Send, PMPI_Recv);
		} else {
			bare[pair] = time_block(PMPI_Send, PMPI_Recv);
			wrapped = time_block(MPI_Send, MPI_Recv);
		}
		ratios[pair] = wrapped / bare[pair];
	}
	if (!rank)
		printf("%f %f\n", 1e9 * median(bare) / (2 * ROUND_TRIPS), median(ratios));
	return MPI_Finalize();
}
