#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Slurm's prolog and epilog: what they grant, and the rows that they write.
# machines: haswell
# kernels: newest
# timeout: 240
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/site.sh

# set_rates WATTS BYTES
set_rates() {
	sim set all power.package "$1"
	sim set all power.dram "$1"
	sim set all mem.read "$2"
	sim set all mem.write "$2"
}

totals() {
	for quantity in power.package power.dram mem.read mem.write; do
		sim total node1 "$quantity"
	done
}

start_afresh
configure "# the defaults"
describe_node 2 2 1
describe_job 1 name n1 0
describe_job 2 name n1 1
describe_job 3 name n1 2-3

set_rates 0 0
hook prolog 1 1001 &
hook prolog 2 1001 '=a,"b' &
hook prolog 3 1002
wait
ktap_equal "a prolog is silent" "$said" ""
ktap_equal "jobs that start together each have a set" "$(rule_sets)" "slurm:1 slurm:2 slurm:3"
ktap_ok "a user reads the CPUs of both jobs" as 1001 uncadapt read APERF -d cpu0-1
ktap_refused "and not another's" "policy" as 1001 uncadapt read APERF -d cpu2

before=$(totals)
set_rates 400 90e9
ktap_ok "a whole package has fast energy" as 1002 uncadapt stat -e power.package -d node1 -I 10ms -- sleep 0.05
ktap_refused "a part has not" "100 ?ms" as 1001 uncadapt stat -e power.package -d node0 -I 10ms -- true

hook epilog 1 1001
ktap_ok "one job's end leaves its user's other grant" as 1001 uncadapt read APERF -d cpu1
ktap_refused "and takes its own" "policy" as 1001 uncadapt read APERF -d cpu0

# The package's counter wraps every 11 minutes and DRAM's every 3. The job dies as under scancel.
as 1002 timeout -s KILL 1800 sleep 2000 2>/dev/null
set_rates 0 0
sleep 0.01
hook epilog 2 1001 '=a,"b' &
hook epilog 3 1002
wait
ktap_equal "an epilog is silent" "$said" ""
ktap_note "$(cat "$rows")"

# shellcheck disable=SC2046,SC2086
set -- $before $(totals)
for column in package_j dram_j read_bytes written_bytes; do
	ktap_within "$column is the simulator's" "$(fields 3 $column)" \
		"$(awk "BEGIN { printf \"%f\", $5 - $1 }")" 0.000001
	shift
done
ktap_equal "a whole package is exclusive" "$(fields 3 user,host,cpus,scope,nodes)" user1002,n1,2-3,exclusive,1
ktap_equal "a part is shared, and an odd name is a uid" "$(fields 2 user,cpus,scope)" 1001,1,shared
ktap_match "times" "$(fields 3 start,end)" '^([0-9-]{10}T[0-9:]{8}Z,?){2}$'
ktap_equal "a header and three whole rows" "$(awk -F, '{ printf "%d ", NF }' "$rows")" "13 13 13 13 "
ktap_equal "nothing is left" "$(rule_sets)$(meters)$(ls /run/uncadapt/jobs --hide=lock)" ""

ktap_done
