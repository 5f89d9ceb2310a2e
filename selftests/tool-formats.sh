#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# What list, read, stat and report print.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/sim.sh

sim set node0 power.package 90
sim set node1 power.package 30
sim set all mem.read 12e9
sim set all temp.package 64

run uncadapt list
shows "list has an event's unit and device" '^power\.package +W +node +[A-Za-z]'
shows "list has a register's address" '^msr:0x611 +count +node +PKG_ENERGY_STATUS'
ktap_equal "list fits 100 columns" "$(grep -E '.{101}' "$out")" ""
script -qec 'stty cols 80; uncadapt list' /dev/null | tr -d '\r' >"$out"
ktap_equal "list fits a narrower terminal" "$(grep -c ^mem.read "$out") $(grep -E '.{81}' "$out")" "1 "
ktap_equal "list takes a pattern" "$(uncadapt list 'MEM.[rw]*' | grep -Eo '^[a-z.]+' | xargs)" \
	"name mem.read mem.write"
run uncadapt list psys
shows "list says why an event is unavailable" 'unavailable: .'
fails "list without a match" 1 "no event or register matches 'zzz'" uncadapt list zzz

sim msr node1 0x610 constant 0x1234abcd
run uncadapt read 0x610 msr:0x610 PKG_POWER_LIMIT temp.package -d node1
ktap_equal "read takes addresses and names" "$(grep -Ec ' node1 +0x000000001234abcd$' "$out")" 3
shows "read takes a level" '^temp\.package +node1 +64\.00 degC$'
ktap_equal "read covers every CPU" "$(uncadapt read 0x10 | awk 'NR > 1 { print $2 }' | xargs)" \
	"cpu0 cpu1 cpu2 cpu3"

events=power.package,mem.read,freq.busy,temp.package
run uncadapt stat -e "$events" -- sh -c 'echo own; sleep 100'
ktap_equal "stat leaves standard output to the command" "$(cat "$out")" own
cp "$err" "$out"
shows "the table names host, chip and duration" "^haswell, .*Haswell-EP.*, over 100\... s$"
shows "the table has a row for each device" '^node1 +(29\.9.|30\.0.) W +12\.00 GB/s +64\.00 degC$'
shows "the table sums rates and averages levels" '^all +(119\.9.|120\.0.) W +24\.00 GB/s +64\.00 degC$'
shows "the table has joules and bytes" '^run total +12\.0. kJ +2\.4. TB$'
shows "the table has CPUs" '^cpu3 +3\.00 GHz$'
shows "the table says what is counted" 'never of one process'
ktap_equal "the table is aligned" \
	"$(awk '/^(node|all.*W)/ { print index($0, " GB/s") }' "$out" | sort -u | wc -l)" 1

sim set cpu0 busy 90
sim set cpu1 busy 10
sim set cpu1 freq.busy 1e9
run uncadapt stat -e freq.busy -d cpu0-1 -o - -- sleep 1
shows "a ratio over CPUs is formed from sums" '^all +2\.80 GHz$'
sim set cpu1 freq.busy 3e9

run uncadapt stat -e "$events" -I 500ms -o - -- sleep 2
shows "intervals have events as columns" '^ +time_s +device +power.package +mem.read +freq.busy'
shows "intervals have a row for a node" '^ +1\.[0-9]{6} +node0 +(89|90)\... W +12\.00 GB/s +64\.00 degC$'
shows "intervals have a row for a CPU" '^ +1\.[0-9]{6} +cpu2 +3\.00 GHz$'
shows "totals follow the intervals" '^run total '
uncadapt stat -e power.package -I 200ms -o "$out" -- sh -c "sleep 0.3; cp $out $err"
ktap_ok "an interval is shown as it ends" grep -q node1 "$err"

run uncadapt stat -e power.package,aperf --json -- sleep 1
ktap_within "stat --json" "$(jq '.values[] | select(.device == "node0").value' "$err")" 90
ktap_ok "stat --json describes the run" jq -e '.host == "haswell" and .complete and
	(.values | length) == 6 and (.start_unix_s - now | fabs) < 30' "$err"
run uncadapt stat -e power.package -I 100ms --json -- sleep 1
ktap_equal "stat -I --json has a value on each line" "$(jq '.values | length' "$err")" \
	"$(grep -c '"device"' "$err")"

recording=$TMPDIR/run.unc
run uncadapt record -e "$events" -o "$recording" -- sh -c \
	'. selftests/lib/sim.sh; sleep 1; sim set node0 mem.read 36e9; sleep 1'
said "record says what it wrote" 0 "wrote $recording: [0-9]+ samples of 4 events over 2\... s"
run uncadapt report "$recording"
shows "record samples every 10 ms" '^period +10\.00 ms$'
shows "report has the wall-clock start" "^start +20[0-9-]{8} [0-9:]{8} "
uncadapt report "$recording" --csv >"$csv"
# shellcheck disable=SC2046
set -- $(awk '$1 == "mem.read" && $2 == "node0" { print $3, $5, $7, $9 }' "$out")
ktap_within "report has the mean" "$1e9" "$(mean node0 mem.read)"
ktap_within "report has the minimum" "$2e9" "$(values node0 mem.read | sort -g | head -n 1)"
ktap_within "report has the maximum" "$3e9" "$(values node0 mem.read | sort -g | tail -n 1)"
ktap_within "report has the total" "$4" "$(awk -v rate="$1" '/^duration/ { print $2 * rate }' "$out")"
ktap_within "a recording's rows add up" "$(mean node0 power.package)" 90
steady "a recording's rows are right" cpu2 freq.busy 3e9 1

printf '=a,"b\134' >/proc/sys/kernel/hostname
measure -e power.package -d node0 -- true
uncadapt stat -e power.package -d node0 --json -o "$out" -- true
hostname "$UNCADAPT_MACHINE"
ktap_equal "CSV keeps text as text" "$(sed -n 's/.*,W,//p' "$csv")" "\"'=a,\"\"b\\\""
ktap_equal "JSON escapes text" "$(jq -r .host "$out")" "=a,\"b\\"

ktap_done
