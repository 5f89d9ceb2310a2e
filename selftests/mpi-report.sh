#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The MPI wrapper's report and summary, on NetPIPE and the manual's example, and where it stays out.
# machines: host
# timeout: 300
. selftests/lib/ktap.sh
. selftests/mpi/lib.sh

cd "$TMPDIR" || exit
mpi=openmpi

summary=$(launch 2 "$programs/$mpi/ring" 2>&1 >output)
ktap_equal "the example's own output is untouched" "$(cat output)" "total 300"
ktap_match "the summary goes to standard error" "$summary" '^uncadapt-mpi: 2 ranks on 1 host, '
ktap_equal "its counts are the manual's" "$(echo "$summary" | grep '^  OMPI_.* [0-9]*\( B\)\?$')" \
	"$(grep '^  OMPI_.* [0-9]*\( B\)\?$' "$UNCADAPT_TOP/Documentation/mpi.md")"
ktap_match "it lists what the library lacks" "$summary" '^  unavailable: OMPI_BYTES_SENT_MPI '
ktap_equal "without the module, energy is unavailable" "$(summarised "$summary" energy.package)" unavailable
ktap_match "and it says why" "$summary" 'module is not loaded'

offline uncadapt stat -e 'sw:OMPI_SEND,sw:OMPI_UNEXPECTED' --csv -o stat.csv -- \
	mpiexec.openmpi -x LD_PRELOAD="$preload" -n 2 "$programs/$mpi/ring" >/dev/null 2>&1
ktap_equal "stat has each rank's counters" "$(sed 1d stat.csv | cut -d, -f3,4 | sort | xargs)" \
	"sw:OMPI_SEND,100 sw:OMPI_SEND,100 sw:OMPI_UNEXPECTED, sw:OMPI_UNEXPECTED,"

# NetPIPE makes 100 round trips to find the latency, and then 3 trials of -n.
# Rank 0 also sends the number of repeats, as an int.
export UNCADAPT_MPI_REPORT="$report"
for program in NPopenmpi NPmpich2; do
	mpi=${program#NP} mpi=${mpi%2}
	ktap_ok "$program runs" launch 2 $program -l 1000 -u 1000 -p 0 -n 5 -o np.out
	ktap_equal "$program: rank 0" \
		"$(reported 0 OMPI_SEND OMPI_RECV OMPI_BYTES_SENT_USER OMPI_BYTES_RECEIVED_USER)" \
		"116 115 115004 115000"
	ktap_equal "$program: rank 1" \
		"$(reported 1 OMPI_SEND OMPI_RECV OMPI_BYTES_SENT_USER OMPI_BYTES_RECEIVED_USER)" \
		"115 116 115000 115004"
done
ktap_equal "the report's header" "$(head -n 1 "$report")" rank,counter,value
ktap_equal "every other line is a row" "$(grep -vE '^[01],[A-Za-z_.]+,([0-9]+(\.[0-9]+)?)?$' "$report")" \
	rank,counter,value
ktap_equal "a call that was never made is 0" "$(reported 1 OMPI_ALLTOALL OMPI_WIN_FENCE)" "0 0"
ktap_equal "what could not be measured is empty" \
	"$(reported 0 OMPI_UNEXPECTED OMPI_POSTED_RECVQ_LENGTH energy.package)" "- - -"

mpi=mpich
said=$(UNCADAPT_MPI_REPORT=report.csv UNCADAPT_MPI_TIME=0 launch 1 "$programs/$mpi/around" true 2>&1)
ktap_equal "a relative path outlasts a change of directory" "$(reported 0 OMPI_BARRIER)" 1
ktap_equal "with a report, nothing is printed" "$said" ""
ktap_equal "time that was not taken is empty" "$(reported 0 OMPI_TIME_IN_MPI)" -

said=$(UNCADAPT_MPI_REPORT=none/report.csv launch 1 "$programs/$mpi/around" 'echo running >&2' 2>&1)
ktap_match "a bad path is named before the program runs" "$(echo "$said" | head -n 1)" \
	'cannot write .*/none/report.csv: No such file'
ktap_equal "and the summary takes its place" "$(summarised "$said" OMPI_BARRIER)" 1
said=$(UNCADAPT_MPI_REPORT=/dev/full UNCADAPT_MPI_TIME=maybe launch 1 "$programs/$mpi/around" true 2>&1)
ktap_match "so is a full disk" "$said" 'cannot write .*No space left'
ktap_match "and a bad setting" "$said" "UNCADAPT_MPI_TIME must be 0 or 1, not 'maybe'"

ktap_equal "a program without MPI loads none, and runs as before" \
	"$(LD_PRELOAD=$preload grep -c 'libmpi\|wrapper' /proc/self/maps 2>&1)" 0

mpi=openmpi
ktap_ok "Python loads an MPI program privately" launch 1 python3 -c 'import ctypes, sys
sys.exit(ctypes.CDLL(sys.argv[1]).main(2, (ctypes.c_char_p * 3)(b"around", b"true")))' "$programs/$mpi/around.so"
ktap_equal "which is counted too" "$(reported 0 OMPI_BARRIER)" 1

mpi=mpich
cp "$preload" .
preload=$TMPDIR/libuncadapt_mpi.so
said=$(launch 1 "$programs/$mpi/around" 'echo running' 2>&1)
ktap_match "an MPI library that has no wrapper is named" "$said" 'nothing is counted: .* for libmpich.so.12'
ktap_match "and the program still runs" "$said" '^running$'

ktap_done
