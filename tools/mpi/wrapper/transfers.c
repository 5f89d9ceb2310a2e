// SPDX-License-Identifier: BSD-3-Clause
/* The calls that send and receive. */
#include "requests.h"

/* Only after a call that succeeded, which shows that @type is valid. */
static inline uint64_t bytes_for(int peer, MPI_Count count, MPI_Datatype type)
{
	MPI_Count size;

	if (peer == MPI_PROC_NULL || !count || PMPI_Type_size_x(type, &size))
		return 0;
	return count * size;
}

static inline int sent(int err, int dest, MPI_Count count, MPI_Datatype type)
{
	if (likely(!err))
		uncadapt_counter_add(counters[BYTES_SENT_USER], bytes_for(dest, count, type));
	return err;
}

static inline int posted_send(int err, const MPI_Request *request, uint32_t flags, int dest,
			      MPI_Count count, MPI_Datatype type)
{
	if (likely(!err))
		requests_add(*request, flags, bytes_for(dest, count, type));
	return err;
}

static inline int posted_receive(int err, const MPI_Request *request, uint32_t flags)
{
	if (likely(!err && (flags & TRANSFER_RECEIVES)))
		requests_add(*request, flags, 0);
	return err;
}

static inline uint32_t receiving(int source)
{
	return source == MPI_PROC_NULL ? 0 : TRANSFER_RECEIVES;
}

/* The parameters that describe a message, and the same as arguments. */
#define OUT(Size) const void *out, Size count, MPI_Datatype type, int dest, int tag
#define IN(Size)  void *in, Size in_count, MPI_Datatype in_type, int source, int in_tag
#define BOTH(Size) \
	void *both, Size count, MPI_Datatype type, int dest, int tag, int source, int in_tag
#define OUT_ARGUMENTS  out, count, type, dest, tag
#define IN_ARGUMENTS   in, in_count, in_type, source, in_tag
#define BOTH_ARGUMENTS both, count, type, dest, tag, source, in_tag

/* A call that does not wait for a message. @result is an expression, in terms of err. */
#define POSTING(Name, arguments, result, ...)          \
	int MPI_##Name(__VA_ARGS__)                    \
	{                                              \
		uint64_t start = call_start();         \
		int err = PMPI_##Name arguments;       \
		posting_call_stop(CALL_##Name, start); \
		return result;                         \
	}

/* One that does. We need its status even if the caller does not. */
#define RECEIVING(Name, arguments, result, ...)                                                    \
	int MPI_##Name(__VA_ARGS__)                                                                \
	{                                                                                          \
		MPI_Status own;                                                                    \
		uint64_t start = waiting_call_start(CALL_##Name);                                  \
		int err;                                                                           \
		status = status == MPI_STATUS_IGNORE ? &own : status;                              \
		err = PMPI_##Name arguments;                                                       \
		call_stop(start);                                                                  \
		if (likely(!err))                                                                  \
			uncadapt_counter_add(counters[BYTES_RECEIVED_USER], status_bytes(status)); \
		return result;                                                                     \
	}

#define SEND(Name, Size) \
	POSTING(Name, (OUT_ARGUMENTS, comm), sent(err, dest, count, type), OUT(Size), MPI_Comm comm)

#define POST_SEND(Name, Size, flags)                                                           \
	POSTING(Name, (OUT_ARGUMENTS, comm, request),                                          \
		posted_send(err, request, flags, dest, count, type), OUT(Size), MPI_Comm comm, \
		MPI_Request *request)

#define POST_RECV(Name, Size, flags)                                                      \
	POSTING(Name, (IN_ARGUMENTS, comm, request), posted_receive(err, request, flags), \
		IN(Size), MPI_Comm comm, MPI_Request *request)

/* clang-format off */
#define TRANSFERS(form, Size)								\
	SEND(Send##form, Size)								\
	SEND(Bsend##form, Size)								\
	SEND(Rsend##form, Size)								\
	SEND(Ssend##form, Size)								\
	POST_SEND(Isend##form, Size, TRANSFER_ACTIVE)					\
	POST_SEND(Ibsend##form, Size, TRANSFER_ACTIVE)					\
	POST_SEND(Irsend##form, Size, TRANSFER_ACTIVE)					\
	POST_SEND(Issend##form, Size, TRANSFER_ACTIVE)					\
	POST_SEND(Send_init##form, Size, TRANSFER_IDLE)					\
	POST_SEND(Bsend_init##form, Size, TRANSFER_IDLE)				\
	POST_SEND(Rsend_init##form, Size, TRANSFER_IDLE)				\
	POST_SEND(Ssend_init##form, Size, TRANSFER_IDLE)				\
	POST_RECV(Irecv##form, Size, TRANSFER_ACTIVE | receiving(source))		\
	POST_RECV(Recv_init##form, Size, TRANSFER_IDLE | receiving(source))		\
	POSTING(Imrecv##form, (in, count, type, message, request),			\
		posted_receive(err, request, TRANSFER_ACTIVE | TRANSFER_RECEIVES),	\
		void *in, Size count, MPI_Datatype type, MPI_Message message[],		\
		MPI_Request *request)							\
	RECEIVING(Recv##form, (IN_ARGUMENTS, comm, status), err,			\
		  IN(Size), MPI_Comm comm, MPI_Status *status)				\
	RECEIVING(Mrecv##form, (in, count, type, message, status), err,			\
		  void *in, Size count, MPI_Datatype type, MPI_Message message[],	\
		  MPI_Status *status)							\
	RECEIVING(Sendrecv##form, (OUT_ARGUMENTS, IN_ARGUMENTS, comm, status),		\
		  sent(err, dest, count, type),						\
		  OUT(Size), IN(Size), MPI_Comm comm, MPI_Status *status)		\
	RECEIVING(Sendrecv_replace##form, (BOTH_ARGUMENTS, comm, status),		\
		  sent(err, dest, count, type),						\
		  BOTH(Size), MPI_Comm comm, MPI_Status *status)

TRANSFERS(, int)

#if MPI_VERSION >= 4

/* MPICH does not fill in the status of such a request. */
static inline uint32_t exchanging(int source)
{
	return TRANSFER_ACTIVE | (receiving(source) ? TRANSFER_RECEIVES_UNKNOWN : 0);
}

#define EXCHANGES(form, Size)								\
	POSTING(Isendrecv##form, (OUT_ARGUMENTS, IN_ARGUMENTS, comm, request),		\
		posted_send(err, request, exchanging(source), dest, count, type),	\
		OUT(Size), IN(Size), MPI_Comm comm, MPI_Request *request)		\
	POSTING(Isendrecv_replace##form, (BOTH_ARGUMENTS, comm, request),		\
		posted_send(err, request, exchanging(source), dest, count, type),	\
		BOTH(Size), MPI_Comm comm, MPI_Request *request)

TRANSFERS(_c, MPI_Count)
EXCHANGES(, int)
EXCHANGES(_c, MPI_Count)

POSTING(Psend_init, (out, parts, count, type, dest, tag, comm, info, request),
	posted_send(err, request, TRANSFER_IDLE, dest, parts * count, type),
	const void *out, int parts, MPI_Count count, MPI_Datatype type, int dest, int tag,
	MPI_Comm comm, MPI_Info info, MPI_Request *request)

POSTING(Precv_init, (in, parts, count, type, source, tag, comm, info, request),
	posted_receive(err, request, TRANSFER_IDLE | receiving(source)),
	void *in, int parts, MPI_Count count, MPI_Datatype type, int source, int tag,
	MPI_Comm comm, MPI_Info info, MPI_Request *request)

#endif
/* clang-format on */
