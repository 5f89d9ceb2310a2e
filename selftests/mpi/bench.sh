#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# What the wrapper adds to a ping-pong on this machine, held against the targets: "make bench-mpi".
set -eu
TMPDIR=$(mktemp -d)
trap 'rm -rf "$TMPDIR"' EXIT
. selftests/mpi/lib.sh

export OMPI_MCA_mpi_yield_when_idle=0 OMPI_MCA_hwloc_base_binding_policy=core HYDRA_BINDING=core
export UNCADAPT_MPI_REPORT="$report" UNCADAPT_MPI_TIME

# measure NAME TIMED
measure() {
	UNCADAPT_MPI_TIME=$2
	launch 2 "$programs/$mpi/ping-pong" >"$TMPDIR/result"
	# A wrapper that did not load would cost nothing.
	[ "$(reported 0 OMPI_SEND)" -gt 0 ]
	awk -v name="mpi.$mpi.$1" '{ print name, $1 * $2; print name ".bare", $1 }' "$TMPDIR/result"
}

for mpi in openmpi mpich; do
	measure counted 0
	measure timed 1
done >"$TMPDIR/figures"

echo "On this machine, in nanoseconds for each message."
awk -v parts=mpi -f selftests/bench/table.awk "$TMPDIR/figures" selftests/mpi/targets
