#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# An ordinary user runs the manual's example and PAPI's own tools, and gets just what was granted.
# machines: haswell
# kernels: newest
# timeout: 300
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh

# The user may have no way into the build directory.
cp -P "$UNCADAPT_BUILD"/lib/libuncadapt*.so* "$TMPDIR"
cp "$UNCADAPT_BUILD/selftests/papi/example" "$TMPDIR/papi"
cd "$TMPDIR" || exit
adapter=$TMPDIR/libuncadapt_papi.so
ours=sde:::uncadapt::
echo 3 >/proc/sys/kernel/perf_event_paranoid

# shellcheck disable=SC2317
as_user() {
	setpriv --reuid=1001 --regid=1001 --clear-groups "$@"
}

# count EVENT...
count() {
	for event; do
		shift
		set -- "$@" "$ours$event"
	done
	run as_user env LD_PRELOAD="$adapter" ./papi "$@"
}

# counted EVENT VALUE [PERCENT]
counted() {
	ktap_within "$1" "$(awk -v name="$ours$1" '$1 == name { print $2 }' "$out")" "$2" "$3"
}

# refused NAME EVENT REGEX
refused() {
	count "$2"
	ktap_match "$1" "$status $(xargs -0 <"$err" | tr '\n' ' ')" "^1 uncadapt: .*$3.*Event does not exist"
}

refused "no grant, no event" energy.package "policy"

uncadapt policy load --user 1001 monitor
sim set node1 power.package 60
sim set cpu3 freq.busy 2e9

# The page's example, less its first line: make has compiled the program.
example_of "$UNCADAPT_TOP/Documentation/papi.md" | sed 1d >example
run as_user env LD_LIBRARY_PATH="$TMPDIR" sh example
counted energy.package 160e6 11
counted mem.total:node0 15e9 6
counted freq.busy:cpu3 2e9
ktap_match "the floor is mentioned" "$(cat "$err")" "^uncadapt: .*every 100ms"

count power.package:node1 cstate.c6:cpu0-1 temp.package uncore_imc/cas_count_read/:node0
counted power.package:node1 60e6 11
counted cstate.c6:cpu0-1 30e6
counted temp.package 60e6
counted uncore_imc/cas_count_read/:node0 10e9 6

refused "an event beyond the grant" ipc "policy"
refused "a misspelt event" power.pakage "power.pakage"
refused "a device that is absent" mem.read:node7 "node7"
refused "a pattern" 'power.*' "several events"

run as_user papi_native_avail -sde "$adapter" -i uncadapt
shows "papi_native_avail lists an event" "${ours}mem.read"
shows "with its unit" '\[bytes\] Memory reads'
ktap_equal "and none beyond the grant" "$(grep "${ours}ipc" "$out")" ""

(sleep 0.5 && uncadapt policy drop monitor) &
count mem.read
ktap_match "a grant that ends gives no value, and says so" "$(cat "$out" "$err" | xargs -0 | tr '\n' ' ')" \
	" -1 .*withdrawn"

ktap_done
