#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# report's choice of a span, series and period, and its merging. make-recording.c has the values.
# machines: host
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/report.sh

a=$TMPDIR/a.unc b=$TMPDIR/b.unc
make_recording n1 1800000000 10000 1000 4 solve >"$a"
make_recording n2 1800000002.505 20000 500 2 >"$b"

# to_csv ARGUMENT...
to_csv() {
	run uncadapt report --csv -o "$csv" "$@"
	[ "$status" = 0 ] || ktap_fail "report $*" "$(cat "$err")"
}

# sums: of each amount, and of each rate times its seconds.
sums() {
	awk -F, 'NR > 1 {
		key = $2 " " $3
		if ($5 ~ /^(count|s|J|B)$/) sum[key] += $4
		if ($5 ~ /^(W|B\/s)$/) sum[key] += $4 * ($1 - last[key])
		last[key] = $1
	} END { for (key in sum) printf "%s %.7g\n", key, sum[key] }' "$csv" | sort
}

to_csv "$a"
cp "$csv" "$TMPDIR/all.csv"
whole=$(sums)
ktap_match "the recording has what it was given" "$whole" '^node0 power.package 1500$'
for period in 20ms 70ms 1s 1000s; do
	to_csv "$a" -I $period
	ktap_equal "-I $period keeps every total" "$(sums)" "$whole"
done
to_csv "$a" -I 2s
ktap_equal "a ratio is formed from sums" "$(values cpu0 freq.busy | sort -u)" 2818181818
ktap_equal "a rate is the mean" "$(values node0 power.package | xargs)" "150 150 150 150 150"
ktap_equal "a level is the last reading" "$(values node0 temp.package | sort -u)" 70
ktap_equal "a gap stays, with what was measured beside it" \
	"$(awk -F, '$2 == "node1" && $3 == "power.package" { print $1 + 0 ":" $4 }' "$csv" | xargs)" \
	"2:150 4:150 6:150 7: 8:200 10:150"
ktap_equal "a region is on the same grid" \
	"$(awk -F, '$3 == "region:solve:calls" { print $1 + 0 ":" $4 }' "$csv" | xargs)" \
	"2:1 4:1 6:1 8:1 10:1"
to_csv "$a" -I 1ms
ktap_match "a shorter period cannot be had" "$(cat "$err")" "keeps its period"
# It differs only in the temperature that ends the time offline.
cp "$csv" "$TMPDIR/same.csv"
ktap_equal "and changes nothing else" "$(diff "$TMPDIR/all.csv" "$csv" | grep '^>')" \
	"> 7.000000000,node1,temp.package,,degC,n1"

: >"$TMPDIR/parts.csv"
for span in "--to 1234ms" "--from 1234ms --to 6.5" "--from=6.5s"; do
	# shellcheck disable=SC2086
	to_csv "$a" $span
	tail -n +2 "$csv" >>"$TMPDIR/parts.csv"
done
ktap_equal "adjoining spans have each row once" "$(tail -n +2 "$TMPDIR/same.csv" | cmp - "$TMPDIR/parts.csv")" ""
run uncadapt report "$a" --from 2s --to 4s
shows "the table has the span's length" '^duration +2\.00 s$'
shows "and its totals" '^power\.package +all +300\.00 W +600\.00 J$'
shows "its ratios" '^freq\.busy +all +2\.82 GHz$'
shows "its counters" '^sw:solve +1,000$'
shows "and its regions" '^solve +1 +1\.00 s +400\.00 J '
run uncadapt report "$a" --from 5s --to 6.5s
shows "a total with a gap in the span is marked" '^power\.package +node1 .* J\*$'
run uncadapt report "$a" --from 8s
shows "one with a gap before it is not" '^power\.package +node1 .* 300\.00 J$'

to_csv "$a" -e 'POWER.*, freq.busy' -d cpu3
ktap_equal "-e and -d choose, and a CPU brings its package" \
	"$(tail -n +2 "$csv" | cut -d, -f2,3 | grep -v ^pid | sort -u | xargs)" \
	"cpu3,freq.busy node1,power.package"
