# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# For tests that write registers through the tool. Needs ktap.sh, sim.sh and tool.sh.

sim_dump >"$TMPDIR/pristine"

alice() {
	setpriv --reuid=2001 --regid=2001 --clear-groups "$@"
}

bob() {
	setpriv --reuid=2002 --regid=2002 --clear-groups "$@"
}

# grant SET LINE...
grant() {
	tune_file=$TMPDIR/$1.policy
	shift
	printf '%s\n' "$@" >"$tune_file"
	uncadapt policy load "$tune_file" || ktap_fail "loading $tune_file"
}

# changed NAME [REGISTER...]: these, each as "cpu0 0x620 0xc14", are all that differ in the whole
# chip from the start of the test. A shared register is on its lowest CPU.
changed() {
	tune_name=$1
	shift
	ktap_equal "$tune_name" "$(sim_dump | grep -vxFf "$TMPDIR/pristine" | sort)" \
		"$(printf '%s\n' "$@" | sort)"
}

# writes SETTING DEVICES REGISTER...: alice's write changes just these. Then she resets.
writes() {
	tune_setting=$1
	alice uncadapt write "$1" -d "$2"
	shift 2
	changed "$tune_setting" "$@"
	alice uncadapt reset
}

# refuses SETTING REGEX [ARGUMENT...]: alice's write fails, and says so.
refuses() {
	tune_setting=$1 tune_regex=$2
	shift 2
	fails "$tune_setting is refused" 1 "$tune_regex" alice uncadapt write "$tune_setting" "$@"
}

# reading NAMES DEVICES: the values that alice reads, on one line.
reading() {
	alice uncadapt read "$1" -d "$2" | awk 'NR > 1 { printf "%s%s", blank, $3; blank = " " }'
}
