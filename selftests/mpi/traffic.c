// SPDX-License-Identifier: BSD-3-Clause
/*
 * usage: traffic single|multiple
 * Traffic of known size between two ranks, at that thread level. Expectations are rank 0's: it
 * sends one int where rank 1 sends two, and both offer buffers that are much larger.
 */
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "expect.h"

#define WORLD	MPI_COMM_WORLD
#define ROOM	16
#define MANY	1000
#define THREADS 4
#define ROUNDS	4

#define BYTES(messages) 8 * (messages), 4 * (messages)
#define MOVED		"BYTES_RECEIVED_USER=%d BYTES_SENT_USER=%d"

static int rank, peer, length;
static int out[ROOM], in[MANY][ROOM];

static void post_receives(int count, MPI_Request *requests)
{
	for (int i = 0; i < count; i++)
		MPI_Irecv(in[i], ROOM, MPI_INT, peer, 0, WORLD, &requests[i]);
	/* For the ready mode. */
	PMPI_Barrier(WORLD);
}

static void post_exchanges(int count, MPI_Request *requests)
{
	post_receives(count, requests);
	for (int i = 0; i < count; i++)
		MPI_Isend(out, length, MPI_INT, peer, 0, WORLD, &requests[count + i]);
}

static void blocking(void)
{
	MPI_Request requests[4];
	MPI_Status status;
	int count;

	MPI_Send(out, length, MPI_INT, peer, 5, WORLD);
	MPI_Send(out, length, MPI_INT, peer, 6, WORLD);
	MPI_Recv(in, ROOM, MPI_INT, peer, 5, WORLD, MPI_STATUS_IGNORE);
	MPI_Recv(in, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
	expect("bytes that arrived, with and without a status", MOVED " RECV=2 SEND=2", BYTES(2));
	MPI_Get_count(&status, MPI_INT, &count);
	expect_number("the caller gets its status", 10 * status.MPI_TAG + count, 62);

	post_receives(3, requests);
	MPI_Bsend(out, length, MPI_INT, peer, 0, WORLD);
	MPI_Rsend(out, length, MPI_INT, peer, 0, WORLD);
	MPI_Ssend(out, length, MPI_INT, peer, 0, WORLD);
	MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
	expect("blocking send modes", "BSEND=1 " MOVED " IRECV=3 RSEND=1 SSEND=1 WAITALL=1",
	       BYTES(3));

	MPI_Sendrecv(out, length, MPI_INT, peer, 0, in, ROOM, MPI_INT, peer, 0, WORLD,
		     MPI_STATUS_IGNORE);
	MPI_Sendrecv_replace(in, 3, MPI_INT, peer, 0, peer, 0, WORLD, MPI_STATUS_IGNORE);
	expect("send and receive in one", MOVED " SENDRECV=1 SENDRECV_REPLACE=1", 8 + 12, 4 + 12);
}

static void nonblocking(void)
{
	MPI_Request requests[8];
	MPI_Status statuses[8];

	post_receives(4, requests);
	MPI_Isend(out, length, MPI_INT, peer, 0, WORLD, &requests[4]);
	MPI_Ibsend(out, length, MPI_INT, peer, 0, WORLD, &requests[5]);
	MPI_Irsend(out, length, MPI_INT, peer, 0, WORLD, &requests[6]);
	MPI_Issend(out, length, MPI_INT, peer, 0, WORLD, &requests[7]);
	memset(statuses, 0xff, sizeof(statuses));
	MPI_Waitall(8, requests, statuses);
	expect("nonblocking send modes, over dirty statuses",
	       MOVED " IBSEND=1 IRECV=4 IRSEND=1 ISEND=1 ISSEND=1 WAITALL=1", BYTES(4));
}

/* Each of these completes some of the requests, and returns how many. */
static int by_wait(int count, MPI_Request *requests)
{
	while (requests[count - 1] == MPI_REQUEST_NULL)
		count--;
	return !MPI_Wait(&requests[count - 1], MPI_STATUS_IGNORE);
}

static int by_test(int count, MPI_Request *requests)
{
	int done;

	while (requests[count - 1] == MPI_REQUEST_NULL)
		count--;
	MPI_Test(&requests[count - 1], &done, MPI_STATUS_IGNORE);
	return done;
}

static int by_waitany(int count, MPI_Request *requests)
{
	int index;

	return !MPI_Waitany(count, requests, &index, MPI_STATUS_IGNORE);
}

static int by_testany(int count, MPI_Request *requests)
{
	int index, done;

	MPI_Testany(count, requests, &index, &done, MPI_STATUS_IGNORE);
	return done;
}

static int by_waitall(int count, MPI_Request *requests)
{
	return MPI_Waitall(count, requests, MPI_STATUSES_IGNORE) ? 0 : count;
}

static int by_testall(int count, MPI_Request *requests)
{
	int done;

	MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE);
	return done ? count : 0;
}

