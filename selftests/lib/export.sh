# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC2154
# For tests of "uncadapt export". Needs tool.sh.

file=$TMPDIR/uncadapt.prom

# metric SERIES: its value in $out. SERIES is a name without "uncadapt_", and the labels.
metric() {
	awk -v series="uncadapt_$1" '$1 == series { print $2 }' "$out"
}

# has SERIES VALUE [PERCENT]
has() {
	ktap_within "$1" "$(metric "$1")" "$2" "$3"
}

# Waits until $file has been replaced, or first has lines. Each look is slow under emulation.
next_version() {
	rm -f "$TMPDIR/previous"
	[ ! -e "$file" ] || ln "$file" "$TMPDIR/previous"
	# shellcheck disable=SC3013
	until [ -s "$file" ] && [ ! "$file" -ef "$TMPDIR/previous" ]; do
		sleep 1
	done
}

# Waits for $exporter to end, and sets $status.
finish() {
	# shellcheck disable=SC2034
	wait "$exporter" && status=0 || status=$?
}
