# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC2154
# Checks PMU events, whose names may be quoted in the CSV. Needs ktap.sh and tool.sh.

# Names have brackets.
set -f

# rows: $csv as TIME;DEVICE;EVENT;VALUE;UNIT.
rows() {
	sed -E '1d; s/^([^,]*),([^,]*),"?([^"]*)"?,([^,]*),([^,]*),[^,]*$/\1;\2;\3;\4;\5/' "$csv"
}

# events: those in $csv, on one line.
events() {
	rows | awk -F ';' '!seen[$3]++ { printf "%s%s", gap, $3; gap = " " }'
}

# rate DEVICE EVENT: its count for each second, summed over what the two shell patterns match.
rate() {
	rows | while IFS=';' read -r time device event value _; do
		# shellcheck disable=SC2254
		case $device in $1) case $event in $2) echo "${value:-none} $time" ;; esac ;; esac
	done | awk '{ sum += $1 / $2; bad += $1 == "none" } END { if (NR && !bad) printf "%f", sum }'
}

# counts DEVICE EVENT EXPRESSION [UNIT]
counts() {
	ktap_within "$2 on $1" "$(rate "$1" "$2")" "$(awk "BEGIN { printf \"%f\", $3 }")"
	[ $# -lt 4 ] || ktap_equal "$2 is in $4" \
		"$(rows | awk -F ';' -v event="$2" '$3 == event { print $5; exit }')" "$4"
}

# count EVENTS [ARGUMENT...]
count() {
	measure -e "$@" -- sleep 2
}

# rejects EVENTS REGEX
rejects() {
	fails "$1 is refused" 1 "$2" uncadapt stat -e "$1" -- true
}

# notes NAME REGEX: the last run said so.
notes() {
	ktap_match "$1" "$(cat "$err")" "$2"
}

# agrees_with_perf EVENT...: which are in $csv, for the whole machine.
agrees_with_perf() {
	perf stat -a -x ';' -o "$TMPDIR/perf" -e "$(IFS=,; echo "$*")" sleep 10
	for names_event; do
		ktap_within "$names_event agrees with perf" "$(rate '*' "$names_event")" \
			"$(awk -F ';' -v event="$names_event" \
				'$3 == event { printf "%f", $1 / 10 }' "$TMPDIR/perf")"
	done
}
