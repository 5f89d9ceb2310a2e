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

uncadapt record -e mem.read -I 100ms -o "$TMPDIR/run.unc" -- env UNCADAPT_MPI_REPORT="$report" \
	LD_PRELOAD="$preload" "$programs/mpich/around" 'sleep 1' 2>/dev/null
ktap_equal "record has its calls on the timeline, before the program ends" \
	"$(uncadapt report "$TMPDIR/run.unc" --csv |
		awk -F, '$3 == "sw:OMPI_BARRIER" { rows++; calls += $4 } END { print calls, (rows > 10) }')" "1 1"

ktap_done
