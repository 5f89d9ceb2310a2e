#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The MPI wrapper measures its host from MPI_Init to MPI_Finalize.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/mpi/lib.sh
. selftests/mpi/burst.sh

rest
before=$(totals all)
ktap_ok "a job of one rank runs" env UNCADAPT_MPI_REPORT="$report" LD_PRELOAD="$preload" \
	"$programs/mpich/around" '. selftests/mpi/burst.sh && burst'
# shellcheck disable=SC2086
agree "the host" "$(reported 0 $host_counters)" "$before" "$(totals all)"
ktap_within "the host: bytes.mem.total" "$(reported 0 bytes.mem.total)" \
	"$(reported 0 bytes.mem.read bytes.mem.write | awk '{ printf "%f", $1 + $2 }')" 0.1

ktap_done
