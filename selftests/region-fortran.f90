! SPDX-License-Identifier: BSD-3-Clause
! Every call of the Fortran module. region-fortran.sh sets the rates, and opens the descriptors.
module helpers
  use, intrinsic :: iso_c_binding
  use uncadapt
  implicit none
  integer :: results = 0, failures = 0

contains

  subroutine ok(condition, name)
    logical, intent(in) :: condition
    character(*), intent(in) :: name

    results = results + 1
    if (.not. condition) failures = failures + 1
    print '(a, 1x, i0, 1x, a)', trim(merge('ok    ', 'not ok', condition)), results, name
  end subroutine

  subroutine near(value, expected, name)
    type(uncadapt_value_t), intent(in) :: value
    integer, intent(in) :: expected
    character(*), intent(in) :: name

    call ok(iand(value%flags, UNCADAPT_VALID) /= 0 .and. abs(value%value / expected - 1) < 0.01, &
            name)
  end subroutine

  subroutine count_values(context, values, count) bind(c)
    type(c_ptr), value :: context
    integer(c_int), value :: count
    type(uncadapt_value_t), intent(in) :: values(count)
    integer, pointer :: seen

    call c_f_pointer(context, seen)
    seen = seen + size(pack(values%series, values%series == 1))
  end subroutine

  subroutine rest()
    call execute_command_line('sleep 1')
  end subroutine

  subroutine drain_all(session, seen)
    type(uncadapt_session_t), intent(in) :: session
    integer, intent(out) :: seen
    type(uncadapt_value_t) :: values(5)
    integer :: got

    seen = 0
    do
      call uncadapt_drain(session, values, got)
      if (got == 0) exit
      seen = seen + got
    end do
  end subroutine
end module

program region_fortran
  use helpers
  implicit none
  integer(c_int64_t) :: period
  type(uncadapt_session_t) :: session
  type(uncadapt_value_t) :: value
  type(uncadapt_error_t) :: error
  type(uncadapt_info_t) :: info
  integer, target :: seen

  print '(a)', 'KTAP version 1'
  call ok(index(uncadapt_version(), '.') > 1, 'the version')
  call uncadapt_parse_period('100ms   ', period, error)
  call ok(period == 100000000 .and. error%code == UNCADAPT_OK .and. error%message == '', 'a period')
  call mistakes()
  call snapshots()
  call sampling()
  call recording()
  call tables()
  call policies()
  print '("1..", i0)', results
  if (failures > 0) stop 1

