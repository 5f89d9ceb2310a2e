#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# usage: guest.sh PART...
# In the guest: runs scripts from parts/, which print "NAME VALUE" for each figure.
# shellcheck disable=SC2317 # The parts call these functions.
set -eu

# The product runs from tmpfs, like perf. Their libraries stay in the page cache.
mkdir /tmp/bin
programs=$UNCADAPT_BUILD/selftests/bench
cp "$programs"/*-cost "$(command -v uncadapt)" "$(command -v perf)" /tmp/bin/
PATH=/tmp/bin:$PATH
insmod "$UNCADAPT_MODULE"
insmod "$programs/$UNCADAPT_KERNEL/empty_timer.ko"

# quietly COMMAND...: shows its messages only if it fails.
quietly() {
	"$@" 2>/tmp/messages && return
	echo "failed: $*" >&2
	cat /tmp/messages >&2
	return 1
}

# measure NAME COMMAND...: each "WORD VALUE" that it prints becomes the figure NAME.WORD.
measure() {
	measure_name=$1
	shift
	if ! quietly "$@" >/tmp/measured; then
		cat /tmp/measured >&2
		return 1
	fi
	while read -r measure_word measure_value; do
		[ "$measure_word" = KTAP ] || figure "$measure_name.$measure_word" "$measure_value"
	done </tmp/measured
}

# figure NAME EXPRESSION: in awk's arithmetic.
figure() {
	awk "BEGIN { printf \"%s %f\\n\", \"$part.$1\", $2 }" | tee -a /tmp/figures
}

# value NAME: of an earlier figure of this part.
value() {
	awk -v name="$part.$1" '$1 == name { print $2 }' /tmp/figures
}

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

status=0
for part; do
	# In the background, since a condition would turn "set -e" off.
	# shellcheck source=/dev/null
	. "selftests/bench/parts/$part.sh" &
	wait $! || status=1
done
exit $status
