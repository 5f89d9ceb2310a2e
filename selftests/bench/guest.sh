#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# usage: guest.sh PART...
# Prepares a guest, and runs the parts in it.
# shellcheck disable=SC2317 # The parts call these functions.
set -eu

# The product runs from tmpfs, like perf. Their libraries stay in the page cache.
mkdir /tmp/bin
programs=$UNCADAPT_BUILD/selftests/bench
cp "$programs"/*-cost "$(command -v uncadapt)" "$(command -v perf)" /tmp/bin/
PATH=/tmp/bin:$PATH
insmod "$UNCADAPT_MODULE"
insmod "$programs/$UNCADAPT_KERNEL/empty_timer.ko"

# Different fields of the TSC's register, since the library reads identical channels once.
eight_counters=$(seq -s, -f msr:0x10:%g:0 56 63)
# The emulator reads those as 0. These count on the simulated Haswell-EP.
eight_moving_counters=$(printf msr:%s, 0xe7 0xe8 0x3fc 0x3fd 0x3fe 0x3f9 0x611)msr:0x619
export eight_counters eight_moving_counters

# perf_record PERIOD_NS SECONDS FILE: the like group, with none of perf's side records.
perf_record() {
	quietly perf record -C 0 --synth=no --no-bpf-event -B -N -c "$1" -o "$3" \
		-e "{cpu-clock$(printf ',msr/tsc/%.0s' $(seq 8))}:S" -- sleep "$2"
}

. selftests/bench/parts.sh
