# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh

# make_recording HOST START_UNIX_S PERIOD_US TICKS CPUS [NAME]: see selftests/report/make-recording.c.
make_recording() {
	"$UNCADAPT_BUILD/selftests/report/make-recording" "$@"
}
