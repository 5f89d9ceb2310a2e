#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Slurm's hooks when something is wrong: they log it, succeed, and invent no figure.
# machines: haswell
# kernels: newest
# timeout: 240
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/site.sh

figures=package_j,dram_j,read_bytes,written_bytes,total_bytes

start_afresh
describe_node 2 2 1
describe_job 1 name n1 0-1
describe_job 2 name n1 0-1

configure "profile = /etc/uncadapt/none" "measure = package_j,dram_j" "timeout = soon"
sim msr all 0x619 fault
hook prolog 1 1001
ktap_match "a bad setting is named" "$said" "ignoring 'timeout = soon'"
ktap_match "so is a missing profile" "$said" "/etc/uncadapt/none"

configure "measure = package_j"
hook prolog 2 1002
hook epilog 2 1002
ktap_match "jobs on the same CPUs share them" "$(fields 2 scope,package_j)" '^shared,[0-9.]+$'

# This prolog finds the job's last run, and then a controller that does not answer.
configure "measure = package_j" "timeout = 3"
: >"$TMPDIR/silent"
hook prolog 1 1001
ktap_match "a requeued job's last run has its row, with what the chip has" \
	"$(fields 1 "scope,$figures")" '^shared,[0-9.]+,,,,$'
ktap_match "a silent controller is given up on" "$said" "did not finish in 3 s"
ktap_equal "and nothing is granted" "$(rule_sets)" ""

for meter in $(meters); do
	meter=${meter%/*}
	[ "$(cat "$meter/comm")" != uncadapt ] || kill -KILL "${meter##*/}"
done
hook epilog 1 1001
ktap_equal "a killed meter gives no figures" "$(fields 1 "cpus,$figures" | tail -n 1)" ",,,,,"
ktap_equal "and leaves no process" "$(meters)" ""

hook epilog ../jobs 1001
ktap_match "a job id is no path" "$said$(ls /run/uncadapt)" "malformed.*jobs$"

rm "$TMPDIR/silent"
until rmmod uncore_adapt; do
	sleep 0.1
done
configure "accounting = /proc/none/jobs.csv"
hook prolog 2 1002
ktap_match "a missing module is named" "$said" "not loaded"
hook epilog 2 1002
ktap_match "a row that cannot be written is logged" "$said" "not in /proc.*: 2,user1002,n1,.*,,,,,,$"

ktap_done
