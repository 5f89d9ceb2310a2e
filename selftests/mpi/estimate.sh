#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A job's memory traffic on Zen 2, whose counters take turns, in the guest: "make check-mpi".
TMPDIR=/tmp
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/mpi/lib.sh

[ -n "$UNCADAPT_KERNEL" ] || exit
insmod "$UNCADAPT_MODULE"
sim set all mem.read 8e9
sim set all mem.write 2e9
summary=$(LD_PRELOAD=$preload "$programs/mpich/around" 'sleep 5' 2>&1)
ktap_within "the total" "$(summarised "$summary" bytes.mem.total)" 50e9 2
ktap_match "is called an estimate" "$summary" 'mem.total is an estimate'
ktap_equal "reads alone are unavailable" "$(summarised "$summary" bytes.mem.read)" unavailable

ktap_done
