// SPDX-License-Identifier: BSD-3-Clause
/* The calls that start, complete and free requests. Bytes are counted when a request completes. */
#include <stdlib.h>

#include "requests.h"

#define SMALL_BATCH 16

struct member {
	MPI_Request request; /* as it was before the call */
	struct transfer *taken;
};

/* The requests of one call. */
struct batch {
	int count;
	const MPI_Request *requests;
	struct member *members;
	MPI_Status *statuses;
	struct member small_members[SMALL_BATCH];
	MPI_Status small_statuses[SMALL_BATCH];
	MPI_Status *large_statuses;
};

/*
 * @statuses is the caller's, or NULL if it ignores the @status_count of them. If the arguments
 * are wrong, the batch is empty and MPI gets to say so.
 */
static inline void batch_open(struct batch *batch, int count, const MPI_Request *requests,
			      MPI_Status *statuses, int status_count)
{
	batch->count = requests && count > 0 ? count : 0;
	batch->requests = requests;
	batch->members = batch->small_members;
	batch->statuses = statuses ?: batch->small_statuses;
	batch->large_statuses = NULL;
	if (batch->count > SMALL_BATCH) {
		batch->members = malloc(count * sizeof(*batch->members));
		if (!statuses && status_count > SMALL_BATCH) {
			batch->large_statuses = malloc(count * sizeof(MPI_Status));
			batch->statuses = batch->large_statuses ?: MPI_STATUSES_IGNORE;
		}
		if (!batch->members || batch->statuses == MPI_STATUSES_IGNORE) {
			bytes_become_unavailable();
			batch->count = 0;
		}
	}

	/* Once MPI has freed a request, another thread may be given its handle. */
	for (int i = 0; i < batch->count; i++) {
		batch->members[i].request = requests[i];
		batch->members[i].taken = requests_are_shared ? requests_take(requests[i]) : NULL;
	}
}

static inline void batch_open_one(struct batch *batch, int count, const MPI_Request *requests,
				  MPI_Status *status)
{
	batch_open(batch, count, requests, status == MPI_STATUS_IGNORE ? NULL : status, 1);
}

static inline void batch_open_many(struct batch *batch, int count, const MPI_Request *requests,
				   MPI_Status *statuses)
{
	batch_open(batch, count, requests, statuses == MPI_STATUSES_IGNORE ? NULL : statuses,
		   count);
}

/* Deals with a member once. @status is NULL unless its request has completed without error. */
static inline void batch_settle(struct batch *batch, int index, const MPI_Status *status)
{
	struct transfer *transfer;
	struct member *member;

	if (index < 0 || index >= batch->count)
		return;
	member = &batch->members[index];
	transfer = requests_are_shared ? member->taken : requests_take(member->request);
	*member = (struct member){ MPI_REQUEST_NULL };
	if (!transfer)
		return;
	if (status)
		transfer_count(transfer, status);
	if (batch->requests[index] == MPI_REQUEST_NULL)
		transfer_free(transfer);
	else
		requests_put_back(transfer, batch->requests[index]);
}

static bool is_in_statuses(int err)
{
	int class;

	return !PMPI_Error_class(err, &class) && class == MPI_ERR_IN_STATUS;
}

/* The first *@count statuses belong to the members that @indices names, or to all in order. */
static inline void batch_settle_many(struct batch *batch, int err, const int *count,
				     const int *indices)
{
	if (!batch->count || (err && !is_in_statuses(err)))
		return;
	for (int i = 0; i < *count; i++) {
		if (!err || batch->statuses[i].MPI_ERROR == MPI_SUCCESS)
			batch_settle(batch, indices ? indices[i] : i, &batch->statuses[i]);
	}
}

static inline int batch_close(struct batch *batch, int err)
{
	for (int i = 0; (err || requests_are_shared) && i < batch->count; i++)
		batch_settle(batch, i, NULL);
	if (batch->members != batch->small_members) {
		free(batch->members);
		free(batch->large_statuses);
	}
	return err;
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
	uint64_t start = waiting_call_start(CALL_Wait);
	struct batch batch;
	int err;

	batch_open_one(&batch, 1, request, status);
	err = PMPI_Wait(request, batch.statuses);
	call_stop(start);
	if (!err)
		batch_settle(&batch, 0, batch.statuses);
	return batch_close(&batch, err);
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status)
{
	uint64_t start = waiting_call_start(CALL_Test);
	struct batch batch;
	int err;

	batch_open_one(&batch, 1, request, status);
	err = PMPI_Test(request, done, batch.statuses);
	call_stop(start);
	if (!err && *done)
		batch_settle(&batch, 0, batch.statuses);
	return batch_close(&batch, err);
}

