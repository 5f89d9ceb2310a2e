#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The MPI wrapper counts traffic of known size, from C and Fortran, on Open MPI and MPICH.
# machines: host
# timeout: 300
. selftests/lib/ktap.sh
. selftests/mpi/lib.sh

cd "$TMPDIR" || exit
export UNCADAPT_MPI_REPORT="$report"

# What is not 0 in a rank's rows, but for times and what the library counts.
counted() {
	grep "^$1,OMPI_.*,[1-9]" "$report" | grep -vE 'TIME|LENGTH' | cut -d_ -f2- | tr , = |
		LC_ALL=C sort | paste -sd ' '
}

# expectations NAME COMMAND...: a result for each line that expect.c prints.
expectations() {
	name=$1
	shift
	"$@" >"$TMPDIR/lines" 2>"$TMPDIR/messages"
	status=$?
	[ $status = 0 ] || ktap_note "$(cat "$TMPDIR/messages")"
	ktap_equal "$name: runs to its end" $status 0
	ktap_ok "$name: has expectations" test -s "$TMPDIR/lines"
	while IFS='|' read -r what actual expected; do
		ktap_equal "$name: $what" "$actual" "$expected"
	done <"$TMPDIR/lines"
}

for mpi in openmpi mpich; do
	for level in single multiple; do
		expectations "$mpi, $level" launch 2 "$programs/$mpi/traffic" $level
	done

	ktap_ok "$mpi: Fortran runs" launch 2 "$programs/$mpi/bindings"
	ktap_equal "$mpi: mpif.h, mpi and mpi_f08 each count once" "$(counted 0)" "$(xargs <<-END
		ALLGATHER=3 ALLREDUCE=3 ALLTOALL=3 BCAST=3 BYTES_RECEIVED_USER=96 BYTES_SENT_USER=48
		CANCEL=3 GATHER=3 IRECV=6 ISEND=3 RECV=3 RECV_INIT=3 REDUCE=3 REQUEST_FREE=6 SCATTER=3
		SEND=6 SENDRECV=3 SSEND_INIT=3 STARTALL=3 WAIT=9 WAITALL=3
	END
	)"
	ktap_equal "$mpi: rank 1 has its own counts" \
		"$(reported 1 OMPI_BYTES_RECEIVED_USER OMPI_BYTES_SENT_USER)" "48 96"
done

mpi=openmpi
expectations "MPI_T" launch 2 "$programs/$mpi/variables"
ktap_equal "Debian's build has no counters of its own" \
	"$(reported 0 OMPI_BYTES_SENT_MPI OMPI_BYTES_RECEIVED_MPI OMPI_BYTES_PUT OMPI_BYTES_GET \
		OMPI_UNEXPECTED OMPI_OUT_OF_SEQUENCE OMPI_MATCH_TIME OMPI_OOS_MATCH_TIME)" "- - - - - - - -"

# As on InfiniBand, where UCX wins against ob1.
export OMPI_MCA_pml=^cm OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any OMPI_MCA_pml_ucx_priority=99
expectations "openmpi on UCX" launch 2 "$programs/$mpi/traffic" single
ktap_equal "ob1's queues are unavailable there" \
	"$(reported 0 OMPI_UNEXPECTED_MSGQ_LENGTH OMPI_POSTED_RECVQ_LENGTH)" "- -"

ktap_done
