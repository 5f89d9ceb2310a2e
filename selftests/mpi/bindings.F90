! SPDX-License-Identifier: BSD-3-Clause
! The same traffic through each of Fortran's three bindings. The file includes its own second half.

#ifndef BODY

#define BODY
subroutine by_header(first)
    implicit none
    include 'mpif.h'
    integer :: requests(2), strided, status(MPI_STATUS_SIZE)
#include "bindings.F90"
end subroutine

subroutine by_module(first)
    use mpi
    implicit none
    integer :: requests(2), strided, status(MPI_STATUS_SIZE)
#include "bindings.F90"
end subroutine

subroutine by_f08(first)
    use mpi_f08
    implicit none
    type(MPI_Request) :: requests(2)
    type(MPI_Datatype) :: strided
    type(MPI_Status) :: status
#include "bindings.F90"
end subroutine

program bindings
    use mpi_f08, only: MPI_Finalize
    implicit none

    call by_f08(.true.)
    call by_module(.false.)
    call by_header(.false.)
    call MPI_Finalize()
end program

#else

    logical, intent(in) :: first
    integer :: rank, peer, length, count, err
    integer, asynchronous :: out(64), in(64)

    if (first) call MPI_Init(err)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, err)
    peer = 1 - rank
    length = rank + 1
    out = length

    ! Rank 0 sends 4 bytes and receives 8, in each of 4 ways.
    call MPI_Send(out, length, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, err)
    call MPI_Recv(in, 64, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, err)

    call MPI_Irecv(in, 64, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, requests(1), err)
    call MPI_Isend(out, length, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, requests(2), err)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, err)

    call MPI_Recv_init(in, 64, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, requests(1), err)
    call MPI_Ssend_init(out, length, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, requests(2), err)
    call MPI_Startall(2, requests, err)
    call MPI_Wait(requests(1), status, err)
    call MPI_Wait(requests(2), MPI_STATUS_IGNORE, err)
    call MPI_Request_free(requests(1), err)
    call MPI_Request_free(requests(2), err)
    call MPI_Get_count(status, MPI_INTEGER, count, err)
    if (count /= peer + 1) error stop 'the status is wrong'

    call MPI_Type_vector(length, 1, 5, MPI_INTEGER, strided, err)
    call MPI_Type_commit(strided, err)
    call MPI_Sendrecv(out, 1, strided, peer, 0, in, 64, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, &
                      status, err)

    ! These move nothing.
    call MPI_Send(out, 64, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_WORLD, err)
    call MPI_Irecv(in, 64, MPI_INTEGER, peer, 9, MPI_COMM_WORLD, requests(1), err)
    call MPI_Cancel(requests(1), err)
    call MPI_Wait(requests(1), MPI_STATUS_IGNORE, err)

    call MPI_Bcast(in, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, err)
    call MPI_Reduce(out, in, 1, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD, err)
    call MPI_Scatter(out, 1, MPI_INTEGER, in, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, err)
    call MPI_Gather(out, 1, MPI_INTEGER, in, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, err)
    call MPI_Alltoall(out, 1, MPI_INTEGER, in, 1, MPI_INTEGER, MPI_COMM_WORLD, err)
    call MPI_Allgather(out, 1, MPI_INTEGER, in, 1, MPI_INTEGER, MPI_COMM_WORLD, err)
    call MPI_Allreduce(MPI_IN_PLACE, out, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, err)
    if (out(1) /= 3) error stop 'MPI_IN_PLACE was not understood'

#endif
