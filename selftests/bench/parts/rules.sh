# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# An ordinary user, with 1,000 rules loaded that are all its own.
# guest: bench virtual

as_user() {
	setpriv --reuid 1000 --regid 1000 --clear-groups "$@"
}

# load RULE: with 999 others.
load() {
	{
		echo "$1"
		seq $((0x3000)) $((0x3000 + 998)) | xargs printf '0x%x 0\n'
	} >/tmp/rules.policy
	quietly uncadapt policy load --user 1000 /tmp/rules.policy
}

measure msr-pread read-cost msr-pread 1
measure ring-before tick-cost ring 8 100us 1s /tmp/run.unc

load "read TSC"
measure pread as_user read-cost pread 1
measure ring as_user tick-cost ring 8 100us 1s /tmp/run.unc

load "read TSC every 100ms"
measure floored as_user read-cost pread 1
uncadapt policy drop rules
