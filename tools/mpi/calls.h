/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The wrapped calls. A TRACKED one has a wrapper of its own, which looks at the arguments. A PLAIN
 * one is only counted and timed, and its row says how many arguments it has.
 *
 * Each use defines C_CALL(Name), and may define C_PLAIN(Name, count) and FORTRAN(name).
 */
#ifndef C_PLAIN
#define C_PLAIN(Name, ...) C_CALL(Name)
#endif
#ifndef FORTRAN
#define FORTRAN(...)
#endif

#define TRACKED(Name, name)	 C_CALL(Name) FORTRAN(name)
#define PLAIN(Name, name, count) C_PLAIN(Name, count) FORTRAN(name)

/* MPI 4's large-count form follows its call, and shares that call's counter. */
#if MPI_VERSION >= 4
#define TRACKED_LARGE(Name, name)      TRACKED(Name, name) C_CALL(Name##_c)
#define PLAIN_LARGE(Name, name, count) PLAIN(Name, name, count) C_PLAIN(Name##_c, count)
#else
#define TRACKED_LARGE TRACKED
#define PLAIN_LARGE   PLAIN
#endif

/* clang-format off */
TRACKED(Init, init)
TRACKED(Init_thread, init_thread)
TRACKED(Finalize, finalize)

TRACKED_LARGE(Send, send)
TRACKED_LARGE(Bsend, bsend)
TRACKED_LARGE(Rsend, rsend)
TRACKED_LARGE(Ssend, ssend)
TRACKED_LARGE(Recv, recv)
TRACKED_LARGE(Mrecv, mrecv)
TRACKED_LARGE(Isend, isend)
TRACKED_LARGE(Ibsend, ibsend)
TRACKED_LARGE(Irsend, irsend)
TRACKED_LARGE(Issend, issend)
TRACKED_LARGE(Irecv, irecv)
TRACKED_LARGE(Imrecv, imrecv)
TRACKED_LARGE(Sendrecv, sendrecv)
TRACKED_LARGE(Sendrecv_replace, sendrecv_replace)
TRACKED_LARGE(Send_init, send_init)
TRACKED_LARGE(Bsend_init, bsend_init)
TRACKED_LARGE(Rsend_init, rsend_init)
TRACKED_LARGE(Ssend_init, ssend_init)
TRACKED_LARGE(Recv_init, recv_init)
PLAIN(Probe, probe, 4)
PLAIN(Iprobe, iprobe, 5)
PLAIN(Mprobe, mprobe, 5)
PLAIN(Improbe, improbe, 6)

TRACKED(Start, start)
TRACKED(Startall, startall)
TRACKED(Wait, wait)
TRACKED(Waitall, waitall)
TRACKED(Waitany, waitany)
TRACKED(Waitsome, waitsome)
TRACKED(Test, test)
TRACKED(Testall, testall)
TRACKED(Testany, testany)
TRACKED(Testsome, testsome)
TRACKED(Request_free, request_free)
PLAIN(Cancel, cancel, 1)

PLAIN(Barrier, barrier, 1)
PLAIN_LARGE(Bcast, bcast, 5)
PLAIN_LARGE(Reduce, reduce, 7)
PLAIN_LARGE(Allreduce, allreduce, 6)
PLAIN_LARGE(Scatter, scatter, 8)
PLAIN_LARGE(Scatterv, scatterv, 9)
PLAIN_LARGE(Gather, gather, 8)
PLAIN_LARGE(Gatherv, gatherv, 9)
PLAIN_LARGE(Alltoall, alltoall, 7)
PLAIN_LARGE(Alltoallv, alltoallv, 9)
PLAIN_LARGE(Alltoallw, alltoallw, 9)
PLAIN_LARGE(Allgather, allgather, 7)
PLAIN_LARGE(Allgatherv, allgatherv, 8)
PLAIN_LARGE(Reduce_scatter, reduce_scatter, 6)
PLAIN_LARGE(Reduce_scatter_block, reduce_scatter_block, 6)
PLAIN_LARGE(Scan, scan, 6)
PLAIN_LARGE(Exscan, exscan, 6)
PLAIN_LARGE(Neighbor_alltoall, neighbor_alltoall, 7)
PLAIN_LARGE(Neighbor_alltoallv, neighbor_alltoallv, 9)
PLAIN_LARGE(Neighbor_alltoallw, neighbor_alltoallw, 9)
PLAIN_LARGE(Neighbor_allgather, neighbor_allgather, 7)
PLAIN_LARGE(Neighbor_allgatherv, neighbor_allgatherv, 8)

