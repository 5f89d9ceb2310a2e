#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# CPUs that are offline, or go offline during a run.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/sim.sh

cpus=/sys/devices/system/cpu
events=power.package,mem.read,freq.busy

check_nodes() {
	for node in node0 node1; do
		reads "$node" power.package 100
		reads "$node" mem.read 10e9
	done
}

context="holes in the CPU list"
echo 0 >$cpus/cpu2/online
expected="cpu0 cpu1 cpu3"
# Linux 6.12 keeps CPU 0 online.
if [ -e $cpus/cpu0/online ]; then
	echo 0 >$cpus/cpu0/online
	expected="cpu1 cpu3"
fi
measure -e "$events" -- sleep 2
check_nodes
ktap_equal "$context: the rest are measured" "$(devices freq.busy)" "$expected"
fails "an offline CPU by name" 1 "cpu2" uncadapt stat -e freq.busy -d cpu2 -- true
for online in "$cpus"/cpu*/online; do
	echo 1 >"$online"
done

# Whichever CPU samples node1, it goes at some point.
context="sampling moves"
measure_script "for cpu in 2 3; do
	sleep 3; echo 0 >$cpus/cpu\$cpu/online; sleep 3; echo 1 >$cpus/cpu\$cpu/online
done; sleep 3" -e "$events"
check_nodes
reads cpu3 freq.busy 3e9
ktap_match "a partial value is pointed out" "$(cat "$err")" "only the part of the run"

package_goes="sleep 2; echo 0 >$cpus/cpu2/online; echo 0 >$cpus/cpu3/online; sleep 4
	echo 1 >$cpus/cpu2/online; echo 1 >$cpus/cpu3/online; sleep 2"
run uncadapt stat -e power.package,energy.package -o "$out.table" -- sh -c "$package_goes"
ktap_match "a package that goes is reported" "$(cat "$err")" "^uncadapt: .*node1"
mv "$out.table" "$out"
shows "its power is marked, and its energy is not guessed" '^node1 +(99|100)\... W\* +invalid\*$'
shows "the other package is whole" '^node0 +(99|100)\... W +[0-9.]+ J$'
shows "the mark is explained" '^\* Partial'

run uncadapt record -e power.package -I 500ms -o "$TMPDIR/run.unc" -- sh -c "$package_goes"
run uncadapt report "$TMPDIR/run.unc" --csv -o "$csv"
ktap_match "the recording tells of it" "$(cat "$err")" "^uncadapt: .*node1"
steady "the other package's rows go on" node0 power.package 100 1
ktap_equal "the gap is never 0" "$(values node1 power.package | grep -x 0)" ""
ktap_within "the package comes back" "$(values node1 power.package | tail -n 2 | head -n 1)" 100

ktap_done