int MPI_Waitany(int count, MPI_Request *requests, int *index, MPI_Status *status)
{
	uint64_t start = waiting_call_start(CALL_Waitany);
	struct batch batch;
	int err;

	batch_open_one(&batch, count, requests, status);
	err = PMPI_Waitany(count, requests, index, batch.statuses);
	call_stop(start);
	if (!err && batch.count)
		batch_settle(&batch, *index, batch.statuses);
	return batch_close(&batch, err);
}

int MPI_Testany(int count, MPI_Request *requests, int *index, int *done, MPI_Status *status)
{
	uint64_t start = waiting_call_start(CALL_Testany);
	struct batch batch;
	int err;

	batch_open_one(&batch, count, requests, status);
	err = PMPI_Testany(count, requests, index, done, batch.statuses);
	call_stop(start);
	if (!err && batch.count && *done)
		batch_settle(&batch, *index, batch.statuses);
	return batch_close(&batch, err);
}

int MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses)
{
	uint64_t start = waiting_call_start(CALL_Waitall);
	struct batch batch;
	int err;

	batch_open_many(&batch, count, requests, statuses);
	err = PMPI_Waitall(count, requests, batch.statuses);
	call_stop(start);
	batch_settle_many(&batch, err, &count, NULL);
	return batch_close(&batch, err);
}

int MPI_Testall(int count, MPI_Request *requests, int *done, MPI_Status *statuses)
{
	uint64_t start = waiting_call_start(CALL_Testall);
	struct batch batch;
	int err;

	batch_open_many(&batch, count, requests, statuses);
	err = PMPI_Testall(count, requests, done, batch.statuses);
	call_stop(start);
	if (err || *done)
		batch_settle_many(&batch, err, &count, NULL);
	return batch_close(&batch, err);
}

static int complete_some(enum counter_id id, typeof(PMPI_Waitsome) *call, int count,
			 MPI_Request *requests, int *done_count, int *indices, MPI_Status *statuses)
{
	uint64_t start = waiting_call_start(id);
	struct batch batch;
	int err;

	batch_open_many(&batch, count, requests, statuses);
	err = call(count, requests, done_count, indices, batch.statuses);
	call_stop(start);
	batch_settle_many(&batch, err, done_count, indices);
	return batch_close(&batch, err);
}

int MPI_Waitsome(int count, MPI_Request *requests, int *done_count, int *indices,
		 MPI_Status *statuses)
{
	return complete_some(CALL_Waitsome, PMPI_Waitsome, count, requests, done_count, indices,
			     statuses);
}

int MPI_Testsome(int count, MPI_Request *requests, int *done_count, int *indices,
		 MPI_Status *statuses)
{
	return complete_some(CALL_Testsome, PMPI_Testsome, count, requests, done_count, indices,
			     statuses);
}

/* Open MPI may start a request under a new handle, and give the old one to another member. */
static int batch_started(struct batch *batch, int err)
{
	for (int i = 0; !requests_are_shared && i < batch->count; i++)
		batch->members[i].taken = requests_take(batch->members[i].request);
	for (int i = 0; i < batch->count; i++) {
		struct transfer *transfer = batch->members[i].taken;

		if (!transfer)
			continue;
		transfer->flags |= err ? 0 : TRANSFER_ACTIVE;
		requests_put_back(transfer, batch->requests[i]);
	}
	batch->count = 0;
	return batch_close(batch, err);
}

int MPI_Start(MPI_Request *request)
{
	uint64_t start = call_start();
	struct batch batch;
	int err;

	batch_open(&batch, 1, request, NULL, 0);
	err = PMPI_Start(request);
	posting_call_stop(CALL_Start, start);
	return batch_started(&batch, err);
}

int MPI_Startall(int count, MPI_Request *requests)
{
	uint64_t start = call_start();
	struct batch batch;
	int err;

	batch_open(&batch, count, requests, NULL, 0);
	err = PMPI_Startall(count, requests);
	posting_call_stop(CALL_Startall, start);
	return batch_started(&batch, err);
}

/* This is the last chance to learn how an active request ended. */
int MPI_Request_free(MPI_Request *request)
{
	struct transfer *transfer = request ? requests_take(*request) : NULL;
	uint64_t start = call_start();
	MPI_Status status;
	int err, done = 0;

	if (transfer && (transfer->flags & TRANSFER_ACTIVE))
		PMPI_Request_get_status(*request, &done, &status);
	err = PMPI_Request_free(request);
	posting_call_stop(CALL_Request_free, start);
	if (transfer && err) {
		requests_put_back(transfer, *request);
	} else if (transfer) {
		transfer_count(transfer, done ? &status : NULL);
		transfer_free(transfer);
	}
	return err;
}
