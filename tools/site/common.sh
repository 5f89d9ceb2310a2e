# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# What the site scripts share. Each sets $here to its own directory, so a prefix can be moved.

# Slurm sets no PATH.
export PATH="${here:?}/@SITEDIR_TO_BINDIR@:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin" LC_ALL=C

say() {
	printf '%s\n' "$*" >&2
}

have_module() {
	[ -d /sys/module/uncore_adapt ]
}

# drop_set NAME [WRAPPER]: one that is not loaded is no failure.
drop_set() {
	have_module || return 0
	complaint=$(${2-} uncadapt policy drop "$1" 2>&1) && return
	case $complaint in
	*"no rule set"*) return 0 ;;
	esac
	say "$complaint"
	return 1
}
