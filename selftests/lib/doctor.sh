# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC2016,SC2154
# Asks "uncadapt doctor", and follows its advice. Needs ktap.sh and tool.sh.

# shellcheck disable=SC2034
user="setpriv --reuid=2001 --regid=2001 --clear-groups"

# diagnoses NAME STATUS REGEX [PREFIX...]: REGEX matches the whole screen, with its blanks squeezed.
diagnoses() {
	doctor_name=$1 doctor_status=$2 doctor_regex=$3
	shift 3
	run "$@" uncadapt doctor
	ktap_ok "$doctor_name" awk -v got="$status" -v want="$doctor_status" '
		BEGIN { regex = ARGV[1]; ARGV[1] = "" }
		{ print; rows += int((length + 79) / 80); $1 = $1; text = text " " $0 }
		END { exit got != want || rows > 23 || text !~ regex }' "$doctor_regex" "$out" "$err"
}

# follow REGEX: runs, as root, those commands of the last diagnosis that match.
follow() {
	sed -En "/$1/s/^ *\\$ //p" "$out" >"$TMPDIR/advice"
	ktap_ok "the advice runs: $1" sh -ec "test -s $TMPDIR/advice; sudo() { \"\$@\"; }; . $TMPDIR/advice"
}
