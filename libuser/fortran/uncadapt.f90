! SPDX-License-Identifier: BSD-3-Clause
! libuncadapt for Fortran. Compile this file with your program, and link with -luncadapt.

! <uncadapt.h> as it is, for the module below. Unsigned integers appear as signed ones.
module uncadapt_c
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: c_error_t
    integer(c_int32_t) :: code = 0, errnum = 0
    character(kind=c_char) :: message(1016)
  end type

  type, bind(c) :: c_options_t
    integer(c_size_t) :: size
    integer(c_int64_t) :: buffer_ns = 0, latency_ns = 0
  end type

  type, bind(c) :: c_info_t
    type(c_ptr) :: host, chip
    integer(c_int64_t) :: period_ns, start_ns, end_ns, realtime_offset_ns
    integer(c_int64_t) :: delivered, lost, missed, throttled
    integer(c_int32_t) :: event_count, series_count, finished, truncated
    type(c_ptr) :: variable
    integer(c_int32_t) :: software_count
    integer(c_int64_t) :: skipped_ns
  end type

  type, bind(c) :: c_event_t
    type(c_ptr) :: name, unit
    integer(c_int32_t) :: kind, is_integer, first_series, series_count, is_estimate
    type(c_ptr) :: total_unit, region
  end type

  type, bind(c) :: c_series_t
    type(c_ptr) :: device
    integer(c_int32_t) :: event, is_node, number, node, is_duplicate
  end type

  type, bind(c) :: uncadapt_value_t
    integer(c_int64_t) :: time_ns, interval_ns, frame
    real(c_double) :: value
    integer(c_int64_t) :: integer
    integer(c_int32_t) :: series, flags
  end type

  type, bind(c) :: c_entry_t
    type(c_ptr) :: name, unit, device, description, problem
    integer(c_int64_t) :: address, integer
    real(c_double) :: value
    type(c_ptr) :: setting
  end type

  type, bind(c) :: c_counter_t
    type(c_ptr) :: name, unit
    integer(c_int32_t) :: handle, kind
  end type

  interface
    type(c_ptr) function c_version() bind(c, name='uncadapt_version')
      import
    end function
    integer(c_int) function c_parse_period(text, period_ns, error) &
        bind(c, name='uncadapt_parse_period')
      import
      character(kind=c_char), intent(in), optional :: text(*)
      integer(c_int64_t), intent(inout) :: period_ns
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_size_t) function c_name_length(list) bind(c, name='uncadapt_name_length')
      import
      character(kind=c_char), intent(in) :: list(*)
    end function
    type(c_ptr) function c_open(events, devices, period_ns, options, error) &
        bind(c, name='uncadapt_open')
      import
      character(kind=c_char), intent(in), optional :: events(*), devices(*)
      integer(c_int64_t), value :: period_ns
      type(c_options_t), intent(in) :: options
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_start(session, error) bind(c, name='uncadapt_start')
      import
      type(c_ptr), value :: session
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_stop(session, error) bind(c, name='uncadapt_stop')
      import
      type(c_ptr), value :: session
      type(c_error_t), intent(inout) :: error
    end function
    subroutine c_close(session) bind(c, name='uncadapt_close')
      import
      type(c_ptr), value :: session
    end subroutine
    type(c_ptr) function c_info(session) bind(c, name='uncadapt_info')
      import
      type(c_ptr), value :: session
    end function
    type(c_ptr) function c_notice(session, index) bind(c, name='uncadapt_notice')
      import
      type(c_ptr), value :: session
      integer(c_int32_t), value :: index
    end function
    type(c_ptr) function c_event(session, index) bind(c, name='uncadapt_event')
      import
      type(c_ptr), value :: session
      integer(c_int32_t), value :: index
    end function
    type(c_ptr) function c_series(session, index) bind(c, name='uncadapt_series')
      import
      type(c_ptr), value :: session
      integer(c_int32_t), value :: index
    end function
    integer(c_int) function c_drain(session, values, capacity, error) bind(c, name='uncadapt_drain')
      import
      type(c_ptr), value :: session
      type(uncadapt_value_t), intent(inout) :: values(*)
      integer(c_int), value :: capacity
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_wait(session, timeout_ms, error) bind(c, name='uncadapt_wait')
      import
      type(c_ptr), value :: session
      integer(c_int), value :: timeout_ms
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_fd(session) bind(c, name='uncadapt_fd')
      import
      type(c_ptr), value :: session
    end function
    integer(c_int) function c_drain_in_thread(session, sink, context, error) &
        bind(c, name='uncadapt_drain_in_thread')
      import
      type(c_ptr), value :: session
      type(c_funptr), value :: sink
      type(c_ptr), value :: context
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_series_total(session, series, value) &
        bind(c, name='uncadapt_series_total')
      import
      type(c_ptr), value :: session
      integer(c_int32_t), value :: series
      type(uncadapt_value_t), intent(inout) :: value
    end function
    integer(c_int) function c_event_total(session, event, value) &
        bind(c, name='uncadapt_event_total')
      import
      type(c_ptr), value :: session
      integer(c_int32_t), value :: event
      type(uncadapt_value_t), intent(inout) :: value
    end function
    integer(c_int) function c_event_lap(session, event, value) bind(c, name='uncadapt_event_lap')
      import
      type(c_ptr), value :: session
      integer(c_int32_t), value :: event
      type(uncadapt_value_t), intent(inout) :: value
    end function
    subroutine c_thin(session, stride) bind(c, name='uncadapt_thin')
      import
      type(c_ptr), value :: session
      integer(c_int64_t), value :: stride
    end subroutine
    integer(c_int) function c_select(session, events, devices, error) &
        bind(c, name='uncadapt_select')
      import
      type(c_ptr), value :: session
      character(kind=c_char), intent(in), optional :: events(*), devices(*)
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_resample(session, from_ns, to_ns, period_ns, error) &
        bind(c, name='uncadapt_resample')
      import
      type(c_ptr), value :: session
      integer(c_int64_t), value :: from_ns, to_ns, period_ns
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_follow(session, counters, error) bind(c, name='uncadapt_follow')
      import
      type(c_ptr), value :: session
      character(kind=c_char), intent(in), optional :: counters(*)
      type(c_error_t), intent(inout) :: error
    end function
    type(c_ptr) function c_open_software(period_ns, options, error) &
        bind(c, name='uncadapt_open_software')
      import
      integer(c_int64_t), value :: period_ns
      type(c_options_t), intent(in) :: options
      type(c_error_t), intent(inout) :: error
    end function
    type(c_ptr) function c_open_monitor(events, devices, error) &
        bind(c, name='uncadapt_open_monitor')
      import
      character(kind=c_char), intent(in), optional :: events(*), devices(*)
      type(c_error_t), intent(inout) :: error
    end function
    type(c_ptr) function c_snapshot_new(session, error) bind(c, name='uncadapt_snapshot_new')
      import
      type(c_ptr), value :: session
      type(c_error_t), intent(inout) :: error
    end function
    subroutine c_snapshot_free(snapshot) bind(c, name='uncadapt_snapshot_free')
      import
      type(c_ptr), value :: snapshot
    end subroutine
    integer(c_int) function c_snapshot_now(snapshot, error) bind(c, name='uncadapt_snapshot_now')
      import
      type(c_ptr), value :: snapshot
      type(c_error_t), intent(inout) :: error
    end function
    subroutine c_snapshot_latest(snapshot) bind(c, name='uncadapt_snapshot_latest')
      import
      type(c_ptr), value :: snapshot
    end subroutine
    integer(c_int) function c_series_between(before, after, series, value) &
        bind(c, name='uncadapt_series_between')
      import
      type(c_ptr), value :: before, after
      integer(c_int32_t), value :: series
      type(uncadapt_value_t), intent(inout) :: value
    end function
    integer(c_int) function c_event_between(before, after, event, value) &
        bind(c, name='uncadapt_event_between')
      import
      type(c_ptr), value :: before, after
      integer(c_int32_t), value :: event
      type(uncadapt_value_t), intent(inout) :: value
    end function
    integer(c_int) function c_integers_between(before, after, integers) &
        bind(c, name='uncadapt_integers_between')
      import
      type(c_ptr), value :: before, after
      integer(c_int64_t), intent(inout) :: integers(*)
    end function
    integer(c_int) function c_record(session, fd, error) bind(c, name='uncadapt_record')
      import
      type(c_ptr), value :: session
      integer(c_int), value :: fd
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_save(session, error) bind(c, name='uncadapt_save')
      import
      type(c_ptr), value :: session
      type(c_error_t), intent(inout) :: error
    end function
    type(c_ptr) function c_replay(fd, error) bind(c, name='uncadapt_replay')
      import
      integer(c_int), value :: fd
      type(c_error_t), intent(inout) :: error
    end function
    type(c_ptr) function c_list(pattern, error) bind(c, name='uncadapt_list')
      import
      character(kind=c_char), intent(in), optional :: pattern(*)
      type(c_error_t), intent(inout) :: error
    end function
    type(c_ptr) function c_read(names, devices, error) bind(c, name='uncadapt_read')
      import
      character(kind=c_char), intent(in), optional :: names(*), devices(*)
      type(c_error_t), intent(inout) :: error
    end function
    type(c_ptr) function c_table_entry(table, index) bind(c, name='uncadapt_table_entry')
      import
      type(c_ptr), value :: table
      integer(c_int32_t), value :: index
    end function
    subroutine c_table_free(table) bind(c, name='uncadapt_table_free')
      import
      type(c_ptr), value :: table
    end subroutine
    type(c_ptr) function c_policy_new(name, users, groups, cpus, error) &
        bind(c, name='uncadapt_policy_new')
      import
      character(kind=c_char), intent(in), optional :: name(*), users(*), groups(*), cpus(*)
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_policy_add(policy, path, error) bind(c, name='uncadapt_policy_add')
      import
      type(c_ptr), value :: policy
      character(kind=c_char), intent(in) :: path(*)
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_policy_check(policy, error) bind(c, name='uncadapt_policy_check')
      import
      type(c_ptr), value :: policy
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_policy_load(policy, error) bind(c, name='uncadapt_policy_load')
      import
      type(c_ptr), value :: policy
      type(c_error_t), intent(inout) :: error
    end function
    type(c_ptr) function c_policy_remark(policy, index) bind(c, name='uncadapt_policy_remark')
      import
      type(c_ptr), value :: policy
      integer(c_int32_t), value :: index
    end function
    subroutine c_policy_free(policy) bind(c, name='uncadapt_policy_free')
      import
      type(c_ptr), value :: policy
    end subroutine
    integer(c_int) function c_policy_drop(name, error) bind(c, name='uncadapt_policy_drop')
      import
      character(kind=c_char), intent(in) :: name(*)
      type(c_error_t), intent(inout) :: error
    end function
    type(c_ptr) function c_policy_show(error) bind(c, name='uncadapt_policy_show')
      import
      type(c_error_t), intent(inout) :: error
    end function
    type(c_ptr) function c_lease(settings, devices, error) bind(c, name='uncadapt_lease')
      import
      character(kind=c_char), intent(in), optional :: settings(*), devices(*)
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_lease_check(lease, error) bind(c, name='uncadapt_lease_check')
      import
      type(c_ptr), value :: lease
      type(c_error_t), intent(inout) :: error
    end function
    subroutine c_release(lease) bind(c, name='uncadapt_release')
      import
      type(c_ptr), value :: lease
    end subroutine
    integer(c_int) function c_write(settings, devices, error) bind(c, name='uncadapt_write')
      import
      character(kind=c_char), intent(in), optional :: settings(*), devices(*)
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int) function c_reset(error) bind(c, name='uncadapt_reset')
      import
      type(c_error_t), intent(inout) :: error
    end function
    integer(c_int32_t) function c_counter_declare(name, unit, kind, error) &
        bind(c, name='uncadapt_counter_declare')
      import
      character(kind=c_char), intent(in), optional :: name(*), unit(*)
      integer(c_int32_t), value :: kind
      type(c_error_t), intent(inout) :: error
    end function
    subroutine uncadapt_counter_add(counter, amount) bind(c)
      import
      integer(c_int32_t), value :: counter
      integer(c_int64_t), value :: amount
    end subroutine
    subroutine uncadapt_counter_set(gauge, value) bind(c)
      import
      integer(c_int32_t), value :: gauge
      integer(c_int64_t), value :: value
    end subroutine
    subroutine uncadapt_counter_raise(high_water, value) bind(c)
      import
      integer(c_int32_t), value :: high_water
      integer(c_int64_t), value :: value
    end subroutine
    integer(c_int64_t) function uncadapt_timer_start() bind(c)
      import
    end function
    subroutine uncadapt_timer_stop(timer, start) bind(c)
      import
      integer(c_int32_t), value :: timer
      integer(c_int64_t), value :: start
    end subroutine
    subroutine uncadapt_counter_unavailable(counter) bind(c)
      import
      integer(c_int32_t), value :: counter
    end subroutine
    integer(c_int) function c_counter_read(counter, value) bind(c, name='uncadapt_counter_read')
      import
      integer(c_int32_t), value :: counter
      integer(c_int64_t), intent(inout) :: value
    end function
    type(c_ptr) function c_counter(index) bind(c, name='uncadapt_counter')
      import
      integer(c_int32_t), value :: index
    end function
    integer(c_int) function c_counter_watch(watcher, context, error) &
        bind(c, name='uncadapt_counter_watch')
      import
      type(c_funptr), value :: watcher
      type(c_ptr), value :: context
      type(c_error_t), intent(inout) :: error
    end function
    subroutine c_counter_unwatch(watcher, context) bind(c, name='uncadapt_counter_unwatch')
      import
      type(c_funptr), value :: watcher
      type(c_ptr), value :: context
    end subroutine
    subroutine c_region_begin(name) bind(c, name='uncadapt_region_begin')
      import
      character(kind=c_char), intent(in) :: name(*)
    end subroutine
    subroutine uncadapt_region_end() bind(c)
    end subroutine
    subroutine c_free(memory) bind(c, name='free')
      import
      type(c_ptr), value :: memory
    end subroutine
  end interface
