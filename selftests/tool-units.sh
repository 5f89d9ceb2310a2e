#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Each model's energy units, which differ between domains and between generations.
# machines: haswell knl skylake sapphirerapids alderlake zen4 unknown
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/sim.sh

sim set all power.package 140
events=power.package
case $UNCADAPT_CHIP in
zen4) events=$events,power.core ;;
alderlake) events=$events,power.core,power.psys,energy.core ;;
sapphirerapids) events=$events,power.dram,power.psys,energy.psys,cstate.c1 ;;
unknown)
	fails "an unknown model's unit is not guessed" 1 "power\.dram.*model 0xfe" \
		uncadapt stat -e power.dram -- true
	events=temp.package
	;;
*) events=$events,power.dram,cstate.c6 ;;
esac

measure -e "$events,freq.busy" -- sleep 100
reads cpu1 freq.busy 3e9
for event in $(echo "$events" | tr , ' '); do
	device=$(devices "$event" | cut -d' ' -f1)
	case $event in
	energy.*) expected=$(sim get "$device" "power.${event#*.}" | awk '{ print $1 * 100 }') ;;
	*) expected=$(sim get "$device" "$event") ;;
	esac
	reads "$device" "$event" "$expected"
done

ktap_done
