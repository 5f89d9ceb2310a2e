#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Periods from far below RAPL's update to far above a counter's wrap.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/sim.sh

# Ticks fall on multiples of the period, and the end of the run closes one more interval.
for pair in 999ms=0.999 1s=1 1.001s=1.001 5s=5; do
	period=${pair%=*} seconds=${pair#*=}
	measure -e power.package -d node0 -I "$period" -- sleep "$(echo "$seconds" | awk '{ print $1 * 10 }')"
	ktap_match "ten periods of $period give ten ticks" "$(values node0 power.package | wc -l)" '^1[12]$'
	ktap_equal "they are $period apart" "$(sed '1d; $d' "$csv" | awk -F, -v period="$seconds" \
		'NR > 1 && ($1 - last - period) ^ 2 > 0.0003 ^ 2; { last = $1 }')" ""
	steady "and read right" node0 power.package 100 1
done

run uncadapt record -I 100us -e power.package,mem.read -o "$TMPDIR/run.unc" -- sleep 1
uncadapt report "$TMPDIR/run.unc" --csv >"$csv"
# Left out: the ends, where the command starts and exits on a clock that all CPUs share.
steady "steady power reads steady at 100 us" node1 power.package 100 100
ktap_within "its energy adds up" "$(mean node1 power.package)" 100
ktap_within "its bytes add up" "$(mean node1 mem.read)" 10e9

# At 500 W the package's counter wraps every 524 s, and DRAM's at 120 W every 546 s.
sim set all power.package 500
sim set all power.dram 120
measure -e energy.package,energy.dram,power.package -- sleep 1800
reads node0 energy.package 900e3
reads node1 energy.dram 216e3
reads node1 power.package 500
run uncadapt record -e power.package -I 3600s -o "$TMPDIR/run.unc" -- sleep 1800
uncadapt report "$TMPDIR/run.unc" --csv >"$csv"
ktap_within "a period longer than the wrap" "$(mean node0 power.package)" 500

ktap_done
