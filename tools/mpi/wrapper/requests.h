/* SPDX-License-Identifier: BSD-3-Clause */
/* What each point-to-point request will have moved once it completes. */
#ifndef REQUESTS_H
#define REQUESTS_H

#include "counters.h"

enum transfer_flag {
	TRANSFER_IDLE = 0, /* persistent, and not started */
	TRANSFER_RECEIVES = 1, /* what its status says */
	TRANSFER_RECEIVES_UNKNOWN = 2,
	TRANSFER_ACTIVE = 4,
};

struct transfer {
	struct transfer *next;
	MPI_Request request;
	uint32_t flags;
	uint64_t bytes_to_send;
};

#pragma GCC visibility push(hidden)

/* Whether several threads may be in MPI at once. */
extern bool requests_are_shared;

void requests_add(MPI_Request request, uint32_t flags, uint64_t bytes_to_send);
/* Removes the request's transfer, if it has one, until it is put back, finished or freed. */
struct transfer *requests_take(MPI_Request request);
void requests_put_back(struct transfer *transfer, MPI_Request request);
/* Counts the bytes. A NULL @status means that the program will never learn the outcome. */
void transfer_count(struct transfer *transfer, const MPI_Status *status);
void transfer_free(struct transfer *transfer);
/* Counts the sends that nobody waited for. */
void requests_flush(void);
/* For when memory runs out. */
void bytes_become_unavailable(void);

#pragma GCC visibility pop

/*
 * This lies between a message's arrival and the reply, where asking the library takes several
 * times as long as the rest of the wrapper. The layouts are part of the two ABIs.
 */
static inline uint64_t status_bytes(const MPI_Status *status)
{
#if defined(OPEN_MPI)
	return status->_ucount;
#elif defined(MPICH)
	return (uint64_t)((uint32_t)status->count_hi_and_cancelled >> 1) << 32 |
	       (uint32_t)status->count_lo;
#else
	MPI_Count bytes;

	PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
	return bytes;
#endif
}

#endif