to_csv "$a" -d node0
ktap_equal "a package brings its CPUs" "$(devices freq.busy)" "cpu0 cpu1"
ktap_equal "a region's share is of the chosen devices" "$(values pid42 region:solve:power.package | sort -u)" 2
to_csv "$a" -e sw:SOL?E
ktap_equal "sw: chooses a counter" "$(devices sw:solve) $(devices mem.read)" "pid42 "
to_csv "$a" -e sw:other,mem.read
ktap_equal "and leaves out the rest" "$(devices sw:solve)" ""
ktap_match "one that matches none gets a remark" "$(cat "$err")" "no counter.*'sw:other'"
run uncadapt report "$a" -d cpu1-3
shows "each core counts once, whichever CPUs are chosen" '^core\.cycles +all +3,000,000$'

to_csv "$b" "$a"
ktap_ok "merged rows are in order of time" sh -c "tail -n +2 $csv | sort -c -s -n -t, -k1,1"
ktap_equal "the later host is shifted by the wall clock" "$(grep -m1 ',n2$' "$csv")" \
	"2.525000000,node0,power.package,100,W,n2"
ktap_equal "the earlier one is as it was" "$(grep -v ',n2$' "$csv" | cmp - "$TMPDIR/all.csv")" ""
to_csv "$a" "$b" --from 4s --to 6s -I 1s -e mem.read -d node1
ktap_equal "a span and a period are on the common timeline" \
	"$(awk -F, '$3 == "mem.read" { print $6 ":" $1 + 0 }' "$csv" | xargs)" "n1:5 n2:5.005 n1:6 n2:6.005"
run uncadapt report "$a" "$b" --json
ktap_ok "merged JSON names each host" jq -e '.start_unix_s == 1800000000 and
	[.recordings[] | [.host, .complete]] == [["n1", true], ["n2", true]] and
	([.values[].host] | unique) == ["n1", "n2"]' "$out"
run uncadapt report "$a" "$b" --to 4s
shows "the table sums over hosts" '^power\.package +1\.60 kJ$'
make_recording n1 1800000001 10000 100 2 >"$TMPDIR/again.unc"
run uncadapt report "$a" "$TMPDIR/again.unc"
ktap_equal "but not over one host's recordings" "$status $(grep -c 'all hosts' "$out")" "0 0"

fails "one recording twice" 1 "same recording" uncadapt report "$a" "$a"
fails "the second input as the output" 1 "being read" sh -c "uncadapt report $a $b --csv >>$b"
fails "an event that was not recorded" 1 "'mem.write'.*mem\.read" uncadapt report "$a" -e mem.write
fails "a device likewise" 1 "b.unc: .*cpu3 in the recording" uncadapt report "$a" "$b" -d cpu3
fails "a span past the end" 1 "sample is at 10\.00 s" uncadapt report "$a" --from 11s
fails "a span that runs backwards" 2 "--to" uncadapt report "$a" --from 2s --to 1s
for time in 1h -1s '' nan 1e30; do
	fails "a time of '$time'" 2 "not a time" uncadapt report "$a" --from "$time"
done
fails "a span for stat" 2 "'--from'" uncadapt stat --from 1s

# The pipe holds it up until the line has been seen.
script -qfec "{ head -c 9000 $a; until grep -q reading $out; do sleep 0.05; done; tail -c +9001 $a; } |
	uncadapt report - --csv -o $csv" /dev/null >"$out" </dev/null &
{ head -c 9000 "$a"; sleep 0.8; tail -c +9001 "$a"; } | uncadapt report - >/dev/null 2>"$err"
wait
ktap_match "long work shows progress on a terminal, and erases it" "$(tr '\r' '<' <"$out")" 'reading .< +<'
ktap_equal "and none elsewhere" "$(grep -c reading "$err")" 0
ktap_ok "nor does it harm the rows" cmp "$csv" "$TMPDIR/all.csv"

ktap_done
