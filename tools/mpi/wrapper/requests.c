// SPDX-License-Identifier: BSD-3-Clause
/*
 * A hash table from requests to transfers. A handle may be in it many times, because both
 * libraries return one shared handle for every send that completes at once.
 */
#include <pthread.h>
#include <stdlib.h>

#include "requests.h"

#define FIRST_BITS 8

bool requests_are_shared = true;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct transfer *first_buckets[1 << FIRST_BITS];
static struct transfer **buckets = first_buckets;
static unsigned int bits = FIRST_BITS;
static struct transfer *spares;
static size_t allocated;

static void lock(void)
{
	if (requests_are_shared)
		pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
	if (requests_are_shared)
		pthread_mutex_unlock(&mutex);
}

static struct transfer **bucket_of(MPI_Request request)
{
	return &buckets[(uintptr_t)request * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits)];
}

static void push(struct transfer **list, struct transfer *transfer)
{
	transfer->next = *list;
	*list = transfer;
}

static struct transfer *pop(struct transfer **list)
{
	struct transfer *transfer = *list;

	if (transfer)
		*list = transfer->next;
	return transfer;
}

/* If memory is short, the chains just get longer. */
static void grow(void)
{
	struct transfer **old = buckets, **larger, *transfer;
	size_t count = (size_t)1 << bits;

	larger = calloc(2 * count, sizeof(*larger));
	if (!larger)
		return;
	buckets = larger;
	bits++;
	for (size_t i = 0; i < count; i++) {
		while ((transfer = pop(&old[i])))
			push(bucket_of(transfer->request), transfer);
	}
	if (old != first_buckets)
		free(old);
}

void bytes_become_unavailable(void)
{
	uncadapt_counter_unavailable(counters[BYTES_SENT_USER]);
	uncadapt_counter_unavailable(counters[BYTES_RECEIVED_USER]);
}

void requests_add(MPI_Request request, uint32_t flags, uint64_t bytes_to_send)
{
	struct transfer *transfer;

	lock();
	transfer = pop(&spares);
	if (!transfer) {
		transfer = malloc(sizeof(*transfer));
		if (++allocated >> bits)
			grow();
	}
	if (transfer) {
		*transfer = (struct transfer){ NULL, request, flags, bytes_to_send };
		push(bucket_of(request), transfer);
	}
	unlock();
	if (!transfer)
		bytes_become_unavailable();
}

struct transfer *requests_take(MPI_Request request)
{
	struct transfer **link, *transfer;

	if (request == MPI_REQUEST_NULL)
		return NULL;
	lock();
	link = bucket_of(request);
	while (*link && (*link)->request != request)
		link = &(*link)->next;
	transfer = pop(link);
	unlock();
	return transfer;
}

void requests_put_back(struct transfer *transfer, MPI_Request request)
{
	transfer->request = request;
	lock();
	push(bucket_of(request), transfer);
	unlock();
}

void transfer_free(struct transfer *transfer)
{
	lock();
	push(&spares, transfer);
	unlock();
}

void transfer_count(struct transfer *transfer, const MPI_Status *status)
{
	uint32_t flags = transfer->flags;
	int cancelled = 0;

	transfer->flags &= ~TRANSFER_ACTIVE;
	if (!(flags & TRANSFER_ACTIVE))
		return;
	if (status)
		PMPI_Test_cancelled(status, &cancelled);
	if (cancelled)
		return;
	uncadapt_counter_add(counters[BYTES_SENT_USER], transfer->bytes_to_send);
	if (status && (flags & TRANSFER_RECEIVES))
		uncadapt_counter_add(counters[BYTES_RECEIVED_USER], status_bytes(status));
	else if (flags & (TRANSFER_RECEIVES | TRANSFER_RECEIVES_UNKNOWN))
		uncadapt_counter_add(counters[RECV_OF_UNKNOWN_SIZE], 1);
}

void requests_flush(void)
{
	lock();
	for (size_t i = 0; i < (size_t)1 << bits; i++) {
		for (struct transfer *transfer = buckets[i]; transfer; transfer = transfer->next)
			transfer_count(transfer, NULL);
	}
	unlock();
}
