#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Where other chips keep their settings, and what they say about those that they lack.
# machines: haswell-snc knl alderlake graniterapids zen2 zen4
# kernels: newest
# timeout: 240
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/tune.sh

uncadapt policy load --user 2001 tune
case $UNCADAPT_MACHINE in
haswell-snc)
	writes prefetch.all=off node1 "cpu4 0x1a4 0xf" "cpu6 0x1a4 0xf"
	uncadapt policy load --user 2001 --cpus 0 tune
	refuses prefetch.all=off "whole core.*all threads" -d cpu0
	;;
knl)
	writes prefetch.l1=off,prefetch.l2=on node0 "cpu0 0x1a4 0x1" "cpu2 0x1a4 0x1"
	refuses prefetch.l1_stride=off "no such setting is known on Knights Landing"
	;;
alderlake)
	writes prefetch.all=on,prefetch.l1=off cpu3 "cpu3 0x1a4 0x6"
	;;
graniterapids)
	refuses uncore.max=2GHz "moved it from its MSR to TPMI.*intel_uncore_frequency"
	fails "nor is it read" 1 "TPMI" alice uncadapt read uncore.min
	run alice uncadapt list uncore.max
	shows "list says so" "unavailable: this chip has moved it"
	;;
zen2)
	writes turbo=off cpu1 "cpu1 0xc0010015 0xb000011"
	refuses prefetch.all=off "no such setting is known"
	;;
zen4)
	writes prefetch.all=off cpu0 "cpu0 0xc0000108 0x2f"
	writes prefetch.l1_region=on,prefetch.l2=off cpu0 "cpu0 0xc0000108 0x8"
	refuses power_limit.package=200W "AMD.*hsmp"
	;;
esac
changed "the chip is as it was"

ktap_done