end module

! The calls of <uncadapt.h> under the same names, with Fortran's strings and optional arguments.
! Indices count from 0, as in C. A call that fails fills in its error argument; without one, it
! prints why and stops the program, as Fortran's own statements do without stat=.
module uncadapt
  use, intrinsic :: iso_fortran_env, only: error_unit
  use uncadapt_c
  implicit none
  private

  public :: uncadapt_version, uncadapt_parse_period, uncadapt_name_length
  public :: uncadapt_open, uncadapt_start, uncadapt_stop, uncadapt_close
  public :: uncadapt_info, uncadapt_notice, uncadapt_event, uncadapt_series
  public :: uncadapt_value_t, uncadapt_drain, uncadapt_wait, uncadapt_fd
  public :: uncadapt_sink, uncadapt_drain_in_thread, uncadapt_series_total, uncadapt_event_total
  public :: uncadapt_event_lap, uncadapt_thin, uncadapt_select, uncadapt_resample
  public :: uncadapt_follow, uncadapt_open_software
  public :: uncadapt_open_monitor, uncadapt_snapshot_new, uncadapt_snapshot_free
  public :: uncadapt_snapshot_now, uncadapt_snapshot_latest
  public :: uncadapt_series_between, uncadapt_event_between, uncadapt_integers_between
  public :: uncadapt_record, uncadapt_save, uncadapt_replay, uncadapt_list, uncadapt_read
  public :: uncadapt_lease, uncadapt_lease_check, uncadapt_release, uncadapt_write, uncadapt_reset
  public :: uncadapt_policy_new, uncadapt_policy_add, uncadapt_policy_check, uncadapt_policy_load
  public :: uncadapt_policy_remark, uncadapt_policy_free, uncadapt_policy_drop, uncadapt_policy_show
  public :: uncadapt_counter_declare, uncadapt_counter_add, uncadapt_counter_set
  public :: uncadapt_counter_raise, uncadapt_timer_start, uncadapt_timer_stop
  public :: uncadapt_counter_unavailable, uncadapt_counter_read, uncadapt_counter
  public :: uncadapt_watcher, uncadapt_counter_watch, uncadapt_counter_unwatch
  public :: uncadapt_region_begin, uncadapt_region_end

  integer, parameter, public :: UNCADAPT_OK = 0, UNCADAPT_ERR_SYSTEM = 1, &
    UNCADAPT_ERR_INVALID = 2, UNCADAPT_ERR_NO_MODULE = 3, UNCADAPT_ERR_FILE_MODE = 4, &
    UNCADAPT_ERR_POLICY = 5, UNCADAPT_ERR_UNKNOWN_NAME = 6, UNCADAPT_ERR_NO_DEVICE = 7, &
    UNCADAPT_ERR_UNAVAILABLE = 8, UNCADAPT_ERR_BUSY = 9, UNCADAPT_ERR_LIMIT = 10, &
    UNCADAPT_ERR_DAMAGED = 11
  integer, parameter, public :: UNCADAPT_AMOUNT = 0, UNCADAPT_RATE = 1, UNCADAPT_RATIO = 2, &
    UNCADAPT_LEVEL = 3
  integer, parameter, public :: UNCADAPT_VALID = 1, UNCADAPT_PARTIAL = 2, UNCADAPT_SHORT = 4
  integer, parameter, public :: UNCADAPT_SUM = 0, UNCADAPT_GAUGE = 1, UNCADAPT_HIGH_WATER = 2, &
    UNCADAPT_TIMER = 3

  integer, parameter :: EINVAL = 22, EOPNOTSUPP = 95

  type, public :: uncadapt_session_t
    private
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: uncadapt_snapshot_t
    private
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: uncadapt_lease_t
    private
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: uncadapt_policy_t
    private
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: uncadapt_error_t
    integer :: code = UNCADAPT_OK, errnum = 0
    character(:), allocatable :: message
  end type

  type, public :: uncadapt_info_t
    character(:), allocatable :: host, chip, variable
    integer(c_int64_t) :: period_ns, start_ns, end_ns, realtime_offset_ns, skipped_ns
    integer(c_int64_t) :: delivered, lost, missed, throttled
    integer :: event_count, series_count, software_count
    logical :: finished, truncated
  end type

  type, public :: uncadapt_event_t
    character(:), allocatable :: name, unit
    character(:), allocatable :: total_unit ! '' if it does not add up
    character(:), allocatable :: region
    integer :: kind, first_series, series_count
    logical :: is_integer, is_estimate
  end type

  type, public :: uncadapt_series_t
    character(:), allocatable :: device
    integer :: event, number, node
    logical :: is_node, is_duplicate
  end type

  type, public :: uncadapt_entry_t
    character(:), allocatable :: name, unit, device, description
    character(:), allocatable :: problem, setting ! '' if there is none
    integer(c_int64_t) :: address, integer
    real(c_double) :: value
  end type

  type, public :: uncadapt_counter_t
    character(:), allocatable :: name, unit
    integer :: handle, kind
  end type

  abstract interface
    subroutine uncadapt_watcher(context, counter) bind(c)
      import
      type(c_ptr), value :: context, counter
    end subroutine
    subroutine uncadapt_sink(context, values, count) bind(c)
      import
      type(c_ptr), value :: context
      integer(c_int), value :: count
      type(uncadapt_value_t), intent(in) :: values(count)
    end subroutine
  end interface