static int by_waitsome(int count, MPI_Request *requests)
{
	int done, indices[count];

	MPI_Waitsome(count, requests, &done, indices, MPI_STATUSES_IGNORE);
	return done;
}

static int by_testsome(int count, MPI_Request *requests)
{
	int done, indices[count];

	MPI_Testsome(count, requests, &done, indices, MPI_STATUSES_IGNORE);
	return done;
}

static const struct {
	const char *name;
	int (*complete)(int count, MPI_Request *requests);
	int messages;
} completions[] = {
	{ "WAIT", by_wait, 3 },		 { "TEST", by_test, 3 },
	{ "WAITANY", by_waitany, 20 },	 { "TESTANY", by_testany, 3 },
	{ "WAITALL", by_waitall, MANY }, { "TESTALL", by_testall, 20 },
	{ "WAITSOME", by_waitsome, 3 },	 { "TESTSOME", by_testsome, 20 },
};

static void completing(void)
{
	static MPI_Request requests[2 * MANY];

	for (size_t i = 0; i < sizeof(completions) / sizeof(*completions); i++) {
		const int messages = completions[i].messages;
		int calls = 0;

		post_exchanges(messages, requests);
		for (int done = 0; done < 2 * messages; calls++)
			done += completions[i].complete(2 * messages, requests);
		expect(completions[i].name, MOVED " IRECV=%d ISEND=%d %s=%d", BYTES(messages),
		       messages, messages, completions[i].name, calls);
	}
}

static void persistent(void)
{
	MPI_Request requests[8];

	for (int i = 0; i < 4; i++)
		MPI_Recv_init(in[i], ROOM, MPI_INT, peer, 0, WORLD, &requests[i]);
	MPI_Send_init(out, length, MPI_INT, peer, 0, WORLD, &requests[4]);
	MPI_Bsend_init(out, length, MPI_INT, peer, 0, WORLD, &requests[5]);
	MPI_Rsend_init(out, length, MPI_INT, peer, 0, WORLD, &requests[6]);
	MPI_Ssend_init(out, length, MPI_INT, peer, 0, WORLD, &requests[7]);
	MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
	expect("persistent requests move nothing until started",
	       "BSEND_INIT=1 RECV_INIT=4 RSEND_INIT=1 SEND_INIT=1 SSEND_INIT=1 WAITALL=1");

	for (int round = 0; round < 3; round++) {
		MPI_Startall(4, requests);
		PMPI_Barrier(WORLD);
		for (int i = 4; i < 8; i++)
			MPI_Start(&requests[i]);
		MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
	}
	expect("each start of one counts", MOVED " START=12 STARTALL=3 WAITALL=3", BYTES(12));

	MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
	for (int i = 0; i < 8; i++)
		MPI_Request_free(&requests[i]);
	expect("a finished one does not count again", "REQUEST_FREE=8 WAITALL=1");
}

static void derived_types(void)
{
	static double wide[2][200];
	MPI_Request requests[2];
	MPI_Datatype strided;

	/* 48 bytes, spread over 176. */
	MPI_Type_vector(3, 2, 10, MPI_DOUBLE, &strided);
	MPI_Type_commit(&strided);
	MPI_Sendrecv(wide[0], length, strided, peer, 0, wide[1], 5, strided, peer, 0, WORLD,
		     MPI_STATUS_IGNORE);
	expect("a derived type counts its size, not its extent", MOVED " SENDRECV=1", 96, 48);

	MPI_Sendrecv(wide[0], 7, MPI_DOUBLE, peer, 0, wide[1], 5, strided, peer, 0, WORLD,
		     MPI_STATUS_IGNORE);
	expect("a part of a derived type", MOVED " SENDRECV=1", 56, 56);

	MPI_Irecv(wide[1], 5, strided, peer, 0, WORLD, &requests[0]);
	MPI_Isend(wide[0], length, strided, peer, 0, WORLD, &requests[1]);
	MPI_Type_free(&strided);
	MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
	expect("a type that is freed early", MOVED " IRECV=1 ISEND=1 WAITALL=1", 96, 48);
}

