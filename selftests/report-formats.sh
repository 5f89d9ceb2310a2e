#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The formats for other programs to draw. "make check-report" has the page in a browser.
# machines: host
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/report.sh

a=$TMPDIR/a.unc b=$TMPDIR/b.unc trace=$TMPDIR/trace
host='=n1,"' name='</script><!--<script>"\%s é'
make_recording "$host" 1800000000 10000 1000 4 "$name" >"$a"
make_recording n2 1800000002.5 20000 500 2 >"$b"

# has NAME FILTER: it is true of the JSON in $out.
has() {
	# shellcheck disable=SC2016
	ktap_ok "$1" jq -e --arg host "$host" --arg name "$name" '
		def pid($process): first(.traceEvents[] | select(.args.name == $process) | .pid);
		def points($process; $event): pid($process) as $pid |
			[.traceEvents[] | select(.ph == "C" and .pid == $pid and .name == $event) | [.ts, .args[]]];
		def series($device; $event): first(.series[] | select(.device == $device and .name == $event));
		'"$2" "$out"
}

run uncadapt report "$a" "$b" --csv
shows "CSV keeps a spreadsheet from running a name" ",\"'=n1,\"\"\"$"
run uncadapt report "$a" "$b" --json
# shellcheck disable=SC2016
{
	has "JSON keeps names" 'any(.values[]; .host == $host and .event == "sw:" + $name)'

	run uncadapt report "$a" "$b" --perfetto
	has "Perfetto: a value stands at the start of its interval" \
		'points($host + " node0"; "power.package") | length == 1001 and .[99:101] == [[990000, 100], [1000000, 200]]'
	has "a level at its end" 'points($host + " node0"; "temp.package")[0] == [10000, 50]'
	has "a later host starts later" 'points("n2 cpu1"; "freq.busy")[0] == [2500000, 1e9]'
	has "a region falls to 0 when it is left" \
		'points($host + " pid42"; "region:" + $name + ":time")[99:102] == [[1990000, 0.01], [2000000, 0], [3000000, 0.01]]'
	has "a gap is a slice, and has no values" 'pid($host + " node1") as $pid |
		any(.traceEvents[]; .pid == $pid and .name == "invalid" and .ts == 6e6 and .dur == 1e6) and
		(points($host + " node1"; "mem.read") | all(.[0] < 6e6 or .[0] >= 7e6))'
}

run uncadapt report "$a" "$b" --otf2 -o "$trace"
run otf2-print -Werror -A "$trace/traces.otf2"
ktap_equal "otf2-print accepts the trace" "$status $(cat "$err")" "0 "
ktap_ok "it keeps names" grep -qF "Name: \"sw:$name\"" "$out"
shows "it has each host" '^SYSTEM_TREE_NODE .*Name: "n2"'
shows "and units" '^METRIC_MEMBER .*"mem.read".*ABSOLUTE_LAST.*Unit: "B/s"'
shows "the spike is in its place" '^METRIC +0 +3330000000 .*"mem.read".*DOUBLE; (9e\+10|90000000000)'
shows "a gap is not a number" '^METRIC +1 +7000000000 .*"temp.package".*DOUBLE; nan'
ktap_equal "no value is missing" "$(grep -c '^METRIC .*"temp.package"' "$out")" 2852
fails "an earlier trace is kept" 1 "holds a trace" uncadapt report "$a" --otf2 -o "$trace"
fails "OTF2 with no directory" 2 "-o DIRECTORY" uncadapt report "$a" --otf2
fails "OTF2 in a file" 1 "cannot write the trace" uncadapt report "$a" --otf2 -o "$b/x"
fails "OTF2 with no room" 1 "cannot write the trace" \
	sh -c "ulimit -f 8; uncadapt report $a --otf2 -o $TMPDIR/full"
fails "these formats are not stat's" 2 "'--html'" uncadapt stat --html

(cd "$TMPDIR" && cp a.unc run.unc && cp a.unc job-n1.unc && cp b.unc job-n2.unc)
run uncadapt report "$a" --html -o "$TMPDIR/page.html"
if grep -q 'built without uPlot' "$err" && ! command -v npm >/dev/null; then
	ktap_skip "HTML" "uPlot comes through npm"
	ktap_done
fi
ktap_equal "a name cannot end the page's script" "$(grep -o '</script\|<!--<' "$TMPDIR/page.html" | wc -l)" 3
sed -n '/id="data">/,/<\/script>/p' "$TMPDIR/page.html" | sed 's/.*id="data">//; s/<\/script>//' >"$out"
# shellcheck disable=SC2016
has "the page has the totals, the spike and the gap" '(series("pid42"; "sw:" + $name).sum | add) == 5000 and
	(series("node0"; "mem.read").max | max) == 9e10 and
	([series("node1"; "mem.read", "temp.package").gaps | length] == [100, 100]) and
	(series("cpu0"; "freq.busy") | (.sum | add) / (.weight | add) / 1e6 | round) == 2818'
head -c 20000 "$a" >"$b"
echo noise >>"$b"
tail -c +20001 "$a" >>"$b"
fails "a damaged recording" 1 "damaged" uncadapt report "$b" --html
ktap_equal "gets no page" "$(cat "$out")" ""
example_of Documentation/report.md >"$TMPDIR/example"
ktap_ok "the manual's examples run" sh -c "cd $TMPDIR && sh -e example >/dev/null && test -s run.html"

ktap_done