contains

  ! An absent string stays unallocated, which makes it absent in the next call: C's NULL.
  subroutine to_c(text, chars)
    character(*), intent(in), optional :: text
    character(kind=c_char), allocatable, intent(out) :: chars(:)
    integer :: i

    if (present(text)) allocate (chars, source=[(text(i:i), i=1, len_trim(text)), c_null_char])
  end subroutine

  ! Not a function: gfortran keeps the length of a result in a variable that threads share.
  subroutine from_chars(chars, text)
    character(kind=c_char), intent(in) :: chars(*)
    character(:), allocatable, intent(out) :: text
    integer :: length

    length = 0
    do while (chars(length + 1) /= c_null_char)
      length = length + 1
    end do
    allocate (character(length) :: text)
    text(:) = transfer(chars(:length), text)
  end subroutine

  subroutine from_c(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer, contiguous :: chars(:)

    text = ''
    if (.not. c_associated(address)) return
    call c_f_pointer(address, chars, [huge(0)])
    call from_chars(chars, text)
  end subroutine

  subroutine fail(code, errnum, message, error)
    integer, intent(in) :: code, errnum
    character(*), intent(in) :: message
    type(uncadapt_error_t), intent(out), optional :: error

    if (.not. present(error)) then
      write (error_unit, '("uncadapt: ", a)') message
      flush (error_unit)
      error stop 1
    end if
    error%code = code
    error%errnum = errnum
    error%message = message
  end subroutine

  ! For mistakes that C reports with no message, or would crash on.
  logical function holds(condition, message, error)
    logical, intent(in) :: condition
    character(*), intent(in) :: message
    type(uncadapt_error_t), intent(out), optional :: error

    holds = condition
    if (present(error)) error%message = ''
    if (.not. holds) call fail(UNCADAPT_ERR_INVALID, EINVAL, message, error)
  end function

  logical function is_open(handle, error)
    type(c_ptr), intent(in) :: handle
    type(uncadapt_error_t), intent(out), optional :: error

    is_open = holds(c_associated(handle), 'the session, snapshot or policy is not open', error)
  end function

  subroutine conclude(success, cause, error)
    logical, intent(in) :: success
    type(c_error_t), intent(in) :: cause
    type(uncadapt_error_t), intent(out), optional :: error
    character(:), allocatable :: message

    if (present(error)) error%message = ''
    if (success) return
    call from_chars(cause%message, message)
    call fail(cause%code, cause%errnum, message, error)
  end subroutine

  function uncadapt_version() result(version)
    character(:), allocatable :: version

    call from_c(c_version(), version)
  end function

  subroutine uncadapt_parse_period(text, period_ns, error)
    character(*), intent(in) :: text
    integer(c_int64_t), intent(out) :: period_ns
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    integer :: status

    period_ns = 0
    status = c_parse_period(trim(text)//c_null_char, period_ns, cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  integer function uncadapt_name_length(list)
    character(*), intent(in) :: list

    uncadapt_name_length = int(c_name_length(trim(list)//c_null_char))
  end function

  type(c_options_t) function options_of(buffer_ns, latency_ns) result(options)
    integer(c_int64_t), intent(in), optional :: buffer_ns, latency_ns

    options%size = c_sizeof(options)
    if (present(buffer_ns)) options%buffer_ns = buffer_ns
    if (present(latency_ns)) options%latency_ns = latency_ns
  end function

  subroutine uncadapt_open(session, period_ns, events, devices, buffer_ns, latency_ns, error)
    type(uncadapt_session_t), intent(out) :: session
    integer(c_int64_t), intent(in) :: period_ns
    character(*), intent(in), optional :: events, devices
    integer(c_int64_t), intent(in), optional :: buffer_ns, latency_ns
    type(uncadapt_error_t), intent(out), optional :: error
    character(kind=c_char), allocatable :: c_events(:), c_devices(:)
    type(c_error_t) :: cause

    call to_c(events, c_events)
    call to_c(devices, c_devices)
    session%handle = c_open(c_events, c_devices, period_ns, options_of(buffer_ns, latency_ns), &
                            cause)
    call conclude(c_associated(session%handle), cause, error)
  end subroutine

  subroutine uncadapt_start(session, error)
    type(uncadapt_session_t), intent(in) :: session
    type(uncadapt_error_t), intent(out), optional :: error

    call act(c_start, session%handle, error)
  end subroutine

  subroutine uncadapt_stop(session, error)
    type(uncadapt_session_t), intent(in) :: session
    type(uncadapt_error_t), intent(out), optional :: error

    call act(c_stop, session%handle, error)
  end subroutine

  subroutine act(action, handle, error)
    procedure(c_start) :: action
    type(c_ptr), intent(in) :: handle
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    integer :: status

    if (.not. is_open(handle, error)) return
    status = action(handle, cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine uncadapt_close(session)
    type(uncadapt_session_t), intent(inout) :: session

    call c_close(session%handle)
    session%handle = c_null_ptr
  end subroutine

  subroutine uncadapt_info(session, info, error)
    type(uncadapt_session_t), intent(in) :: session
    type(uncadapt_info_t), intent(out) :: info
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_info_t), pointer :: raw

    if (.not. is_open(session%handle, error)) return
    call c_f_pointer(c_info(session%handle), raw)
    call from_c(raw%host, info%host)
    call from_c(raw%chip, info%chip)
    info%period_ns = raw%period_ns
    info%start_ns = raw%start_ns
    info%end_ns = raw%end_ns
    info%realtime_offset_ns = raw%realtime_offset_ns
    info%delivered = raw%delivered
    info%lost = raw%lost
    info%missed = raw%missed
    info%throttled = raw%throttled
    info%event_count = raw%event_count
    info%series_count = raw%series_count
    info%finished = raw%finished /= 0
    info%truncated = raw%truncated /= 0
    call from_c(raw%variable, info%variable)
    info%software_count = raw%software_count
    info%skipped_ns = raw%skipped_ns
  end subroutine

  ! The text is '' past the last one.
  subroutine uncadapt_notice(session, index, text, error)
    type(uncadapt_session_t), intent(in) :: session
    integer, intent(in) :: index
    character(:), allocatable, intent(out) :: text
    type(uncadapt_error_t), intent(out), optional :: error

    text = ''
    if (is_open(session%handle, error)) call from_c(c_notice(session%handle, index), text)
  end subroutine

  subroutine uncadapt_event(session, index, event, error)
    type(uncadapt_session_t), intent(in) :: session
    integer, intent(in) :: index
    type(uncadapt_event_t), intent(out) :: event
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_event_t), pointer :: raw
    type(c_ptr) :: address

    if (.not. is_open(session%handle, error)) return
    address = c_event(session%handle, index)
    if (.not. holds(c_associated(address), 'there is no event of this index', error)) return
    call c_f_pointer(address, raw)
    call from_c(raw%name, event%name)
    call from_c(raw%unit, event%unit)
    call from_c(raw%total_unit, event%total_unit)
    call from_c(raw%region, event%region)
    event%kind = raw%kind
    event%first_series = raw%first_series
    event%series_count = raw%series_count
    event%is_integer = raw%is_integer /= 0
    event%is_estimate = raw%is_estimate /= 0
  end subroutine

  subroutine uncadapt_series(session, index, series, error)
    type(uncadapt_session_t), intent(in) :: session
    integer, intent(in) :: index
    type(uncadapt_series_t), intent(out) :: series
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_series_t), pointer :: raw
    type(c_ptr) :: address

    if (.not. is_open(session%handle, error)) return
    address = c_series(session%handle, index)
    if (.not. holds(c_associated(address), 'there is no series of this index', error)) return
    call c_f_pointer(address, raw)
    call from_c(raw%device, series%device)
    series%event = raw%event
    series%number = raw%number
    series%node = raw%node
    series%is_node = raw%is_node /= 0
    series%is_duplicate = raw%is_duplicate /= 0
  end subroutine

  ! Fills in values(1:count).
  subroutine uncadapt_drain(session, values, count, error)
    type(uncadapt_session_t), intent(in) :: session
    type(uncadapt_value_t), intent(out) :: values(:)
    integer, intent(out) :: count
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    integer :: status

    count = 0
    if (.not. is_open(session%handle, error)) return
    status = c_drain(session%handle, values, size(values), cause)
    count = max(status, 0)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine uncadapt_wait(session, timeout_ms, ready, error)
    type(uncadapt_session_t), intent(in) :: session
    integer, intent(in) :: timeout_ms
    logical, intent(out), optional :: ready
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    integer :: status

    if (present(ready)) ready = .false.
    if (.not. is_open(session%handle, error)) return
    status = c_wait(session%handle, timeout_ms, cause)
    if (present(ready)) ready = status > 0
    call conclude(status >= 0, cause, error)
  end subroutine

  integer function uncadapt_fd(session)
    type(uncadapt_session_t), intent(in) :: session

    uncadapt_fd = -1
    if (c_associated(session%handle)) uncadapt_fd = c_fd(session%handle)
  end function

  subroutine uncadapt_drain_in_thread(session, sink, context, error)
    type(uncadapt_session_t), intent(in) :: session
    procedure(uncadapt_sink) :: sink
    type(c_ptr), intent(in) :: context
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    integer :: status

    if (.not. is_open(session%handle, error)) return
    status = c_drain_in_thread(session%handle, c_funloc(sink), context, cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine total(get, session, index, value, error)
    procedure(c_event_total) :: get
    type(uncadapt_session_t), intent(in) :: session
    integer, intent(in) :: index
    type(uncadapt_value_t), intent(out) :: value
    type(uncadapt_error_t), intent(out), optional :: error

    if (.not. is_open(session%handle, error)) return
    if (get(session%handle, index, value) /= 0) &
      call fail(UNCADAPT_ERR_INVALID, EINVAL, 'the index is out of range', error)
  end subroutine

  subroutine uncadapt_series_total(session, series, value, error)
    type(uncadapt_session_t), intent(in) :: session
    integer, intent(in) :: series
    type(uncadapt_value_t), intent(out) :: value
    type(uncadapt_error_t), intent(out), optional :: error

    call total(c_series_total, session, series, value, error)
  end subroutine

  subroutine uncadapt_event_total(session, event, value, error)
    type(uncadapt_session_t), intent(in) :: session
    integer, intent(in) :: event
    type(uncadapt_value_t), intent(out) :: value
    type(uncadapt_error_t), intent(out), optional :: error

    call total(c_event_total, session, event, value, error)
  end subroutine

  subroutine uncadapt_event_lap(session, event, value, error)
    type(uncadapt_session_t), intent(in) :: session
    integer, intent(in) :: event
    type(uncadapt_value_t), intent(out) :: value
    type(uncadapt_error_t), intent(out), optional :: error

    call total(c_event_lap, session, event, value, error)
  end subroutine

  subroutine uncadapt_thin(session, stride, error)
    type(uncadapt_session_t), intent(in) :: session
    integer, intent(in) :: stride
    type(uncadapt_error_t), intent(out), optional :: error

    if (is_open(session%handle, error)) call c_thin(session%handle, int(max(stride, 1), c_int64_t))
  end subroutine

  subroutine uncadapt_select(session, events, devices, error)
    type(uncadapt_session_t), intent(in) :: session
    character(*), intent(in), optional :: events, devices
    type(uncadapt_error_t), intent(out), optional :: error
    character(kind=c_char), allocatable :: c_events(:), c_devices(:)
    type(c_error_t) :: cause
    integer :: status

    if (.not. is_open(session%handle, error)) return
    call to_c(events, c_events)
    call to_c(devices, c_devices)
    status = c_select(session%handle, c_events, c_devices, cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine uncadapt_resample(session, from_ns, to_ns, period_ns, error)
    type(uncadapt_session_t), intent(in) :: session
    integer(c_int64_t), intent(in) :: from_ns, to_ns, period_ns
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    integer :: status

    if (.not. is_open(session%handle, error)) return
    status = c_resample(session%handle, from_ns, to_ns, period_ns, cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine uncadapt_follow(session, counters, error)
    type(uncadapt_session_t), intent(in) :: session
    character(*), intent(in), optional :: counters
    type(uncadapt_error_t), intent(out), optional :: error
    character(kind=c_char), allocatable :: c_counters(:)
    type(c_error_t) :: cause
    integer :: status

    if (.not. is_open(session%handle, error)) return
    call to_c(counters, c_counters)
    status = c_follow(session%handle, c_counters, cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine uncadapt_open_software(session, period_ns, buffer_ns, latency_ns, error)
    type(uncadapt_session_t), intent(out) :: session
    integer(c_int64_t), intent(in) :: period_ns
    integer(c_int64_t), intent(in), optional :: buffer_ns, latency_ns
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause

    session%handle = c_open_software(period_ns, options_of(buffer_ns, latency_ns), cause)
    call conclude(c_associated(session%handle), cause, error)
  end subroutine

  subroutine uncadapt_open_monitor(session, events, devices, error)
    type(uncadapt_session_t), intent(out) :: session
    character(*), intent(in), optional :: events, devices
    type(uncadapt_error_t), intent(out), optional :: error
    character(kind=c_char), allocatable :: c_events(:), c_devices(:)
    type(c_error_t) :: cause

    call to_c(events, c_events)
    call to_c(devices, c_devices)
    session%handle = c_open_monitor(c_events, c_devices, cause)
    call conclude(c_associated(session%handle), cause, error)
  end subroutine

  subroutine uncadapt_snapshot_new(session, snapshot, error)
    type(uncadapt_session_t), intent(in) :: session
    type(uncadapt_snapshot_t), intent(out) :: snapshot
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause

    if (.not. is_open(session%handle, error)) return
    snapshot%handle = c_snapshot_new(session%handle, cause)
    call conclude(c_associated(snapshot%handle), cause, error)
  end subroutine

  subroutine uncadapt_snapshot_free(snapshot)
    type(uncadapt_snapshot_t), intent(inout) :: snapshot

    call c_snapshot_free(snapshot%handle)
    snapshot%handle = c_null_ptr
  end subroutine

  subroutine uncadapt_snapshot_now(snapshot, error)
    type(uncadapt_snapshot_t), intent(in) :: snapshot
    type(uncadapt_error_t), intent(out), optional :: error

    call act(c_snapshot_now, snapshot%handle, error)
  end subroutine

  subroutine uncadapt_snapshot_latest(snapshot, error)
    type(uncadapt_snapshot_t), intent(in) :: snapshot
    type(uncadapt_error_t), intent(out), optional :: error

    if (is_open(snapshot%handle, error)) call c_snapshot_latest(snapshot%handle)
  end subroutine

  subroutine between(get, before, after, index, value, error)
    procedure(c_event_between) :: get
    type(uncadapt_snapshot_t), intent(in) :: before, after
    integer, intent(in) :: index
    type(uncadapt_value_t), intent(out) :: value
    type(uncadapt_error_t), intent(out), optional :: error

    if (.not. is_open(before%handle, error)) return
    if (.not. is_open(after%handle, error)) return
    if (get(before%handle, after%handle, index, value) /= 0) &
      call fail(UNCADAPT_ERR_INVALID, EINVAL, &
                'the index is out of range, or the snapshots are of two sessions', error)
  end subroutine

  subroutine uncadapt_series_between(before, after, series, value, error)
    type(uncadapt_snapshot_t), intent(in) :: before, after
    integer, intent(in) :: series
    type(uncadapt_value_t), intent(out) :: value
    type(uncadapt_error_t), intent(out), optional :: error

    call between(c_series_between, before, after, series, value, error)
  end subroutine

  subroutine uncadapt_event_between(before, after, event, value, error)
    type(uncadapt_snapshot_t), intent(in) :: before, after
    integer, intent(in) :: event
    type(uncadapt_value_t), intent(out) :: value
    type(uncadapt_error_t), intent(out), optional :: error

    call between(c_event_between, before, after, event, value, error)
  end subroutine

  ! The array needs an element for each series. C's UINT64_MAX is -1 here.
  subroutine uncadapt_integers_between(before, after, integers, error)
    type(uncadapt_snapshot_t), intent(in) :: before, after
    integer(c_int64_t), intent(inout) :: integers(*)
    type(uncadapt_error_t), intent(out), optional :: error

    if (.not. is_open(before%handle, error)) return
    if (.not. is_open(after%handle, error)) return
    if (c_integers_between(before%handle, after%handle, integers) /= 0) &
      call fail(UNCADAPT_ERR_INVALID, EINVAL, 'the snapshots are of two sessions', error)
  end subroutine

  ! The descriptor is POSIX's, not a Fortran unit.
  subroutine uncadapt_record(session, fd, error)
    type(uncadapt_session_t), intent(in) :: session
    integer, intent(in) :: fd
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    integer :: status

    if (.not. is_open(session%handle, error)) return
    status = c_record(session%handle, fd, cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine uncadapt_save(session, error)
    type(uncadapt_session_t), intent(in) :: session
    type(uncadapt_error_t), intent(out), optional :: error

    call act(c_save, session%handle, error)
  end subroutine

  subroutine uncadapt_replay(session, fd, error)
    type(uncadapt_session_t), intent(out) :: session
    integer, intent(in) :: fd
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause

    session%handle = c_replay(fd, cause)
    call conclude(c_associated(session%handle), cause, error)
  end subroutine

  ! Copies a table and frees it, so that Fortran needs no handle for one.
  subroutine take_table(table, cause, entries, error)
    type(c_ptr), intent(in) :: table
    type(c_error_t), intent(in) :: cause
    type(uncadapt_entry_t), allocatable, intent(out) :: entries(:)
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_entry_t), pointer :: raw
    integer :: count, i

    count = 0
    if (c_associated(table)) then
      do while (c_associated(c_table_entry(table, count)))
        count = count + 1
      end do
    end if
    allocate (entries(count))
    do i = 1, count
      call c_f_pointer(c_table_entry(table, i - 1), raw)
      call from_c(raw%name, entries(i)%name)
      call from_c(raw%unit, entries(i)%unit)
      call from_c(raw%device, entries(i)%device)
      call from_c(raw%description, entries(i)%description)
      call from_c(raw%problem, entries(i)%problem)
      call from_c(raw%setting, entries(i)%setting)
      entries(i)%address = raw%address
      entries(i)%integer = raw%integer
      entries(i)%value = raw%value
    end do
    call conclude(c_associated(table), cause, error)
    call c_table_free(table)
  end subroutine

  subroutine uncadapt_list(entries, pattern, error)
    type(uncadapt_entry_t), allocatable, intent(out) :: entries(:)
    character(*), intent(in), optional :: pattern
    type(uncadapt_error_t), intent(out), optional :: error
    character(kind=c_char), allocatable :: c_pattern(:)
    type(c_error_t) :: cause
    type(c_ptr) :: table

    call to_c(pattern, c_pattern)
    table = c_list(c_pattern, cause)
    call take_table(table, cause, entries, error)
  end subroutine

  subroutine uncadapt_read(entries, names, devices, error)
    type(uncadapt_entry_t), allocatable, intent(out) :: entries(:)
    character(*), intent(in) :: names
    character(*), intent(in), optional :: devices
    type(uncadapt_error_t), intent(out), optional :: error
    character(kind=c_char), allocatable :: c_devices(:)
    type(c_error_t) :: cause
    type(c_ptr) :: table

    call to_c(devices, c_devices)
    table = c_read(trim(names)//c_null_char, c_devices, cause)
    call take_table(table, cause, entries, error)
  end subroutine

  subroutine uncadapt_lease(lease, settings, devices, error)
    type(uncadapt_lease_t), intent(out) :: lease
    character(*), intent(in) :: settings
    character(*), intent(in), optional :: devices
    type(uncadapt_error_t), intent(out), optional :: error
    character(kind=c_char), allocatable :: c_devices(:)
    type(c_error_t) :: cause

    call to_c(devices, c_devices)
    lease%handle = c_lease(trim(settings)//c_null_char, c_devices, cause)
    call conclude(c_associated(lease%handle), cause, error)
  end subroutine

  subroutine uncadapt_lease_check(lease, error)
    type(uncadapt_lease_t), intent(in) :: lease
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    integer :: status

    status = c_lease_check(lease%handle, cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine uncadapt_release(lease)
    type(uncadapt_lease_t), intent(inout) :: lease

    call c_release(lease%handle)
    lease%handle = c_null_ptr
  end subroutine

  subroutine uncadapt_write(settings, devices, error)
    character(*), intent(in) :: settings
    character(*), intent(in), optional :: devices
    type(uncadapt_error_t), intent(out), optional :: error
    character(kind=c_char), allocatable :: c_devices(:)
    type(c_error_t) :: cause
    integer :: status

    call to_c(devices, c_devices)
    status = c_write(trim(settings)//c_null_char, c_devices, cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine uncadapt_reset(error)
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    integer :: status

    status = c_reset(cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine uncadapt_policy_new(policy, name, users, groups, cpus, error)
    type(uncadapt_policy_t), intent(out) :: policy
    character(*), intent(in), optional :: name, users, groups, cpus
    type(uncadapt_error_t), intent(out), optional :: error
    character(kind=c_char), allocatable :: c_name(:), c_users(:), c_groups(:), c_cpus(:)
    type(c_error_t) :: cause

    call to_c(name, c_name)
    call to_c(users, c_users)
    call to_c(groups, c_groups)
    call to_c(cpus, c_cpus)
    policy%handle = c_policy_new(c_name, c_users, c_groups, c_cpus, cause)
    call conclude(c_associated(policy%handle), cause, error)
  end subroutine

  subroutine uncadapt_policy_add(policy, path, error)
    type(uncadapt_policy_t), intent(in) :: policy
    character(*), intent(in) :: path
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    integer :: status

    if (.not. is_open(policy%handle, error)) return
    status = c_policy_add(policy%handle, trim(path)//c_null_char, cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine uncadapt_policy_check(policy, error)
    type(uncadapt_policy_t), intent(in) :: policy
    type(uncadapt_error_t), intent(out), optional :: error

    call act(c_policy_check, policy%handle, error)
  end subroutine

  subroutine uncadapt_policy_load(policy, error)
    type(uncadapt_policy_t), intent(in) :: policy
    type(uncadapt_error_t), intent(out), optional :: error

    call act(c_policy_load, policy%handle, error)
  end subroutine

  ! The text is '' past the last one.
  subroutine uncadapt_policy_remark(policy, index, text, error)
    type(uncadapt_policy_t), intent(in) :: policy
    integer, intent(in) :: index
    character(:), allocatable, intent(out) :: text
    type(uncadapt_error_t), intent(out), optional :: error

    text = ''
    if (is_open(policy%handle, error)) call from_c(c_policy_remark(policy%handle, index), text)
  end subroutine

  subroutine uncadapt_policy_free(policy)
    type(uncadapt_policy_t), intent(inout) :: policy

    call c_policy_free(policy%handle)
    policy%handle = c_null_ptr
  end subroutine

  subroutine uncadapt_policy_drop(name, error)
    character(*), intent(in) :: name
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    integer :: status

    status = c_policy_drop(trim(name)//c_null_char, cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine uncadapt_policy_show(text, error)
    character(:), allocatable, intent(out) :: text
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    type(c_ptr) :: chars

    chars = c_policy_show(cause)
    call from_c(chars, text)
    call conclude(c_associated(chars), cause, error)
    call c_free(chars)
  end subroutine

  subroutine uncadapt_counter_declare(counter, name, kind, unit, error)
    integer, intent(out) :: counter
    character(*), intent(in) :: name
    integer, intent(in) :: kind
    character(*), intent(in), optional :: unit
    type(uncadapt_error_t), intent(out), optional :: error
    character(kind=c_char), allocatable :: c_unit(:)
    type(c_error_t) :: cause

    call to_c(unit, c_unit)
    counter = c_counter_declare(trim(name)//c_null_char, c_unit, kind, cause)
    call conclude(counter /= 0, cause, error)
  end subroutine

  subroutine uncadapt_counter_read(counter, value, error)
    integer, intent(in) :: counter
    integer(c_int64_t), intent(out) :: value
    type(uncadapt_error_t), intent(out), optional :: error
    integer :: status

    value = 0
    status = c_counter_read(counter, value)
    if (.not. holds(status /= -EINVAL, 'there is no such counter', error)) return
    if (status < 0) &
      call fail(UNCADAPT_ERR_UNAVAILABLE, EOPNOTSUPP, 'the counter is unavailable', error)
  end subroutine

  ! The handle is 0 past the last one.
  subroutine uncadapt_counter(index, counter)
    integer, intent(in) :: index
    type(uncadapt_counter_t), intent(out) :: counter
    type(c_counter_t), pointer :: from
    type(c_ptr) :: address

    counter = uncadapt_counter_t('', '', 0, 0)
    address = c_counter(index)
    if (.not. c_associated(address)) return
    call c_f_pointer(address, from)
    call from_c(from%name, counter%name)
    call from_c(from%unit, counter%unit)
    counter%handle = from%handle
    counter%kind = from%kind
  end subroutine

  subroutine uncadapt_counter_watch(watcher, context, error)
    procedure(uncadapt_watcher) :: watcher
    type(c_ptr), intent(in) :: context
    type(uncadapt_error_t), intent(out), optional :: error
    type(c_error_t) :: cause
    integer :: status

    status = c_counter_watch(c_funloc(watcher), context, cause)
    call conclude(status >= 0, cause, error)
  end subroutine

  subroutine uncadapt_counter_unwatch(watcher, context)
    procedure(uncadapt_watcher) :: watcher
    type(c_ptr), intent(in) :: context

    call c_counter_unwatch(c_funloc(watcher), context)
  end subroutine

  ! Cut to a length that C refuses, and on the stack, so that a call allocates nothing.
  recursive subroutine uncadapt_region_begin(name)
    character(*), intent(in) :: name
    character(129, c_char) :: text
    integer :: length

    length = min(len_trim(name), len(text) - 1)
    text(:length) = name(:length)
    text(length + 1:length + 1) = c_null_char
    call c_region_begin(text)
  end subroutine
end module
