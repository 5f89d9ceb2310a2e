#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Each chip does what its column of the table in Documentation/metrics.md says.
# machines: sandybridge ivybridge haswell haswell-snc broadwell knl skylake cascadelake-ap icelake sapphirerapids xeon-max emeraldrapids graniterapids zen2 zen3 zen4 zen5 alderlake unlisted
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh

case $UNCADAPT_MACHINE in
sandybridge) column=SNB ;;
ivybridge) column=IVB ;;
haswell*) column=HSW ;;
broadwell) column=BDW ;;
knl) column=KNL ;;
skylake | cascadelake-ap) column=SKX ;;
icelake) column=ICX ;;
sapphirerapids) column=SPR ;;
xeon-max) column=Max ;;
emeraldrapids) column=EMR ;;
graniterapids) column=GNR ;;
zen?) column=Zen${UNCADAPT_MACHINE#zen} ;;
alderlake) column=ADL ;;
unlisted) column=Other ;;
esac

# No two are alike, so that one counter taken for another shows.
while read -r quantity value; do
	sim set all "$quantity" "$value"
	echo "$quantity $value"
done >"$TMPDIR/set" <<-END
	power.package 143.5
	power.dram 31.25
	power.core 11
	power.psys 620
	mem.read 21e9
	mem.write 7e9
	hbm.read 300e9
	hbm.write 90e9
	link.tx 3e9
	l3.access 9e7
	l3.miss 7e6
	throttle.package 45
	throttle.dram 35
	busy 40
	freq.busy 3.3e9
	freq.uncore 2.7e9
	cstate.c1 9
	cstate.c3 6
	cstate.c6 27
	cstate.c7 13
	cstate.pc2 5
	cstate.pc3 3
	cstate.pc6 17
	cstate.pc7 2
	temp.core 71
	temp.package 77
	ipc 2.25
	flops.dp 12e9
	flops.sp 5e9
END
echo "freq.base $(sim get all freq.base)" >>"$TMPDIR/set"

# Each line of "marks" is a metric and its mark.
awk -F ' *[|] *' -v heading="$column" '
	$2 == "Metric" { for (i = 3; i < NF; i++) if ($i == heading) column = i }
	!NF { column = 0 }
	column && $2 ~ /^`/ {
		gsub(/`/, "", $2)
		for (i = split($2, names, ", "); i; i--)
			print names[i], $column
	}' Documentation/metrics.md >"$TMPDIR/marks"

# second_opinion METRIC: perf's event, and what a count of it is in the metric's unit times seconds.
second_opinion() {
	package=cstate_pkg
	[ ! -d /sys/bus/event_source/devices/cstate_die ] || package=cstate_die
	case $column:$1 in
	*:power.package) echo power/energy-pkg/ 1 ;;
	*:power.dram) echo power/energy-ram/ 1 ;;
	*:power.core) echo power/energy-cores/ 1 ;;
	*:power.psys) echo power/energy-psys/ 1 ;;
	KNL:mem.read) echo uncore_imc/event=3,umask=1/ 64 ;;
	KNL:mem.write) echo uncore_imc/event=3,umask=2/ 64 ;;
	KNL:hbm.read) echo uncore_edc_eclk/event=1,umask=1/ 64 ;;
	KNL:hbm.write) echo uncore_edc_eclk/event=2,umask=1/ 64 ;;
	*:mem.read | *:mem.write) echo "uncore_imc/cas_count_${1#mem.}/" 1048576 ;;
	SKX:link.tx) echo uncore_upi/event=2,umask=0xf/ 7.1111 ;;
	*:link.tx) echo uncore_qpi/event=0,umask=2/ 8 ;;
	*:freq.uncore) echo uncore_ubox/event=0xff/ 1 ;;
	*:cstate.c?) echo "cstate_core/${1#cstate.}-residency/" 1e-7 ;;
	*:cstate.pc?) echo "$package/${1#cstate.p}-residency/" 1e-7 ;;
	esac
}

events=
while read -r metric mark; do
	[ "$mark" != L ] || second_opinion "$metric" | while read -r event worth; do
		echo "$metric $event $worth"
	done
done <"$TMPDIR/marks" >"$TMPDIR/opinions"
while read -r _ event _; do
	events="$events -e $event"
done <"$TMPDIR/opinions"
: >"$TMPDIR/perf"
# shellcheck disable=SC2086
[ -z "$events" ] || perf stat -a -A --no-merge -x ';' -o "$TMPDIR/perf" $events sleep 2

measure -e '*' -- sleep 2
uncadapt list >"$TMPDIR/list"

awk -v cpus="$(nproc)" -v machine="$UNCADAPT_MACHINE" -f selftests/lib/metrics.awk \
	"$TMPDIR/set" "$TMPDIR/opinions" "$TMPDIR/list" FS=';' "$TMPDIR/perf" FS=, "$csv" \
	FS=' ' "$TMPDIR/marks" >"$TMPDIR/verdicts"
while IFS='|' read -r name faults; do
	ktap_equal "$name" "$faults" ""
done <"$TMPDIR/verdicts"
ktap_equal "every metric was judged" "$(wc -l <"$TMPDIR/verdicts")" \
	"$(grep -E '^[a-z0-9.]+ ' "$TMPDIR/list" | grep -Evc '^(name |uncore\.|prefetch\.|turbo |c1e )')"

# refused METRIC REGEX
refused() {
	fails "$1 is refused with its reason" 1 "$1 is unavailable: .*$2" uncadapt stat -e "$1" -- true
}

case $UNCADAPT_MACHINE in
sandybridge) refused flops.dp "count an operation again" ;;
haswell) refused intensity "Haswell has no event" ;;
knl) refused flops.total "whatever their width" ;;
skylake) refused cstate.c3 "no counter for that C-state" ;;
sapphirerapids) refused hbm.total "only Xeon Max" ;;
zen2) refused mem.read "use mem.total" ;;
zen4) refused flops.dp "use flops.total" ;;
alderlake) refused throttle.dram "stuck at 0" ;;
unlisted) refused flops.dp "no formula .* model 0x66; a site file" ;;
esac

measure -- sleep 0.1
ktap_equal "the default set fits" "$(grep -v 'mem.total is an estimate' "$err"; grep ',,' "$csv")" ""
ktap_done
