/* SPDX-License-Identifier: BSD-3-Clause */
/* What libuncadapt_mpi.so and its wrappers share. */
#ifndef INTERFACE_H
#define INTERFACE_H

#include <stdio.h>

/* In one write, so that the ranks' lines do not mix. */
#define say(format, ...) fprintf(stderr, "uncadapt-mpi: " format "\n", ##__VA_ARGS__)

/* In a wrapper: declares the counter of a call such as "MPI_Send" before its first use. Serialised. */
__attribute__((visibility("default"))) void uncadapt_mpi_prepare(const char *name);

#endif
