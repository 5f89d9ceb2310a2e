#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A site's own metrics: their values and totals, how files are found, and what faults cost.
# machines: sapphirerapids
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh

site=$TMPDIR/site.metrics
export UNCADAPT_METRICS="$site"
sim set node1 power.package 200
sim set node1 freq.uncore 1.6e9
sim set cpu2 cstate.c6 50

# totals EVENT VALUE: the figure for all devices in the summary in $out, without its prefix.
totals() {
	ktap_within "$1 is $2 in all" \
		"$(awk -v event="$1" '$1 == event && $2 == "all" { print $3 }' "$out" | tr -d ,)" "$2"
}

# The manual's own example.
awk '/^...$/ { shown = 0 } shown; /^...ini$/ { shown = 1 }' Documentation/metrics.md >"$site"
cat >>"$site" <<-'END'
	[power.node]
	formula = power.package + power.dram + 20
	unit = W
	[energy.node]
	formula = energy.package + 20 * seconds
	unit = J
	[kilowatts]
	formula = power.package / 1e3
	unit = kW
	[kilowatts.mean]
	formula = kilowatts
	unit = kW
	total = mean
	[per_flop]
	formula = 1e9 * power.package / flops.dp
	unit = nJ
	[miss_ratio]
	formula = l3.miss / l3.access
	unit = 1
	[c6.node]
	formula = cstate.c6
	unit = %
	device = node
	[fahrenheit]
	formula = temp.package * 9 / 5 + 32
	unit = degF
	[precedence]
	formula = power.dram * (2 ^ 3 ^ 2 - -2 ^ 2 - 8 / 4 / 2 - 0x10 * .5)
	unit = W
	[mem.write]
	formula = 2 * mem.read
	[mem.write]
	formula = 3 * mem.read
	chips = zen4, SapphireRapids
	[mem.write]
	formula = 4 * mem.read
	unit = other
	chips = haswell-ep 25:1
END
events=flops.per_joule,power.of_tdp,power.node,energy.node,kilowatts,kilowatts.mean,per_flop
events=$events,c6.node,fahrenheit,precedence,mem.total,mem.write,freq.uncore
run uncadapt record -e $events -I 1s -o "$TMPDIR/recording" -- sleep 10
ktap_equal "a sound file draws no remark" "$status $(grep metrics "$err")" "0 "
UNCADAPT_METRICS='' uncadapt report "$TMPDIR/recording" >"$out"
totals flops.per_joule 58.82e6
totals power.of_tdp 100
totals power.node 380
totals energy.node 3.4
totals kilowatts 0.3
totals kilowatts.mean 0.15
totals per_flop 18.75
totals c6.node 35
totals fahrenheit 140
totals precedence 20.28
totals mem.total 80
totals freq.uncore 2

measure -e miss_ratio,per_flop,mem.write -- sleep 1
reads node1 miss_ratio 0.25
reads node1 per_flop 25
ktap_match "a replaced metric keeps its unit" "$(cat "$csv")" ',mem.write,[^,]*,B/s,'
run uncadapt list per_joule
shows "a site's metric is listed" '^flops.per_joule +1/J +node +Operations for each joule'
fails "a section with no unit is no event" 1 'site.metrics:7: it has no unit' \
	uncadapt stat -e tdp -- true

# works NAME TEXT: a file with this text, a printf format, defines "x" as 40 W.
works() {
	# shellcheck disable=SC2059
	printf "$2" >"$site"
	measure -e x -d node0 -- sleep 0.5
	ktap_within "$1" "$(cat "$err")$(values node0 x)" 40
}

works "BOM, CRLF and no last newline" '\357\273\277[x]\r\nunit=W\r\n\r\nformula=2*power.dram'
works "odd blanks, capitals and comments" \
	'# a\n\t[ X ]\t# b\n\tUNIT\302\240=\tW\nFormula = 2 *\tPOWER.DRAM # c\n\n'

printf '[x]\nunit = W\nformula = 0 * power.dram\n' >"$TMPDIR/10.metrics"
printf 'not metrics' >"$TMPDIR/notes.txt"
mkdir -p /etc/uncadapt/metrics.d
printf '[two]\nformula = 2\n[x]\nformula = 7' >/etc/uncadapt/metrics.d/test.metrics
UNCADAPT_METRICS=:$TMPDIR:
works "/etc comes first, then a directory's files by name" '[x]\nformula = two * power.dram'
rm /etc/uncadapt/metrics.d/test.metrics "$TMPDIR/10.metrics"
UNCADAPT_METRICS=$site

# faulty NAME REGEX TEXT: "x" is refused, if the file has this text after "[x]" and a unit.
faulty() {
	# shellcheck disable=SC2059
	printf "[x]\nunit = W\n$3" >"$site"
	fails "$1" 1 "site.metrics:$2" uncadapt stat -e x -- true
}

faulty "no formula" '1: this section has no formula' ''
faulty "an unknown key" "3: unknown key 'formular'" 'formular = 1'
faulty "a key twice" '3: this section has its unit already' 'unit = J'
faulty "an unknown chip" "3: unknown chip 'zen44'; did you mean 'zen4'" 'chips = zen44'
faulty "an unknown device" "3: 'socket' is neither cpu nor node" 'device = socket'
faulty "a control character" '3: the line has a control character' 'description = \033[2J'
faulty "a unit that is not plain" "4: 'a,b' is not a unit" '[x]\nunit = a,b'
faulty "a long line" '3: the line is longer than 4096' "formula = $(printf %05000d 1)"
faulty "a missing term" '3: its formula ends where a number' 'formula = power.dram +'
faulty "a decimal comma" "3: its formula has ',5" 'formula = 1,5 * power.dram'
faulty "an unknown name" "3: .*'power.darm'; did you mean 'power.dram'" 'formula = power.darm'
faulty "a formula that reads nothing" '3: its formula reads nothing' 'formula = 2 * rapl_unit / seconds'
faulty "a circle" '3: x is defined in terms of itself' 'formula = y\n[y]\nformula = x + x'
faulty "a fault in what it uses" '5: its formula ends' 'formula = y\n[y]\nformula = (1'
faulty "deep nesting" '3: its formula nests more than 64' "formula = $(printf %02000d 0 | tr 0 '(')"
faulty "the machine's energy with a node's" '3: its formula mixes' 'formula = power.psys - power.dram'
faulty "doubling" '[0-9]+: its formula expands to more than 1024' "formula = power.dram * d0$(
	seq 0 49 | awk '{ printf "\n[d%d]\nformula = d%d + d%d", $1, $1 + 1, $1 + 1 }'
)\n[d50]\nformula = 1"

printf '[1x]\nunit = W\n[y]\nformula = (\nunit = W\n[x]\nformula = 2 * power.dram\nunit = W\n' >"$site"
mkfifo "$TMPDIR/pipe.metrics"
printf '[\0z\0]\0' >"$TMPDIR/utf16.metrics"
UNCADAPT_METRICS=$TMPDIR:$TMPDIR/missing
measure -e x,mem.read -- sleep 0.5
reads node0 x 40
uncadapt list >"$out"
for fault in "site.metrics:1: '1x'" site.metrics:4: pipe.metrics: utf16.metrics: /missing:; do
	ktap_match "$fault is reported beside other events" "$(cat "$err")" "$fault"
	shows "$fault is listed" "$fault"
done
fails "an unknown event points to the faults" 1 "unknown event 'z'.*pipe.metrics" \
	uncadapt stat -e z -- true
ktap_done
