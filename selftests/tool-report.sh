#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A recording of any format must open in every later release, cut short or not. A damaged one must not.
# machines: host
# timeout: 600
. selftests/lib/ktap.sh
. selftests/lib/tool.sh

recording=selftests/data/format-1.unc
expected=selftests/data/format-1.csv
copy=$TMPDIR/copy.unc
size=$(wc -c <"$recording")

run uncadapt report "$recording" --csv
ktap_equal "CSV" "$status $(cat "$err")$(diff "$expected" "$out")" "0 "
# shellcheck disable=SC2002
cat "$recording" | uncadapt report - --csv -o "$csv"
ktap_ok "from a pipe, to a file" cmp "$expected" "$csv"

run uncadapt report --json "$recording"
# shellcheck disable=SC2016
ktap_ok "JSON has the same values" jq -e --rawfile csv "$expected" '.complete and
	[.values[] | [.time_s, .device, .event, .value, .unit]] ==
	[$csv | split("\n")[1:-1][] | split(",") |
		[(.[0] | tonumber), .[1], .[2], (.[3] | tonumber? // null), .[4]]]' "$out"

run uncadapt report "$recording"
shows "the table has the host" '^host +haswell$'
shows "the table has the chip" '^chip +.*Haswell-EP'
shows "the table has the ticks" '^ticks +[1-9][0-9]* delivered, 0 lost, 0 missed$'
shows "the table has each series" '^mem\.read +node1( +10\.00 GB/s){3} +[0-9.]+ GB$'

cp "$recording" "$copy"
ln "$copy" "$TMPDIR/link"
fails "the recording is not its own output" 1 "being read" uncadapt report "$copy" -o "$TMPDIR/link"
fails "nor by redirection" 1 "being read" sh -c "uncadapt report $copy >>$copy"
ktap_ok "and is unharmed" cmp "$recording" "$copy"
fails "a full disk" 1 "No space left" uncadapt report "$copy" --csv -o /dev/full
fails "no such file" 1 "'absent.unc'.*No such file" uncadapt report absent.unc
fails "a directory" 1 "directory" uncadapt report selftests
fails "an empty file" 1 "recording" uncadapt report /dev/null
fails "another kind of file" 1 "recording" uncadapt report Makefile -o "$csv"
ktap_ok "which costs no output file" cmp "$expected" "$csv"

# Whatever happened to $copy, there is one line about it, and no row that differs from the original.
report_copy() {
	run uncadapt report "$copy" --csv
	[ "$status" -le 1 ] && [ "$(wc -l <"$err")" = 1 ] &&
		cmp -s -n "$(wc -c <"$out")" "$out" "$expected"
}

run uncadapt report selftests/data/format-2.unc --csv
ktap_equal "format 2, with software counters" "$status $(diff selftests/data/format-2.csv "$out")" "0 "
ktap_match "and what its recorder had to say" "$(cat "$err")" 'some regions were not measured'

wrong='' readable='' rows=0
for length in $(seq 0 $((size - 1))); do
	head -c "$length" "$recording" >"$copy"
	report_copy || wrong="$wrong $length"
	# Once the description is whole, every length is readable, and a longer one has no less.
	[ "$status" != 0 ] || readable=1
	[ -n "$readable" ] || continue
	before=$rows rows=$(wc -l <"$out")
	[ "$status" = 0 ] && [ "$rows" -ge "$before" ] && grep -q truncated "$err" ||
		wrong="$wrong $length"
done
ktap_equal "every truncation is read up to its last whole record" "$wrong" ""
ktap_ok "which at the end is nearly all" test "$rows" -gt $(($(wc -l <"$expected") / 2))
uncadapt report "$copy" --json >"$out" 2>/dev/null
ktap_ok "JSON says that it is incomplete" jq -e '.complete == false' "$out"

wrong='' offset=0
for byte in $(od -An -v -tu1 "$recording"); do
	{
		head -c "$offset" "$recording"
		printf '%b' "\\0$(printf %o $((byte ^ (1 << offset % 8))))"
		tail -c +$((offset + 2)) "$recording"
	} >"$copy"
	report_copy && [ "$status" = 1 ] || wrong="$wrong $offset"
	offset=$((offset + 1))
done
ktap_equal "a flipped bit in any byte is refused" "$wrong" ""
fails "damage is named" 1 "damaged" uncadapt report "$copy"
ktap_equal "and gets no table" "$(cat "$out")" ""

ktap_done
