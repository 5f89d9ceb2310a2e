# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# KTAP for shell tests. A test ends with ktap_done, which prints the plan.

ktap_count=0
ktap_failed=0
echo "KTAP version 1"

ktap_note() {
	printf '%s\n' "$*" | sed 's/^/# /'
}

ktap_pass() {
	printf 'ok %d %s\n' $((ktap_count += 1)) "$1"
}

# ktap_fail NAME [WHY]
ktap_fail() {
	[ $# -lt 2 ] || ktap_note "$2"
	printf 'not ok %d %s\n' $((ktap_count += 1)) "$1"
	ktap_failed=1
}

# ktap_skip NAME WHY
ktap_skip() {
	ktap_pass "$1 # SKIP $2"
}

# ktap_ok NAME COMMAND...: passes if the command does, and shows its output if not.
ktap_ok() {
	ktap_name=$1
	shift
	if ktap_output=$("$@" 2>&1); then
		ktap_pass "$ktap_name"
	else
		ktap_fail "$ktap_name" "status $? from: $*
$ktap_output"
	fi
}

# ktap_refused NAME REGEX COMMAND...: passes if the command fails, not by a signal, and says REGEX.
ktap_refused() {
	ktap_name=$1 ktap_regex=$2
	shift 2
	ktap_output=$("$@" 2>&1) && ktap_status=0 || ktap_status=$?
	if [ "$ktap_status" = 0 ] || [ "$ktap_status" -gt 128 ]; then
		ktap_fail "$ktap_name" "status $ktap_status from: $*
$ktap_output"
	else
		ktap_match "$ktap_name" "$ktap_output" "$ktap_regex"
	fi
}

# ktap_equal NAME ACTUAL EXPECTED
ktap_equal() {
	if [ "$2" = "$3" ]; then
		ktap_pass "$1"
	else
		ktap_fail "$1" "got '$2', expected '$3'"
	fi
}

# ktap_match NAME TEXT REGEX
ktap_match() {
	if printf '%s\n' "$2" | grep -Eq -- "$3"; then
		ktap_pass "$1"
	else
		ktap_fail "$1" "no match for '$3' in: $2"
	fi
}

# ktap_within NAME ACTUAL EXPECTED [PERCENT]: 1 % unless given. What is not one number fails.
ktap_within() {
	if awk 'BEGIN {
		if (ARGV[1] !~ /^-?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?$/ || ARGV[2] == "")
			exit 1
		exit (ARGV[1] - ARGV[2]) ^ 2 > (ARGV[2] * ARGV[3] / 100) ^ 2
	}' "$2" "$3" "${4:-1}"; then
		ktap_pass "$1"
	else
		ktap_fail "$1" "got '$2', expected $3 within ${4:-1} %"
	fi
}

ktap_done() {
	echo "1..$ktap_count"
	exit "$ktap_failed"
}
