#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The manual's tracer prints the rates that were set.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh

sim set node1 power.package 77
sim set node0 mem.read 12e9
"$UNCADAPT_BUILD/Documentation/examples/tracer" >"$TMPDIR/out"

last() {
	awk -v device="$1" -v event="$2" '$2 == device && $3 == event { v = $4 } END { print v }' "$TMPDIR/out"
}

ktap_within "power" "$(last node1 power.package)" 77 1
ktap_within "bandwidth" "$(last node0 mem.read)" 12e9 1
ktap_done
