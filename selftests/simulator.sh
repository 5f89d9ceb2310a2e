#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# perf reports the rates that were set, so Linux's drivers agree with the simulator's tables.
# machines: haswell haswell-snc knl skylake cascadelake-ap sapphirerapids alderlake zen2 zen4
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh

MiB=1048576
events=
expectations=
# The last CPU's node, so that a box given to the wrong one shows.
cpu=$(($(nproc) - 1))
for last in 3 1 0; do
	(sim get "node$last" power.package) >/dev/null 2>&1 && break
done
node=node$last
tsc=$(sim get all freq.base)

# expect NAME EVENT RATE: perf's counts on the node's CPUs add up to RATE a second.
expect() {
	events="$events -e $2"
	expectations="$expectations$1 $2 $(awk "BEGIN { printf \"%f\", $3 }")
"
}

# rate QUANTITY VALUE EVENT PER_COUNT
rate() {
	sim set "$node" "$1" "$2"
	expect "$1" "$3" "$2 / ($4)"
}

# measure CPU: checks the expectations so far, on this CPU and the later ones.
measure() {
	# shellcheck disable=SC2086
	perf stat -A --no-merge -x ';' -o "$TMPDIR/counts" -a $events sleep 10
	while read -r name event expected; do
		[ -n "$name" ] || continue
		# Unmerged boxes carry their number in the name.
		ktap_within "$name" "$(awk -F ';' -v event="$event" -v first="$1" '
			{ plain = $4; sub(/_[0-9]+\//, "/", plain) }
			($4 == event || plain == event) && substr($1, 4) + 0 >= first && $2 ~ /^[0-9]/ {
				sum += $2 / ($5 / 1e9)
				found = 1
			}
			END { if (found) printf "%f", sum }' "$TMPDIR/counts")" "$expected"
	done <<-END
		$expectations
	END
	events='' expectations=''
}

rate power.package 143.5 power/energy-pkg/ 1
case $UNCADAPT_CHIP in
haswell | skylake | sapphirerapids)
	rate power.dram 31.25 power/energy-ram/ 1
	rate mem.read 21e9 uncore_imc/cas_count_read/ $MiB
	rate mem.write 7e9 uncore_imc/cas_count_write/ $MiB
	pmu=cstate_pkg
	[ "$UNCADAPT_MACHINE" != cascadelake-ap ] || pmu=cstate_die
	rate cstate.pc6 17 $pmu/c6-residency/ "100 / $tsc"
	;;
knl)
	rate power.dram 31.25 power/energy-ram/ 1
	rate mem.read 21e9 uncore_imc/event=3,umask=1/ 64
	rate mem.write 7e9 uncore_imc/event=3,umask=2/ 64
	rate hbm.read 300e9 uncore_edc_eclk/event=1,umask=1/ 64
	rate hbm.write 90e9 uncore_edc_eclk/event=2,umask=1/ 64
	# Linux reads the core's C6 register for the package's, so C6 has no second opinion here.
	rate cstate.pc3 17 cstate_pkg/c3-residency/ "100 / $tsc"
	;;
zen*)
	# Linux 6.1 offers the package's one counter on each die.
	measure "$(sed 's/.*[-,]//' /sys/bus/event_source/devices/power/cpumask)"
	;;
alderlake)
	rate power.core 41 power/energy-cores/ 1
	rate cstate.pc6 17 cstate_pkg/c6-residency/ "100 / $tsc"
	;;
esac

case $UNCADAPT_CHIP in
haswell)
	rate link.tx 3e9 uncore_qpi/event=0,umask=2/ 8
	rate l3.miss 7e6 uncore_cbox/event=0x34,umask=0x11,filter_state=1/ 1
	rate l3.access 9e7 uncore_cbox/event=0x35,umask=8/ 1
	rate freq.uncore 2.7e9 uncore_ubox/event=0xff/ 1
	rate freq.pcu 9e8 uncore_pcu/event=0/ 1
	expect "a-wrong-encoding" uncore_imc/event=5,umask=3/ 0
	;;
skylake | sapphirerapids)
	rate link.tx 3e9 uncore_upi/event=2,umask=0xf/ "64 / 9"
	;;
zen2)
	rate l3.miss 7e6 amd_l3/event=4,umask=1/ 1
	expect "the-last-channel" amd_df/event=0x1c7,umask=0x38/ "15e9 / 64 * 8 / 36"
	;;
zen4)
	rate l3.access 9e8 amd_l3/event=4,umask=0xff/ 1
	expect "the-last-channel" amd_umc_23/event=0xa,rdwrmask=1/ "10e9 / 64 * 13 / 90"
	;;
esac
measure $(((cpu + 1) * last / (last + 1)))

node=cpu$cpu
threads=$(cat "/sys/devices/system/cpu/cpu$cpu/topology/thread_siblings_list")
case $UNCADAPT_CHIP in
haswell | skylake | sapphirerapids | alderlake)
	rate cstate.c6 44 cstate_core/c6-residency/ "100 / $tsc"
	measure "${threads%%[-,]*}"
	;;
esac

core=cpu
[ "$UNCADAPT_CHIP" != alderlake ] || core=cpu_atom
sim set "$node" busy 80
sim set "$node" freq.busy 2.5e9
sim set "$node" ipc 2
expect instructions "$core/event=0xc0/" 4e9
[ "$UNCADAPT_CHIP" != skylake ] || rate flops.dp 1e10 cpu/event=0xc7,umask=0x40/ "8 / 0.4"
measure "$cpu"

ktap_done
