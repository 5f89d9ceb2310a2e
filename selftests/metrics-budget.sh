#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Beside the NMI watchdog, core metrics are exact while they fit, and labelled estimates after that.
# machines: broadwell skylake sapphirerapids zen5
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh

sim set all flops.dp 12e9
sim set all flops.sp 5e9

# watched EVENTS: measures them while a pinned cycles event holds a counter, as the watchdog's does.
watched() {
	context=$1
	run perf stat -a -e cycles:D -o /dev/null -- \
		uncadapt stat --csv -o "$csv" -d cpu0 -e "$1" -- sleep 0.5
	reads cpu0 ipc 1.5
}

exact() {
	watched "$1"
	ktap_equal "$1 is exact" "$(cat "$err")" ""
}

exact flops.dp,ipc
reads cpu0 flops.dp 12e9

[ "$UNCADAPT_CHIP" != broadwell ] || exact flops.total,intensity,ipc

if [ "$UNCADAPT_CHIP" = sapphirerapids ]; then
	exact flops.dp,flops.sp,flops.total,intensity,ipc
else
	watched flops.dp,flops.sp,flops.total,intensity,ipc
	ktap_equal "too many are estimates, but not ipc" \
		"$(sed 's/^uncadapt: \(.*\) is an estimate.*/\1/' "$err" | xargs)" \
		"flops.dp flops.sp flops.total intensity"
fi
reads cpu0 flops.dp 12e9
reads cpu0 flops.sp 5e9
reads cpu0 flops.total 17e9
reads node0 intensity 2.2667
ktap_done
