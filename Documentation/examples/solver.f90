! SPDX-License-Identifier: BSD-3-Clause
! A program with a counter and two regions. Run it under 'uncadapt stat'.
program solver
  use, intrinsic :: iso_c_binding, only: c_int64_t
  use uncadapt
  implicit none
  integer, parameter :: points = 10000
  real(8) :: grid(points)
  integer :: sweeps, sweep

  grid = 0
  grid(1) = 1
  call uncadapt_counter_declare(sweeps, 'sweeps', UNCADAPT_SUM)

  call uncadapt_region_begin('solve')
  do sweep = 1, 20
    call uncadapt_region_begin('sweep')
    grid(2:points - 1) = (grid(:points - 2) + grid(3:))/2
    call uncadapt_region_end()
    call uncadapt_counter_add(sweeps, 1_c_int64_t)
  end do
  call uncadapt_region_end()
  print *, grid(2)
end program
