#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Each region gets the joules, bytes and FLOPs that the simulated chip made while it ran.
# machines: skylake
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/software.sh

events=power.package,energy.dram,mem.read,flops.dp,temp.package

# phases ARGUMENT...: two nodes, and four CPUs.
phases() {
	"$@" -- actor sleep 100 begin all \
		sim 'set all power.package 200' sim 'set all mem.read 1e9' sim 'set all flops.dp 8e9' \
		begin compute sleep 4000 end \
		sim 'set all power.package 50' sim 'set all mem.read 30e9' sim 'set all flops.dp 1e9' \
		threads 3 begin copy sleep 6000 end next end
}

# check HOW PERCENT
check() {
	while read -r series expected; do
		ktap_within "$1: $series" "$(sum "region:$series")" "$expected" "$2"
	done <<-END
		compute:time 4
		compute:power.package 1600
		compute:energy.dram 160
		compute:flops.dp 128e9
		copy:calls 3
		copy:time 6
		copy:mem.read 360e9
		all:power.package 2200
		all:mem.read 368e9
	END
}

phases measure -e $events
check stat 2
ktap_equal "a level has no share" "$(each region:all:temp.package)" ""
ktap_equal "and long regions need no remark" "$(cat "$err")" ""
phases record -e $events -I 20ms
check record 1
ktap_within "the timeline shows when a region began" \
	"$(awk -F, '$3 == "region:copy:time" { print $1; exit }' "$csv")" 4.15 2
ktap_within "and when it ended" \
	"$(awk -F, '$3 == "region:compute:time" { last = $1 } END { print last }' "$csv")" 4.15 2
run uncadapt report "$recording"
shows "report has a column for each event that adds up" \
	'^region +calls +time +power.package +energy.dram +mem.read +flops.dp$'
shows "and a row for each region" '^compute +1 +4.00 s +1.60 kJ +1[56][0-9.]+ J +8.[0-9]+ GB +12[78].[0-9]+ G$'

sim_reset
run uncadapt stat -o - -- actor begin long repeat 50 begin brief spin 200 end sleep 10 next end
shows "by default there are joules and bytes" '^region +calls +time +power.package .*mem.read'
shows "and a word on FLOPs" 'For FLOPs, name flops.total'
shows "a region shorter than the period is said to be so" '^brief \(short\) +50 +10\.[0-9]+ ms +2\.[0-9]+ J'
shows "a longer one is not" '^long +1 '
record -e power.package -I 10ms -- actor threads 8 begin wide sleep 30 end next begin brief end
ktap_equal "beside CSV too, and threads make no region short" \
	"$(grep -o "region '.*' is shorter" "$TMPDIR/remarks")" "region 'brief' is shorter"

run uncadapt stat -e power.package -o - -- actor begin main forks 3 begin solve sleep 1000 end next end
shows "processes that run together are not added up" '^solve +3 +3 +1.0[0-9] s +20[0-9.]+ J$'
shows "nor is a child counted in its parent's region" '^main +1 +1 +1.0[0-9] s'
measure -e power.package -- sh -c 'actor begin open sleep 500 kill; sleep 1'
ktap_within "a process's death ends its regions" "$(each region:open:power.package)" 100 5

measure -e power.package -I 100us -d node0 -- actor begin first sleep 50 end
ktap_equal "at a short period, power is known before long" "$(each region:first:power.package | awk '{ print ($NF > 0) }')" 1
measure -e power.package -- actor begin before sleep 500 end sleep 200 sim 'msr all 0x611 fault' \
	begin blind sleep 500 end
ktap_equal "what could not be read makes a region's share invalid" "$(each region:blind:power.package)" invalid
ktap_within "but not another region's" "$(each region:before:power.package)" 100 2
sim_reset

for language in c fortran; do
	measure -e mem.total -- "$UNCADAPT_BUILD/examples/solver-$language"
	ktap_equal "the example in $language has its counters and regions" \
		"$(each sw:sweeps) $(each region:solve:calls) $(each region:sweep:calls)" "20 1 20"
done

ktap_done
