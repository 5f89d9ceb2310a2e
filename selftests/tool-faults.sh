#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Hardware that is absent or broken is named, and never reads as 0.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/sim.sh

context="channels 0, 1, 4 and 5"
measure -e mem.read -- sleep 1
reads node0 mem.read 10e9
context="a channel fewer on one package"
sim box node1 imc_4 absent
sim_reload_uncore
measure -e mem.read -- sleep 1
reads node0 mem.read 10e9
reads node1 mem.read 10e9

context="a phantom channel"
sim box node0 imc_2 phantom
sim_reload_uncore
measure -e mem.read -- sleep 1
reads node0 mem.read 10e9
ktap_match "$context is named" "$(cat "$err")" "^uncadapt: .*imc_2"
sim_reset

for fault in fault zero; do
	context="DRAM energy with '$fault'"
	sim msr all 0x619 "$fault"
	fails "$context is refused" 1 "power\.dram" uncadapt stat -e power.dram -- true
	run uncadapt list power.dram
	shows "$context is listed as unavailable" "unavailable: ."
	measure -- sleep 1
	ktap_equal "$context is left out of the default" "$(devices power.dram)" ""
	reads node0 power.package 100
	sim msr all 0x619 ok
done

sim msr node1 0x611 fault
fails "read names a register that faults" 1 "node1" uncadapt read 0x611
shows "and shows a word for it" "node1 +unavailable$"
shows "and reads the rest" "node0 +0x"
sim msr node1 0x611 ok

breaks='sleep 2; sim msr node1 0x611 fault; sleep 2; sim msr node1 0x611 ok; sleep 2'
measure_script "$breaks" -e power.package -I 500ms
ktap_equal "a fault during the run is empty in CSV" \
	"$(values node1 power.package | sed '1d; $d' | sed -E 's/^(99|100)(\..*)?/right/' | uniq | paste -sd,)" \
	right,,right
steady "the other package is unharmed" node0 power.package 100 1
set -- -e power.package -I 500ms -o - -- sh -c ". selftests/lib/sim.sh; $breaks"
run uncadapt stat --json "$@"
ktap_ok "it is null in JSON" jq -e 'any(.values[]; .value == null)' "$out"
run uncadapt stat "$@"
shows "it is a word in the table" "node1 +invalid$"

sim delay msr 100000
measure -e aperf -d cpu1 -I 100us -- sleep 0.2
sim delay msr 0
ktap_match "throttling is reported" "$(cat "$err")" "ticks were throttled"

ktap_done
