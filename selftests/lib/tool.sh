# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# Runs the uncadapt tool and picks its output apart. Needs ktap.sh.

csv=$TMPDIR/values.csv
out=$TMPDIR/stdout
err=$TMPDIR/stderr

# run COMMAND...: leaves its output in $out and $err, and sets $status.
run() {
	"$@" >"$out" 2>"$err" && status=0 || status=$?
}

# measure ARGUMENT...: "uncadapt stat" into $csv.
measure() {
	: >"$csv"
	run uncadapt stat --csv -o "$csv" "$@"
	[ "$status" = 0 ] || ktap_fail "uncadapt stat $*" "status $status: $(cat "$err")"
}

# measure_script SCRIPT ARGUMENT...: the same around a shell script that may call sim.
measure_script() {
	tool_script=$1
	shift
	measure "$@" -- sh -ec ". selftests/lib/sim.sh; $tool_script"
}

# values DEVICE EVENT: from $csv, one on each line.
values() {
	awk -F, -v device="$1" -v event="$2" '$2 == device && $3 == event { print $4 }' "$csv"
}

# devices EVENT: those in $csv, on one line.
devices() {
	awk -F, -v event="$1" '$3 == event && !seen[$2]++ { print $2 }' "$csv" | xargs
}

# mean DEVICE EVENT: of a rate in $csv, weighted by the length of each interval.
mean() {
	awk -F, -v device="$1" -v event="$2" '$2 == device && $3 == event {
		sum += $4 * ($1 - last)
		last = $1
	} END { printf "%f\n", sum / last }' "$csv"
}

# reads DEVICE EVENT VALUE: the one value in $csv is right within 1 %.
reads() {
	ktap_within "${context:+$context: }$2 on $1 is $3" "$(values "$1" "$2")" "$3"
}

# steady NAME DEVICE EVENT VALUE EDGE: each interval is right within 1 %, but EDGE at either end.
steady() {
	ktap_equal "$1" "$(values "$2" "$3" | awk -v want="$4" -v edge="$5" '{ got[NR] = $1 } END {
		if (NR <= 2 * edge)
			print "only", NR, "intervals"
		for (i = edge + 1; i <= NR - edge && wrong < 5; i++)
			if ((got[i] < want * 0.99 || got[i] > want * 1.01) && ++wrong)
				print "interval", i, "is", got[i]
	}')" ""
}

# said NAME STATUS REGEX: the last run exited so, with one line on standard error, which matches.
said() {
	if [ "$status" = "$2" ] && [ "$(wc -l <"$err")" = 1 ]; then
		ktap_match "$1" "$(cat "$err")" "^uncadapt: .*($3)"
	else
		ktap_fail "$1" "expected status $2 and one line, got $status: $(cat "$err")"
	fi
}

# fails NAME STATUS REGEX COMMAND...
fails() {
	tool_name=$1 tool_status=$2 tool_regex=$3
	shift 3
	run "$@"
	said "$tool_name" "$tool_status" "$tool_regex"
}

# shows NAME REGEX: a line of the last run's standard output matches.
shows() {
	ktap_match "$1" "$(cat "$out")" "$2"
}

# await COMMAND...: until it succeeds. The runner's time-out ends a wait in vain.
await() {
	until "$@" >/dev/null 2>&1; do
		sleep 0.05
	done
}

# example_of PAGE: its first block of shell.
example_of() {
	awk '/^```/ && inside { exit } inside; /^```sh/ { inside = 1 }' "$1"
}
