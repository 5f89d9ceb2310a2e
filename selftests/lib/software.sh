# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC2154
# Picks software counters out of $csv. Needs tool.sh.

PATH=$UNCADAPT_BUILD/selftests/software:$PATH

# each EVENT: its values in all processes, on one line.
each() {
	awk -F, -v event="$1" '$3 == event { print $4 == "" ? "invalid" : $4 }' "$csv" | xargs
}

# sum EVENT
sum() {
	awk -F, -v event="$1" '$3 == event { sum += $4 } END { printf "%.12g\n", sum }' "$csv"
}

# names: of the software counters, on one line.
names() {
	awk -F, '$3 ~ /^sw:/ && !seen[$3]++ { print $3 }' "$csv" | xargs
}

# record ARGUMENT...: into $recording, and its intervals into $csv.
recording=$TMPDIR/run.unc
record() {
	run uncadapt record -o "$recording" "$@"
	[ "$status" = 0 ] || ktap_fail "uncadapt record $*" "status $status: $(cat "$err")"
	uncadapt report "$recording" --csv -o "$csv" 2>"$TMPDIR/remarks"
}
