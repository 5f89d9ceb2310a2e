#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A group's member measures each metric that a profile names, wherever root can.
# machines: sandybridge ivybridge haswell broadwell knl skylake cascadelake-ap icelake sapphirerapids xeon-max emeraldrapids graniterapids zen2 zen3 zen4 zen5 alderlake unknown unlisted
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/tool.sh

set -f
member="setpriv --reuid=54321 --regid=54321 --groups=54322"
outsider="setpriv --reuid=54321 --regid=54321 --clear-groups"

# named PROFILE REGEX: the patterns on the profile's comment lines that start so.
named() {
	sed -En "s/^# ($2).*: //p" "tools/site/profiles/$1.policy"
}

# among PATTERNS: those of the names on standard input that match.
among() {
	while read -r metric; do
		for pattern in $1; do
			# shellcheck disable=SC2254
			case $metric in $pattern) echo "$metric" && break ;; esac
		done
	done
}

# valid METRICS [PREFIX]: each device and metric that has a value, and any complaint.
valid() {
	# shellcheck disable=SC2086
	${2:-} uncadapt stat --csv -e "$1" -- sleep 0.5 2>&1 |
		awk -F, '/^uncadapt/ { print } /^[0-9]/ && $4 != "" { print $2, $3 }'
}

# covers PROFILE METRICS
covers() {
	expected=$(valid "$2" | grep -v '^uncadapt') || expected="a value for root"
	ktap_equal "$1: $2" "$(valid "$2" "$member")" "$expected"
}

# The table's first part, up to the registers, is the metrics. One that works has a device.
uncadapt list >"$TMPDIR/list"
awk '/^msr:/ { exit } /^[a-z]/ && ($3 == "node" || $3 == "cpu") { print $1 }' \
	"$TMPDIR/list" >"$TMPDIR/all"
patterns=$(named monitor Covers) exceptions=
case $UNCADAPT_MACHINE in
zen*) patterns="$patterns $(named monitor 'On AMD')" ;;
unknown | unlisted) exceptions=$(named monitor 'On a model') ;;
esac
among "$exceptions" <"$TMPDIR/all" >"$TMPDIR/exceptions"
among "$patterns" <"$TMPDIR/all" | grep -vxFf "$TMPDIR/exceptions" >"$TMPDIR/monitor"
grep -vxFf "$TMPDIR/monitor" "$TMPDIR/all" >"$TMPDIR/rest"
ktap_equal "a profile names each metric" \
	"$(among "$(named profile Covers)" <"$TMPDIR/rest")" "$(cat "$TMPDIR/rest")"
ktap_equal "perf is closed to users" "$(cat /proc/sys/kernel/perf_event_paranoid)" 3

uncadapt policy load --group 54322 monitor
covers monitor "$(paste -sd, "$TMPDIR/monitor")"
ktap_equal "monitor has all of the chip's registers" \
	"$($member uncadapt list 'msr:*')" "$(uncadapt list 'msr:*')"
ktap_match "monitor has no core event" "$(valid ipc "$member")" "^uncadapt: "
ktap_match "others get nothing" "$(valid aperf "$outsider")" "^uncadapt: .*policy"

uncadapt policy load --name monitor --group 54322 profile 2>/dev/null
covers profile "$(paste -sd, "$TMPDIR/monitor")"
# One at a time, since the cores' counters cannot hold them all.
while read -r metric; do
	covers profile "$metric"
done <"$TMPDIR/rest"

ktap_done
