#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The units' syntax, Slurm's CPU ids against Linux's, and the sums of a job's row.
# machines: host
. selftests/lib/ktap.sh
. selftests/lib/site.sh

ktap_equal "systemd-analyze has nothing to say" \
	"$(systemd-analyze verify "$unit" "$export_unit" 2>&1 | grep uncadapt)" ""

export SLURM_CONF="$TMPDIR/slurm.conf" PATH="$stand_ins:$PATH"
# Packages alternate, and second threads come last, as on many servers.
export HWLOC_SYNTHETIC='numa:1 pack:2 core:2 pu:2(indexes=0,4,2,6,1,5,3,7)'
: >"$TMPDIR/queue"

# maps NAME CPU_IDS EXPECTED
maps() {
	describe_job 7 name n1 "$2"
	ktap_equal "$1" "$("$site/slurm-cpus" 7 n1)" "$3"
}

describe_node 2 2 2
maps "a core" 0-1 0,4
maps "the second package" 4-7 1,3,5,7
maps "a list" 0-1,4-5 0-1,4-5
maps "the whole host" 0-7 0-7
describe_job 7 name n1 8-9
ktap_refused "a CPU that the host lacks" "slurmd -C" "$site/slurm-cpus" 7 n1

describe_node 2 2 1
maps "Slurm knows one thread of each core" 1-2 1-2
describe_node 8 1 1
ktap_refused "Slurm takes threads for sockets" "slurmd -C" "$site/slurm-cpus" 7 n1

describe_node 2 2 2
printf 'n10\nn11\n' >"$TMPDIR/hosts.n[10-11]"
printf 'n1\nn2\n' >"$TMPDIR/hosts.n[1-2]"
describe_job 7 name n12 0-7 'n[10-11]' 0-1 'n[1-2]' 2-3
ktap_equal "this host's among several" "$("$site/slurm-cpus" 7 n1)" 2,6
ktap_refused "a job on other hosts" "exactly one" "$site/slurm-cpus" 7 n3

describe_job 7 "x
     Nodes=n1 CPU_IDs=0-7 Mem=0 GRES=
JobId=8 JobName=y" n1 0-1
ktap_refused "a job's name that looks like CPUs" "exactly one" "$site/slurm-cpus" 7 n1

describe_job 7 name n1 0-1 n1 2-3
describe_job 7_2 name n1 2-3
printf '8 7_1\n7 7_2\n' >"$TMPDIR/queue"
ktap_equal "the task that has its array's id" "$("$site/slurm-cpus" 7 n1)" 2,6

# sums NAME EXPECTED ROW...: of a job that took 3700 s.
sums() {
	name=$1 expected=$2
	shift 2
	ktap_equal "$name" "$(printf '%s,u,h\n' header "$@" |
		awk -v columns=a_j,b -v began=100 -v ended=3800 -f "$site/totals.awk")" "$expected"
}

sums "intervals and nodes add up" 2,3.750,9000000000000001 3600,node0,a_j,1.5 3600,node0,b,1 \
	3700,node0,a_j,2 3700,node0,b,9000000000000000 3700,node1,a_j,0.25 3700,node1,b,0
sums "a gap empties its column alone" 1,,3 3600,node0,a_j, 3600,node0,b,1 3700,node0,a_j,2 3700,node0,b,2
sums "so does a node that lacks it" 2,3.000, 3700,node0,a_j,1 3700,node0,b,1 3700,node1,a_j,2
sums "a meter that ended early gives nothing" 1,, 3600,node0,a_j,1 3600,node0,b,1

ktap_done
