#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Output files: their names, their locks, and outputs that fail.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/tool.sh

cd "$TMPDIR" || exit
set -- uncadapt record -e power.package

for pair in SLURM_JOB_ID,SLURM_PROCID PBS_JOBID,PMI_RANK LSB_JOBID,OMPI_COMM_WORLD_RANK \
	FLUX_JOB_ID,FLUX_TASK_RANK SLURM_JOB_ID,PMIX_RANK; do
	run env "${pair%,*}=77" "${pair#*,}=3" "$@" -o '%h-%j-%r-%%.unc' -- true
	ktap_ok "-o expands $pair" rm haswell-77-3-%.unc
done
run env SLURM_PROCID=0 OMPI_COMM_WORLD_RANK=5 uncadapt stat -o rank%r -- true
ktap_ok "MPI's rank comes before the batch system's" test -s rank5
run env SLURM_JOB_ID=../a/b "$@" -o %j -- true
ktap_ok "a value cannot leave the directory" test -s _._a_b
fails "a directory that does not exist" 1 "'no/run.unc'.*No such" "$@" -o no/run.unc -- touch ran
ktap_ok "and the command does not run" test ! -e ran

seq 100000 >run.unc
run "$@" -o run.unc -- true
run uncadapt report run.unc
ktap_equal "a longer file is replaced whole" "$status $(cat "$err")" "0 "

"$@" -o - -- sh -c 'echo noise; sleep 1' 2>"$err" | uncadapt report - --csv >"$csv"
ktap_within "a recording goes through a pipe" "$(mean node0 power.package)" 100
ktap_ok "and the command's output around it" grep -qx noise "$err"
run script -qec "$* -o - -- true" /dev/null
shows "but not to a terminal" "is a terminal"

"$@" -o live.unc &
recorder=$!
await test -s live.unc
sleep 3
fails "a second recorder is refused" 1 "live.unc is in use" "$@" -o live.unc -- true
fails "so is stat" 1 "live.unc is in use" uncadapt stat -o live.unc -- true
fails "so is report" 1 "live.unc is in use" uncadapt report run.unc -o live.unc
fails "a recording can be read as it grows" 0 "truncated" uncadapt report live.unc
kill -KILL "$recorder"
wait "$recorder" 2>/dev/null
fails "a killed recorder's file is readable" 0 "truncated" uncadapt report live.unc --csv -o "$csv"
steady "and right" node1 power.package 100 10
ktap_ok "and has all but the last moments" test "$(tail -n 1 "$csv" | cut -d. -f1)" -ge 2
ktap_ok "its lock went with it" "$@" -o live.unc -- true

mkdir small
mount -t tmpfs -o size=8k small small
fails "a disk that fills" 1 "small/run.unc.*No space left" \
	"$@" -I 1ms -o small/run.unc -- sh -c 'sleep 10; touch finished'
ktap_ok "the job runs on" rm finished
fails "what fitted is readable" 0 "truncated" uncadapt report small/run.unc --csv -o "$csv"
steady "and right" node0 power.package 100 90
fails "a disk that is full already" 1 "No space left" "$@" -o small/more.unc -- touch ran
ktap_ok "and the command does not run" test ! -e ran
fails "a full disk ends a run without a command" 1 "No space left" "$@" -I 1ms -o small/run.unc
fails "the command's failure comes first" 5 "No space left" \
	"$@" -I 1ms -o small/run.unc -- sh -c 'sleep 10; exit 5'
umount small
fails "a file size limit" 1 "too large" prlimit --fsize=4096 "$@" -I 1ms -o run.unc -- sleep 10

fails "stat to a full disk" 1 "No space left" uncadapt stat -o /dev/full -- true
fails "stat -I to a full disk" 1 "No space left" \
	uncadapt stat -I 100ms -o /dev/full -- sh -c 'sleep 1; touch finished'
ktap_ok "the job runs on" rm finished
{
	uncadapt stat -I 100ms --csv 2>"$err"
	echo $? >"$out"
} | head -n 1 >/dev/null
status=$(cat "$out")
said "a closed pipe ends stat" 1 "Broken pipe"

# The command holds its recorder for longer than the ring lasts.
# shellcheck disable=SC2016
stall='kill -STOP $PPID; sleep 5; kill -CONT $PPID; sleep 1'
run uncadapt stat -e power.package -I 10ms --csv -- sh -c "$stall"
ktap_match "remarks follow the rows as comments" "$(tail -n 1 "$err")" \
	'^# uncadapt: [0-9]+ ticks were lost'
ktap_equal "and are not among them" "$(sed '1d; $d' "$err" | grep -v ',W,haswell$')" ""
run "$@" -o run.unc -- sh -c "$stall"
ktap_match "record tells of lost ticks" "$(cat "$err")" '^uncadapt: [0-9]+ ticks were lost'
fails "report tells of lost ticks" 0 "ticks were lost" uncadapt report run.unc --csv -o "$csv"
ktap_within "lost ticks cost no energy" "$(mean node0 power.package)" 100

ktap_done