PLAIN(Ibarrier, ibarrier, 2)
PLAIN_LARGE(Ibcast, ibcast, 6)
PLAIN_LARGE(Ireduce, ireduce, 8)
PLAIN_LARGE(Iallreduce, iallreduce, 7)
PLAIN_LARGE(Iscatter, iscatter, 9)
PLAIN_LARGE(Iscatterv, iscatterv, 10)
PLAIN_LARGE(Igather, igather, 9)
PLAIN_LARGE(Igatherv, igatherv, 10)
PLAIN_LARGE(Ialltoall, ialltoall, 8)
PLAIN_LARGE(Ialltoallv, ialltoallv, 10)
PLAIN_LARGE(Ialltoallw, ialltoallw, 10)
PLAIN_LARGE(Iallgather, iallgather, 8)
PLAIN_LARGE(Iallgatherv, iallgatherv, 9)
PLAIN_LARGE(Ireduce_scatter, ireduce_scatter, 7)
PLAIN_LARGE(Ireduce_scatter_block, ireduce_scatter_block, 7)
PLAIN_LARGE(Iscan, iscan, 7)
PLAIN_LARGE(Iexscan, iexscan, 7)
PLAIN_LARGE(Ineighbor_alltoall, ineighbor_alltoall, 8)
PLAIN_LARGE(Ineighbor_alltoallv, ineighbor_alltoallv, 10)
PLAIN_LARGE(Ineighbor_alltoallw, ineighbor_alltoallw, 10)
PLAIN_LARGE(Ineighbor_allgather, ineighbor_allgather, 8)
PLAIN_LARGE(Ineighbor_allgatherv, ineighbor_allgatherv, 9)

PLAIN_LARGE(Put, put, 8)
PLAIN_LARGE(Rput, rput, 9)
PLAIN_LARGE(Get, get, 8)
PLAIN_LARGE(Rget, rget, 9)
PLAIN_LARGE(Accumulate, accumulate, 9)
PLAIN_LARGE(Get_accumulate, get_accumulate, 12)
PLAIN(Fetch_and_op, fetch_and_op, 7)
PLAIN(Compare_and_swap, compare_and_swap, 7)
PLAIN_LARGE(Win_create, win_create, 6)
PLAIN_LARGE(Win_allocate, win_allocate, 6)
PLAIN(Win_free, win_free, 1)
PLAIN(Win_fence, win_fence, 2)
PLAIN(Win_start, win_start, 3)
PLAIN(Win_complete, win_complete, 1)
PLAIN(Win_post, win_post, 3)
PLAIN(Win_wait, win_wait, 1)
PLAIN(Win_lock, win_lock, 4)
PLAIN(Win_unlock, win_unlock, 2)
PLAIN(Win_lock_all, win_lock_all, 2)
PLAIN(Win_unlock_all, win_unlock_all, 1)
PLAIN(Win_flush, win_flush, 2)
PLAIN(Win_flush_all, win_flush_all, 1)

PLAIN(Comm_dup, comm_dup, 2)
PLAIN(Comm_create, comm_create, 3)
PLAIN(Comm_split, comm_split, 4)
PLAIN(Comm_split_type, comm_split_type, 5)
PLAIN(Cart_create, cart_create, 6)

PLAIN(File_open, file_open, 5)
PLAIN(File_close, file_close, 1)
PLAIN(File_sync, file_sync, 1)
PLAIN_LARGE(File_read, file_read, 5)
PLAIN_LARGE(File_read_at, file_read_at, 6)
PLAIN_LARGE(File_read_all, file_read_all, 5)
PLAIN_LARGE(File_read_at_all, file_read_at_all, 6)
PLAIN_LARGE(File_write, file_write, 5)
PLAIN_LARGE(File_write_at, file_write_at, 6)
PLAIN_LARGE(File_write_all, file_write_all, 5)
PLAIN_LARGE(File_write_at_all, file_write_at_all, 6)

#if MPI_VERSION >= 4
TRACKED_LARGE(Isendrecv, isendrecv)
TRACKED_LARGE(Isendrecv_replace, isendrecv_replace)
TRACKED(Psend_init, psend_init)
TRACKED(Precv_init, precv_init)
#endif
/* clang-format on */

#undef TRACKED
#undef TRACKED_LARGE
#undef PLAIN
#undef PLAIN_LARGE
#undef C_CALL
#undef C_PLAIN
#undef FORTRAN
