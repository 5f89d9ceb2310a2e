# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# "stat -- true" from start to exit, for this machine's rows of start-events.
# guest: haswell virtual

# Event lists have brackets and stars.
set -f
while read -r name machine ours perfs; do
	[ "$machine" = "$UNCADAPT_MACHINE" ] || continue
	measure "$name" run-cost 2 uncadapt stat -e "$ours" -- true
	measure "$name.perf" run-cost 2 perf stat -a -e "$perfs" -- true
done <selftests/bench/start-events
