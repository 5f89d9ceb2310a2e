#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Each event reads as the simulator was set, and as Linux's own perf reads it.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/sim.sh

# A value of its own for each, so that no two can be swapped unnoticed.
settings='node0 power.package 95.5
node1 power.package 61
node0 power.dram 17.25
node1 power.dram 8
node0 mem.read 31e9
node1 mem.read 7e9
node0 mem.write 12e9
node1 mem.write 2e9
node1 cstate.pc2 6
node1 cstate.pc3 9
node1 cstate.pc6 21
node1 cstate.pc7 14
node1 temp.package 71
cpu3 temp.core 83
cpu3 cstate.c3 11
cpu3 cstate.c6 24
cpu3 cstate.c7 7
cpu2 freq.busy 0.8e9
cpu3 freq.busy 3.3e9'

while read -r device event value; do
	sim set "$device" "$event" "$value"
done <<END
$settings
END

measure -e "$(echo "$settings" | awk '!seen[$2]++ { print $2 }' | paste -sd,)" \
	-e energy.package,energy.dram,mem.total -e aperf,mperf,msr:0x10 -- sleep 100
while read -r device event value; do
	reads "$device" "$event" "$value"
done <<END
$settings
END
reads node0 energy.package 9550
reads node1 energy.dram 800
reads node0 mem.total 43e9
reads cpu3 msr:0x10 100e9
# Busy half of the time, on a 1 GHz TSC: turbo puts APERF above MPERF.
reads cpu3 mperf 50e9
reads cpu3 aperf 165e9
ktap_equal "the heading" "$(head -n 1 "$csv")" time_s,device,event,value,unit,host
ktap_within "time_s is the end of the run" "$(awk -F, 'NR == 2 { print $1 }' "$csv")" 100
ktap_equal "units" "$(awk -F, 'NR > 1 && !seen[$5]++ { print $5 }' "$csv" | xargs)" \
	"W B/s % degC Hz J count"
ktap_equal "plain numbers" "$(sed 1d "$csv" | cut -d, -f4 | grep -Ev '^[0-9]+(\.[0-9]+)?$')" ""
ktap_match "counts are integers" "$(values cpu3 aperf)" '^[0-9]+$'

# perf_rate SOCKET EVENT: for each second that perf counted.
perf_rate() {
	awk -F, -v socket="$1" -v event="$2" '$1 == socket && index($5, event) {
		rate += $3 * ($4 == "MiB" ? 1048576 : 1) / 100
	} END { printf "%f\n", rate }' "$TMPDIR/perf"
}

measure -e power.package,power.dram,mem.read,mem.write,cstate.pc6 -- \
	perf stat -a --per-socket -x, -o "$TMPDIR/perf" -e power/energy-pkg/,power/energy-ram/ \
	-e uncore_imc/cas_count_read/,uncore_imc/cas_count_write/,cstate_pkg/c6-residency/ sleep 100
for node in 0 1; do
	for pair in power.package=energy-pkg power.dram=energy-ram mem.read=cas_count_read \
		mem.write=cas_count_write; do
		ktap_within "${pair%=*} on node$node agrees with perf" \
			"$(values "node$node" "${pair%=*}")" "$(perf_rate "S$node" "${pair#*=}")"
	done
done
ktap_within "cstate.pc6 agrees with perf" "$(values node1 cstate.pc6)e7" \
	"$(perf_rate S1 c6-residency)"

measure -- sleep 1
for event in power.package power.dram mem.read mem.write; do
	ktap_equal "the default has $event" "$(devices "$event")" "node0 node1"
done
ktap_equal "the default has freq.busy" "$(devices freq.busy)" "cpu0 cpu1 cpu2 cpu3"
ktap_equal "the default has nothing invalid" "$(awk -F, '$4 == ""' "$csv")" ""

measure -e power.package,freq.busy -d node1,cpu0 -d cpu2-3 -- true
ktap_equal "-d selects, and may repeat" "$(devices power.package) $(devices freq.busy)" \
	"node1 cpu0 cpu2 cpu3"

ktap_done