static void nobody(void)
{
	MPI_Request requests[4];
	MPI_Message message;

	MPI_Send(out, ROOM, MPI_INT, MPI_PROC_NULL, 0, WORLD);
	MPI_Recv(in, ROOM, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
	MPI_Isend(out, ROOM, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[0]);
	MPI_Irecv(in[0], ROOM, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[1]);
	MPI_Send_init(out, ROOM, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[2]);
	MPI_Start(&requests[2]);
	MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, MPI_STATUS_IGNORE);
	MPI_Imrecv(in[1], ROOM, MPI_INT, &message, &requests[3]);
	MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
	MPI_Request_free(&requests[2]);
	expect("MPI_PROC_NULL counts calls and no bytes",
	       "IMRECV=1 IRECV=1 ISEND=1 MPROBE=1 RECV=1 REQUEST_FREE=1 SEND=1 SEND_INIT=1 START=1 WAITALL=1");

	MPI_Sendrecv(out, 3, MPI_INT, rank ? MPI_PROC_NULL : 1, 0, in, ROOM, MPI_INT,
		     rank ? 0 : MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
	expect("a shift at the edge", "BYTES_SENT_USER=12 SENDRECV=1");
}

static void cancelling(void)
{
	MPI_Request request;
	MPI_Status status;
	int cancelled;

	MPI_Irecv(in, ROOM, MPI_INT, peer, 9, WORLD, &request);
	MPI_Cancel(&request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	expect("a cancelled receive", "CANCEL=1 IRECV=1 WAIT=1");

	MPI_Recv_init(in, ROOM, MPI_INT, peer, 9, WORLD, &request);
	for (int round = 0; round < 3; round++) {
		MPI_Start(&request);
		/* Open MPI 4.1 cannot cancel one that has been used. */
		if (!round)
			MPI_Cancel(&request);
		else
			MPI_Ssend(out, length, MPI_INT, peer, 9, WORLD);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
		PMPI_Barrier(WORLD);
	}
	MPI_Request_free(&request);
	expect("a persistent receive, cancelled and then used",
	       MOVED " CANCEL=1 RECV_INIT=1 REQUEST_FREE=1 SSEND=2 START=3 WAIT=3", BYTES(2));

	/* The message has been matched, so it is too late. */
	MPI_Isend(out, length, MPI_INT, peer, 0, WORLD, &request);
	MPI_Recv(in, ROOM, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
	PMPI_Barrier(WORLD);
	MPI_Cancel(&request);
	MPI_Wait(&request, &status);
	MPI_Test_cancelled(&status, &cancelled);
	expect("a send that could not be cancelled", MOVED " CANCEL=1 ISEND=1 RECV=1 WAIT=1", 8,
	       cancelled ? -1 : 4);
}

static void freeing(void)
{
	MPI_Request request;

	MPI_Irecv(in, ROOM, MPI_INT, peer, 7, WORLD, &request);
	MPI_Request_free(&request);
	PMPI_Barrier(WORLD);
	MPI_Isend(out, length, MPI_INT, peer, 7, WORLD, &request);
	MPI_Request_free(&request);
	expect("requests that are freed while active",
	       "BYTES_SENT_USER=4 IRECV=1 ISEND=1 RECV_OF_UNKNOWN_SIZE=1 REQUEST_FREE=2");
}

static void matched_probes(void)
{
	MPI_Request request;
	MPI_Message message;

	MPI_Send(out, length, MPI_INT, peer, 0, WORLD);
	MPI_Send(out, length, MPI_INT, peer, 0, WORLD);
	MPI_Probe(peer, 0, WORLD, MPI_STATUS_IGNORE);
	MPI_Mprobe(peer, 0, WORLD, &message, MPI_STATUS_IGNORE);
	MPI_Mrecv(in, ROOM, MPI_INT, &message, MPI_STATUS_IGNORE);
	MPI_Mprobe(peer, 0, WORLD, &message, MPI_STATUS_IGNORE);
	MPI_Imrecv(in, ROOM, MPI_INT, &message, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	expect("matched probes", MOVED " IMRECV=1 MPROBE=2 MRECV=1 PROBE=1 SEND=2 WAIT=1",
	       BYTES(2));
}

static void failing(void)
{
	int class;

	MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
	MPI_Error_class(MPI_Send(out, 1, MPI_DATATYPE_NULL, peer, 0, WORLD), &class);
	MPI_Waitall(1, NULL, MPI_STATUSES_IGNORE);
	MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
	expect("calls that fail move no bytes", "SEND=1 WAITALL=1");
	expect_number("the caller gets the error", class, MPI_ERR_TYPE);
}

static void collectives(void)
{
	const int counts[] = { 1, 1 }, offsets[] = { 0, 1 };
	MPI_Request request;
	int sum;

	MPI_Bcast(in, 1, MPI_INT, 0, WORLD);
	MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, 0, WORLD);
	MPI_Allreduce(&length, &sum, 1, MPI_INT, MPI_SUM, WORLD);
	MPI_Scatter(out, 1, MPI_INT, in, 1, MPI_INT, 0, WORLD);
	MPI_Gather(out, 1, MPI_INT, in, 1, MPI_INT, 0, WORLD);
	MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
	MPI_Allgather(out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
	MPI_Barrier(WORLD);
	MPI_Ialltoallv(out, counts, offsets, MPI_INT, in, counts, offsets, MPI_INT, WORLD,
		       &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	expect("collectives count calls and no user bytes",
	       "ALLGATHER=1 ALLREDUCE=1 ALLTOALL=1 BARRIER=1 BCAST=1 GATHER=1 IALLTOALLV=1 REDUCE=1 SCATTER=1 WAIT=1");
	expect_number("a collective's result", sum, 3);
}

/* The library makes other MPI calls to serve these. */
static void windows_and_files(void)
{
	int *exposed, old = -1;
	MPI_File file;
	MPI_Win window;

	MPI_Win_allocate_shared(sizeof(int), 1, MPI_INFO_NULL, WORLD, &exposed, &window);
	*exposed = 10 * length;
	MPI_Win_fence(0, window);
	MPI_Get_accumulate(&length, 1, MPI_INT, &old, 1, MPI_INT, peer, 0, 1, MPI_INT, MPI_SUM,
			   window);
	MPI_Win_fence(0, window);
	expect_number("twelve arguments arrive", 100 * old + *exposed, 2012);
	MPI_Win_free(&window);
	expect("one-sided calls", "GET_ACCUMULATE=1 WIN_FENCE=2 WIN_FREE=1");

	MPI_File_open(WORLD, "file", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
	MPI_File_write_at_all(file, 4 * rank, out, 1, MPI_INT, MPI_STATUS_IGNORE);
	MPI_File_close(&file);
	expect("file calls", "FILE_CLOSE=1 FILE_OPEN=1 FILE_WRITE_AT_ALL=1");
}

static void timing(void)
{
	const long before = counter_value("OMPI_TIME_IN_MPI");
	const double start = PMPI_Wtime();
	double whole, inside;

	/* Rank 1 sleeps only once rank 0 is in the call. */
	if (rank) {
		MPI_Recv(in, 0, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
		usleep(50000);
		MPI_Send(out, 0, MPI_INT, 0, 0, WORLD);
	} else {
		usleep(50000);
		MPI_Sendrecv(out, 0, MPI_INT, 1, 0, in, 0, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
	}
	whole = PMPI_Wtime() - start;
	inside = (counter_value("OMPI_TIME_IN_MPI") - before) / 1e9;
	expect("empty messages", "SENDRECV=1");
	expect_number("time in MPI includes a wait", inside > 0.045, true);
	expect_number("and leaves out the program's own", inside < whole - 0.045, true);
}

#if MPI_VERSION >= 4
static void version_4(void)
{
	MPI_Request requests[2];

	MPI_Send_c(out, length, MPI_INT, peer, 0, WORLD);
	MPI_Recv_c(in, ROOM, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
	MPI_Bcast_c(in, 1, MPI_INT, 0, WORLD);
	expect("large counts share their call's counter", "BCAST=1 " MOVED " RECV=1 SEND=1",
	       BYTES(1));

	MPI_Precv_init(in, 3, 2, MPI_INT, peer, 0, WORLD, MPI_INFO_NULL, &requests[0]);
	MPI_Psend_init(out, 3, 2, MPI_INT, peer, 0, WORLD, MPI_INFO_NULL, &requests[1]);
	MPI_Startall(2, requests);
	MPI_Pready_range(0, 2, requests[1]);
	MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
	MPI_Request_free(&requests[0]);
	MPI_Request_free(&requests[1]);
	expect("partitioned requests",
	       MOVED " PRECV_INIT=1 PSEND_INIT=1 REQUEST_FREE=2 STARTALL=1 WAITALL=1", 24, 24);

	MPI_Isendrecv(out, length, MPI_INT, peer, 0, in, ROOM, MPI_INT, peer, 0, WORLD, requests);
	MPI_Wait(requests, MPI_STATUS_IGNORE);
	expect("MPI_Isendrecv", "BYTES_SENT_USER=4 ISENDRECV=1 RECV_OF_UNKNOWN_SIZE=1 WAIT=1");
}
#endif

/* Each thread's messages have their own size, so a request that is mistaken for another shows. */
static void *exchange_in_thread(void *argument)
{
	const int tag = 100 + (long)argument, count = (1 + (long)argument) * length;
	MPI_Request requests[2 * 50];
	int received[50][ROOM];

	for (int round = 0; round < ROUNDS; round++) {
		for (int i = 0; i < 50; i++) {
			MPI_Irecv(received[i], ROOM, MPI_INT, peer, tag, WORLD, &requests[2 * i]);
			MPI_Isend(out, count, MPI_INT, peer, tag, WORLD, &requests[2 * i + 1]);
		}
		MPI_Waitall(2 * 50, requests, MPI_STATUSES_IGNORE);
	}
	/* With no peer to wait for, the threads meet in the wrapper's table all the time. */
	for (int i = 0; i < 5 * MANY; i++) {
		MPI_Irecv(received, ROOM, MPI_INT, rank, tag, WORLD, &requests[0]);
		MPI_Isend(out, count, MPI_INT, rank, tag, WORLD, &requests[1]);
		MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
	}
	return NULL;
}

static void threads(void)
{
	const int remote = 50 * ROUNDS, local = 5 * MANY, ints = THREADS * (THREADS + 1) / 2;
	pthread_t ids[THREADS];

	for (long i = 0; i < THREADS; i++)
		pthread_create(&ids[i], NULL, exchange_in_thread, (void *)i);
	for (int i = 0; i < THREADS; i++)
		pthread_join(ids[i], NULL);
	expect("threads at once", MOVED " IRECV=%d ISEND=%d WAITALL=%d",
	       ints * (8 * remote + 4 * local), ints * 4 * (remote + local),
	       THREADS * (remote + local), THREADS * (remote + local), THREADS * (ROUNDS + local));
}

int main(int argc, char **argv)
{
	const int level = strcmp(argv[1], "multiple") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE;
	static char buffered[4096];
	int provided;

	MPI_Init_thread(&argc, &argv, level, &provided);
	MPI_Comm_rank(WORLD, &rank);
	peer = !rank;
	length = rank + 1;
	MPI_Buffer_attach(buffered, sizeof(buffered));
	MPI_Query_thread(&provided);
	expect_number("the thread level is the program's", provided, level);
	expect("the wrapper's own messages are not counted", "%s", "");

	blocking();
	nonblocking();
	completing();
	persistent();
	derived_types();
	nobody();
	cancelling();
	freeing();
	matched_probes();
	failing();
	collectives();
	windows_and_files();
	timing();
#if MPI_VERSION >= 4
	version_4();
#endif
	if (level == MPI_THREAD_MULTIPLE)
		threads();
	return MPI_Finalize();
}
