#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A node is a package or a die, whatever NUMA and PCI say, and what is shared counts once.
# machines: haswell haswell-snc cascadelake-ap zen4
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/sim.sh

nodes="node0 node1"
[ "$UNCADAPT_MACHINE" != cascadelake-ap ] || nodes="$nodes node2 node3"
events=power.package,mem.read
[ "$UNCADAPT_CHIP" = haswell ] || events=power.package

sum=0 n=1
for node in $nodes; do
	sim set "$node" power.package $((n * 40))
	sim set "$node" mem.read "${n}e9"
	sum=$((sum + n * 40)) n=$((n + 1))
done

check_nodes() {
	for event in $(echo "$events" | tr , ' '); do
		ktap_equal "$context: nodes with $event" "$(devices "$event")" "$nodes"
		for node in $nodes; do
			reads "$node" "$event" "$(sim get "$node" "$event")"
		done
	done
}

# total EVENT: the table's row for all devices.
total() {
	uncadapt stat -e "$1" -o - -- sleep 2 | awk '$1 == "all" { print $2 }'
}

context="all CPUs"
measure -e "$events" -- sleep 2
check_nodes
ktap_within "each package's energy counts once" "$(total power.package)" "$sum"
if [ "$UNCADAPT_CHIP" = zen4 ]; then
	ktap_within "a core's energy counts once for its two threads" "$(total power.core)" 20
	uncadapt export -e power.core -I 1s -o "$TMPDIR/core.prom" &
	await grep joules_total "$TMPDIR/core.prom"
	ktap_equal "and is exported once" \
		"$(sed -n 's/.*joules_total.*cpu="\(.*\)".*/\1/p' "$TMPDIR/core.prom" | xargs)" "0 2 4 6"
	kill $!
fi

context="a cpuset of one CPU"
group=/sys/fs/cgroup/one-cpu
echo +cpuset >/sys/fs/cgroup/cgroup.subtree_control
mkdir "$group"
echo 1 >"$group/cpuset.cpus"
home=/sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup)
echo $$ >"$group/cgroup.procs"
measure -e "$events,freq.busy" -- sh -c "sleep 2; grep Cpus_allowed_list /proc/\$PPID/status"
echo $$ >"$home/cgroup.procs"
rmdir "$group"
check_nodes
ktap_equal "$context: only its CPU by default" "$(devices freq.busy)" cpu1
shows "$context: affinity is unchanged" ':.1$'

ktap_done
