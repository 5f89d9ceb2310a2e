#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Installed as slurm-prolog and slurm-epilog. See Documentation/administration.md.
# Slurm drains a node whose hook fails and waits for ever on one that hangs, so this does neither.

here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tools/site/common.sh
. "$here/common.sh"

hook=${0##*/}
report=$(timeout -k 2 60 "$here/slurm-job" "${hook##*-}" 2>&1 </dev/null) ||
	report="${report:+$report
}gave up with status $?"

# Slurm discards the output of a hook that succeeds.
[ -z "$report" ] || printf '%s\n' "$report" |
	timeout 5 logger -s --socket-errors=off -p daemon.warning -t "uncadapt-${hook##*-}" --id="$$"
exit 0