contains

  subroutine mistakes()
    type(uncadapt_snapshot_t) :: snapshot

    call uncadapt_open_monitor(session, 'nonsense', error=error)
    call ok(error%code == UNCADAPT_ERR_UNKNOWN_NAME .and. index(error%message, 'nonsense') > 0 &
            .and. index(error%message, c_null_char) == 0, 'an error has a code and a string')
    call uncadapt_start(session, error)
    call ok(error%code == UNCADAPT_ERR_INVALID, 'a session that did not open is refused')
    call uncadapt_snapshot_now(snapshot, error)
    call ok(error%code == UNCADAPT_ERR_INVALID, 'so is a snapshot that was never made')
    call uncadapt_snapshot_free(snapshot)
    call uncadapt_close(session)
  end subroutine

  subroutine snapshots()
    character(40), parameter :: padded = 'mem.read,power.package'
    type(uncadapt_snapshot_t) :: before, after
    type(uncadapt_event_t) :: event
    type(uncadapt_series_t) :: series
    character(:), allocatable :: notice

    call uncadapt_open_monitor(session, padded)
    call uncadapt_info(session, info)
    call ok(info%host == 'skylake' .and. len(info%host) == 7 .and. info%event_count == 2 .and. &
            info%series_count == 4, 'the description, from a padded string')
    call uncadapt_event(session, 1, event)
    call ok(event%name == 'power.package' .and. event%unit == 'W' .and. event%first_series == 2 &
            .and. event%kind == UNCADAPT_RATE .and. .not. event%is_integer, 'an event')
    call uncadapt_series(session, 3, series)
    call ok(series%device == 'node1' .and. series%is_node .and. series%event == 1, 'a series')
    call uncadapt_event(session, 2, event, error)
    call ok(error%code == UNCADAPT_ERR_INVALID, 'no event past the last')
    call uncadapt_notice(session, 99, notice)
    call ok(len(notice) == 0, 'no notice past the last')

    call uncadapt_snapshot_new(session, before)
    call uncadapt_snapshot_new(session, after)
    call uncadapt_snapshot_now(before)
    call rest()
    call uncadapt_snapshot_now(after)
    call uncadapt_series_between(before, after, 3, value)
    call near(value, 140, 'one node between snapshots')
    call uncadapt_snapshot_free(after)
    call uncadapt_snapshot_new(session, after)
    call uncadapt_snapshot_latest(after)
    call uncadapt_event_between(before, after, 1, value)
    call near(value, 240, 'both nodes, up to the latest sample')
    call uncadapt_event_between(before, after, -1, value, error)
    call ok(error%code == UNCADAPT_ERR_INVALID, 'a negative index is refused')
    call uncadapt_snapshot_free(before)
    call uncadapt_snapshot_free(after)
    call uncadapt_close(session)
    call uncadapt_close(session)
  end subroutine

  subroutine sampling()
    logical :: ready

    call uncadapt_open(session, period, 'power.package', 'node1', buffer_ns=40 * period, &
                       latency_ns=2 * period)
    call uncadapt_start(session)
    call uncadapt_wait(session, -1, ready)
    call ok(ready, 'waiting')
    call ok(uncadapt_fd(session) > 4, 'a descriptor to poll')
    call rest()
    call uncadapt_stop(session)
    call drain_all(session, seen)
    call uncadapt_info(session, info)
    call ok(seen >= 10 .and. info%finished .and. info%period_ns == period, 'draining')
    call uncadapt_series_total(session, 0, value)
    call near(value, 140, "a series' total")
    call uncadapt_close(session)

    seen = 0
    call uncadapt_open(session, period, 'power.package')
    call uncadapt_start(session)
    call uncadapt_drain_in_thread(session, count_values, c_loc(seen))
    call rest()
    call uncadapt_stop(session)
    call ok(seen >= 10, 'draining in a thread')
    call uncadapt_close(session)
  end subroutine

  subroutine recording()
    call uncadapt_open(session, period, 'power.package')
    call uncadapt_record(session, 3)
    call uncadapt_start(session)
    call rest()
    call uncadapt_stop(session)
    call uncadapt_save(session)
    call uncadapt_close(session)

    call uncadapt_replay(session, 4)
    call drain_all(session, seen)
    call uncadapt_event_total(session, 0, value)
    call near(value, 240, "a recording's total")
    call uncadapt_close(session)
  end subroutine

  subroutine tables()
    type(uncadapt_entry_t), allocatable :: entries(:)

    call uncadapt_list(entries, 'power.p*')
    call ok(size(entries) == 2 .and. entries(1)%name == 'power.package' .and. &
            entries(1)%problem == '' .and. entries(2)%problem /= '', 'a list')
    call uncadapt_read(entries, 'temp.package', 'node1')
    call ok(size(entries) == 1 .and. entries(1)%device == 'node1' .and. &
            nint(entries(1)%value) == 60, 'a reading')
    call uncadapt_read(entries, 'nonsense', error=error)
    call ok(size(entries) == 0 .and. error%code /= UNCADAPT_OK, 'a reading that fails')
  end subroutine

  subroutine policies()
    type(uncadapt_policy_t) :: policy
    character(:), allocatable :: text

    call uncadapt_policy_new(policy, name='job', users='54321', cpus='0-1')
    call uncadapt_policy_add(policy, 'profile')
    call uncadapt_policy_check(policy)
    call uncadapt_policy_load(policy)
    call uncadapt_policy_remark(policy, 0, text)
    call ok(index(text, 'no floor') > 0, "a policy's remark")
    call uncadapt_policy_show(text)
    call ok(index(text, 'user 54321 cpus 0-1') > 0, 'a policy that was loaded')
    call uncadapt_policy_drop('job')
    call uncadapt_policy_drop('job', error)
    call ok(error%code == UNCADAPT_ERR_UNKNOWN_NAME, 'a set that was dropped')
    call uncadapt_policy_add(policy, 'nonsense', error)
    call uncadapt_policy_load(policy, error)
    call ok(index(error%message, 'nonsense') == 1, 'no load after a faulty file')
    call uncadapt_policy_free(policy)
  end subroutine
end program
