#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# What "uncadapt export" gives an ordinary user, as Debian's node_exporter and promtool see it.
# machines: haswell
# kernels: newest
# timeout: 300
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/export.sh

PATH=$PATH:$UNCADAPT_TOP/build/kernels/prometheus
busybox ip link set lo up

# The manual's example, whose node_exporter then serves the rest of this test.
example_of Documentation/prometheus.md >"$TMPDIR/example"
cd "$TMPDIR" || exit
# shellcheck disable=SC1091
. ./example >"$out" 2>"$err"
exporter=$!
has 'power_package_peak_watts{node="0"}' 100 2
has 'mem_total_peak_bytes_per_second{node="0"}' 15e9
kill $exporter
finish
chmod 777 textfiles
file=$TMPDIR/textfiles/uncadapt.prom

# Counts up to a standstill, so that the totals can be compared exactly.
load() {
	sim set node0 power.package "$1"
	sim set node0 mem.read "$2"
}

load 0 0
joules=$(sim total node0 power.package)
bytes=$(sim total node0 mem.read)
sim set cpu3 freq.busy 2e9
sim set node1 temp.package 71

uncadapt policy load --user 1001 monitor
setpriv --reuid=1001 --regid=1001 --clear-groups uncadapt export -I 5s -o "$file" \
	-e power.package,energy.dram,mem.read,freq.busy,cstate.c6,temp.package \
	-e 'uncore_imc/cas_count_write/,uncore_imc_0/event=0x04,umask=0x0c,name=a"b\c/' 2>"$err" &
exporter=$!
next_version

load 100 10e9
sleep 1
load 250 40e9
sleep 0.5
load 0 0
next_version
kill -STOP "$exporter"
joules=$(awk "BEGIN { print $(sim total node0 power.package) - $joules }")
bytes=$(awk "BEGIN { printf \"%f\", $(sim total node0 mem.read) - $bytes }")

run curl -s http://127.0.0.1:9100/metrics
shows "node_exporter reads the file" '^node_textfile_scrape_error 0$'
ktap_equal "and passes every line on" "$(grep -c ^uncadapt_ "$out")" "$(grep -c ^uncadapt_ "$file")"
has 'power_package_joules_total{node="0"}' "$joules" 0.1
has 'mem_read_bytes_total{node="0"}' "$bytes" 0.1
has 'power_package_peak_watts{node="0"}' 250 2
has 'mem_read_peak_bytes_per_second{node="0"}' 40e9
has 'power_package_peak_watts{node="1"}' 100 2
has 'energy_dram_peak_watts{node="1"}' 20 2
has 'freq_busy_hertz{cpu="3",node="1"}' 2e9
has 'freq_busy_hertz{cpu="0",node="0"}' 3e9
has 'cstate_c6_ratio{cpu="0",node="0"}' 0.3
has 'temp_package_celsius{node="1"}' 71
has 'event_peak_bytes_per_second{event="uncore_imc/cas_count_write/",node="1"}' 5e9
shows "quotes in a name stay text" '^uncadapt_event_total\{event="a\\"b\\\\c",node="0"\} [1-9]'
shows "a total is a counter" '^# TYPE uncadapt_mem_read_bytes_total counter$'
shows "a peak is a gauge" '^# TYPE uncadapt_power_package_peak_watts gauge$'

kill -CONT "$exporter"
next_version
next_version
cp "$file" "$out"
ktap_equal "a peak ends with its interval" "$(metric 'power_package_peak_watts{node="0"}')" 0
has 'power_package_joules_total{node="0"}' "$joules" 0.1

uncadapt policy drop monitor
finish
said "a withdrawn grant ends it" 1 "grant"
ktap_equal "and leaves no stale file" "$(find "$TMPDIR" -name '*.prom*')" ""

run uncadapt export -e 'power.*,energy.*,mem.*,link.*,l3.*,throttle.*,freq.*,cstate.*,temp.*,ipc' \
	-e 'aperf,msr:0x10,uncore_imc/cas_count_read/,power/energy-pkg/,unc_m_cas_count.wr'
has 'ipc{node="0",cpu="0"}' 1.5
ktap_ok "promtool passes every kind of metric" promtool check metrics <"$out"

ktap_done
