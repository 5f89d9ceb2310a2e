# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC2154
# What the MPI wrapper adds to a ping-pong, in ns. Its cost lies in caches and clocks, which the
# emulator lacks, so this runs on the host. It needs two idle cores.
# guest: host

TMPDIR=$scratch
. selftests/mpi/lib.sh

export OMPI_MCA_mpi_yield_when_idle=0 OMPI_MCA_hwloc_base_binding_policy=core HYDRA_BINDING=core
export UNCADAPT_MPI_REPORT="$report" UNCADAPT_MPI_TIME

# ping_pong NAME TIMED: of five launches, the one with the middle ratio.
ping_pong() {
	UNCADAPT_MPI_TIME=$2
	for _ in 1 2 3 4 5; do
		launch 2 "$programs/$mpi/ping-pong"
		# A wrapper that did not load would cost nothing.
		[ "$(reported 0 OMPI_SEND)" -gt 0 ]
	done >"$scratch/launches"
	sort -nk2 "$scratch/launches" | sed -n 3p | while read -r bare ratio; do
		figure "$mpi.$1" "$bare * $ratio"
		figure "$mpi.$1.bare" "$bare"
	done
}

for mpi in openmpi mpich; do
	ping_pong counted 0
	ping_pong timed 1
done
