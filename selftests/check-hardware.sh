#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# "make check-hardware" agrees with perf and powercap on a simulated chip, and catches a wrong one.
# machines: skylake
# kernels: newest
# timeout: 300
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh

checker=$UNCADAPT_BUILD/selftests/hardware/check-hardware

# Short intervals leave no room to wait for a scheduler tick, or for the emulator to get past a busy
# CPU, which takes milliseconds unless that is the last one.
chrt -f -p 1 $$
taskset -cp 3 $$ >/dev/null

# Without its table of vendor events, which this chip does not need, perf starts much sooner.
export PERF_CPUID=GenuineIntel-0-0

# Filling a buffer is slow under emulation, and its size follows the largest cache.
cache=/sys/devices/system/cpu/cpu3/cache/index3
mount --bind "$TMPDIR" $cache
trap 'umount $cache; modprobe -r intel_rapl_msr' EXIT

without_perf() {
	run env PATH=/nonexistent "$checker" "$@"
}

# ended NAME STATUS REGEX: of the report's last line.
ended() {
	ktap_match "$1" "$status: $(tail -n 1 "$out")" "^$2: $3"
}

sim msr node1 0x619 fault
without_perf idle
sim msr node1 0x619 ok
ended "with nothing to compare with, it does not pass" 3 '0 agree, 0 disagree, 8 skipped'
shows "it says that perf is missing" '^\[1\] perf is not installed'
shows "and how to get powercap" '^\[2\] .*modprobe intel_rapl_msr'
shows "a counter that cannot be read has no value" '^idle +power.dram +node1 +W +- +skip'
ktap_ok "it loads no driver" test ! -d /sys/module/intel_rapl_msr

# Computing is slow under emulation, so those runs are short.
sim set all mem.read 0
without_perf -t 50ms read
ended "a counter that misses the workload's bytes is caught" 1 '0 agree, 1 disagree'
shows "in its row" '^read +mem.read +all +GB/s +0.000 .* FAIL'
moved=$(awk '/FAIL/ { printf "%d", $(NF - 2) * 1000 }' "$out")e6

modprobe intel_rapl_msr
sim set node0 power.package 143.5
sim set node1 power.dram 31.25
sim set node1 mem.write 7e9
sim set cpu3 busy 100
sim set cpu3 freq.busy 2.7e9
limit_writes() {
	sim msr all 0x610 writes
	sim msr all 0x618 writes
}
writes_before=$(limit_writes)

# The chip does not follow the workload, so start its reads when the buffer begins to fill.
mkfifo "$TMPDIR/silent"
"$checker" -t 50ms busy read write >"$out" &
while read -r _ pages _ <"/proc/$!/statm" && ((pages < 2048)); do
	read -rt 0.004 <>"$TMPDIR/silent"
done
sim set node0 mem.read "$moved"
wait $! && status=0 || status=$?
ktap_note "$(cat "$out")"
ended "all agree" 0 '17 agree, 0 disagree, 2 skipped'
shows "package power" '^busy +power.package +node0 +W +14[0-9.]+( +14[0-9.]+ ok [0-9.]+%){2}'
shows "DRAM power" '^write +power.dram +node1 +W +3[0-9.]+( +3[0-9.]+ ok [0-9.]+%){2}'
shows "frequency" '^busy +freq.busy +cpu3 +GHz +2.(69|70)[0-9] +2.(69|70)[0-9] ok'
shows "bandwidth" '^write +mem.write +node1 +GB/s +(6.9|7.0)[0-9]+ +(6.9|7.0)[0-9]+ ok'
shows "the workload's bytes" '^read +mem.read +all .* ok 20.0%$'
shows "agreeing on nothing is skipped" '^\[.\] both rates are too close to zero'
shows "so is traffic that drowns the workload's" '^\[.\] the machine is not quiet: mem.write'
shows "the report names the chip" '^chip +Skylake-SP.*4 CPUs'
shows "the microcode" '^microcode +0x'
shows "the kernel" "^kernel +$UNCADAPT_KERNEL"
shows "and what is unavailable" '^  .*power.psys.*: .'
ktap_equal "but not the host" "$(grep -cF "$(uname -n)" "$out")" 0
ktap_equal "no power limit was written" "$(limit_writes)" "$writes_before"

# Linux's drivers have read the unit already, so only we take it to be twice as large.
sim msr node1 0x606 constant 0xa0d03
# The other package's counter wraps in mid-run.
sim msr node0 0x611 raw 0xffb00000
run "$checker" idle
ended "a wrong energy unit is caught" 1 '6 agree, 2 disagree, 0 skipped'
shows "by perf and by powercap" '^idle +power.package +node1 .* FAIL .* FAIL'
shows "a wrap is not, at the full interval's tolerance" \
	'^idle +power.package +node0 +W +143[0-9.]+( +143[0-9.]+ ok 1.[0-9]%){2}'

rmmod uncore_adapt
run "$checker"
ktap_match "with no module, it says how to load it" "$status $(xargs <"$err")" '^2 .*modprobe.*insmod'
ktap_ok "and does not do so" test ! -d /sys/module/uncore_adapt

ktap_done
