// SPDX-License-Identifier: BSD-3-Clause
/*
 * usage: around COMMAND
 * An MPI job whose last rank runs a shell command. Also a library, for a program to load.
 */
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int rank, size, failed;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	MPI_Barrier(MPI_COMM_WORLD);
	failed = rank == size - 1 && system(argv[1]);
	/* A report's relative path must still mean what the user meant. */
	failed |= chdir("/");
	return MPI_Finalize() || failed;
}
