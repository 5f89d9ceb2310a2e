! SPDX-License-Identifier: BSD-3-Clause
! Prints the FLOP/s and memory bandwidth of multiplying two matrices of the order given.
program region
  use uncadapt
  implicit none
  type(uncadapt_session_t) :: monitor
  type(uncadapt_snapshot_t) :: before, after
  type(uncadapt_value_t) :: flops, bytes
  double precision, allocatable :: a(:, :), b(:, :), c(:, :)
  character(16) :: order = '1000'
  integer :: n

  if (command_argument_count() > 0) call get_command_argument(1, order)
  read (order, *) n
  allocate (a(n, n), b(n, n), c(n, n), source=1d0)

  ! With no error argument, a call that fails prints why and stops the program.
  call uncadapt_open_monitor(monitor, 'flops.dp,mem.total')
  call uncadapt_snapshot_new(monitor, before)
  call uncadapt_snapshot_new(monitor, after)

  call uncadapt_snapshot_now(before)
  c(:, :) = matmul(a, b)
  call uncadapt_snapshot_now(after)

  call uncadapt_event_between(before, after, 0, flops)
  call uncadapt_event_between(before, after, 1, bytes)
  print '(f0.3, " GFLOP/s, ", f0.3, " GB/s, c11 = ", i0)', &
    flops%value / 1d9, bytes%value / 1d9, nint(c(1, 1))
  call uncadapt_snapshot_free(before)
  call uncadapt_snapshot_free(after)
  call uncadapt_close(monitor)
end program
