// SPDX-License-Identifier: BSD-3-Clause
/* An ordinary MPI program: each rank passes 1000 doubles round a ring, 100 times. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 1000
#define STEPS 100

int main(int argc, char **argv)
{
	static double out[COUNT], in[COUNT];
	double sum = 0, total;
	MPI_Request request;
	int rank, size;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	out[0] = rank + 1;
	for (int step = 0; step < STEPS; step++) {
		MPI_Irecv(in, COUNT, MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD,
			  &request);
		MPI_Send(out, COUNT, MPI_DOUBLE, (rank + 1) % size, 0, MPI_COMM_WORLD);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
		sum += in[0];
	}
	MPI_Reduce(&sum, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
	if (!rank)
		printf("total %g\n", total);
	return MPI_Finalize();
}
