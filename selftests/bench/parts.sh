#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# usage: parts.sh PART...
# Runs scripts from parts/, which print "NAME VALUE" for each figure. In a guest, guest.sh has
# prepared for it.
# shellcheck disable=SC2317 # The parts call these functions.
set -eu

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# quietly COMMAND...: shows its messages only if it fails.
quietly() {
	"$@" 2>"$scratch"/messages && return
	echo "failed: $*" >&2
	cat "$scratch"/messages >&2
	return 1
}

# measure NAME COMMAND...: each "WORD VALUE" that it prints becomes the figure NAME.WORD.
measure() {
	measure_name=$1
	shift
	if ! quietly "$@" >"$scratch"/measured; then
		cat "$scratch"/measured >&2
		return 1
	fi
	while read -r measure_word measure_value; do
		[ "$measure_word" = KTAP ] || figure "$measure_name.$measure_word" "$measure_value"
	done <"$scratch"/measured
}

# figure NAME EXPRESSION: in awk's arithmetic.
figure() {
	awk "BEGIN { printf \"%s %f\\n\", \"$part.$1\", $2 }" | tee -a "$scratch"/figures
}

# value NAME: of an earlier figure of this part.
value() {
	awk -v name="$part.$1" '$1 == name { print $2 }' "$scratch"/figures
}

status=0
for part; do
	# In the background, since a condition would turn "set -e" off.
	# shellcheck source=/dev/null
	. "selftests/bench/parts/$part.sh" &
	wait $! || status=1
done
exit $status
