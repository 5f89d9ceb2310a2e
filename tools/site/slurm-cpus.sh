#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# usage: slurm-cpus JOB NODE
# Prints the job's CPUs on this host as Linux numbers them, or fails.
# The job has no cgroup yet when its prolog runs, so only the controller knows them.
set -fu

here=$(dirname "$(readlink -f "$0")")
job=$1
node=$2

fail() {
	printf '%s\n' "$*" >&2
	exit 1
}

# allocations JOB: a list of Slurm's CPU ids for each line that names this node.
allocations() {
	description=$(scontrol --details show job "$1") || return
	while read -r nodes ids _; do
		case "$nodes $ids" in
		"Nodes=$node CPU_IDs="*) ;;
		Nodes=*[[,]*" CPU_IDs="*)
			hosts=$(scontrol show hostnames -- "${nodes#*=}" </dev/null) || return
			printf '%s\n' "$hosts" | grep -qxF -- "$node" || continue
			;;
		*) continue ;;
		esac
		printf '%s\n' "${ids#*=}"
	done <<-END
		$description
	END
}

is_one_list() {
	case $1 in
	'' | *[!0-9,-]*) return 1 ;;
	esac
}

# A job's name or comment can hold lines that look like Slurm's own. They cannot remove the real
# one, so a single line is that one.
found=$(allocations "$job") || exit
if ! is_one_list "$found"; then
	# The id of an array or a heterogeneous job stands for all its parts; 12_3 or 12+0 for one.
	part=$(squeue --noheader --all --jobs="$job" --format='%A %i' |
		awk -v job="$job" '$1 == job && $2 ~ /^[0-9]+[_+][0-9]+$/ { print $2 }')
	[ -z "$part" ] || found=$(allocations "$part") || exit
	is_one_list "$found" || fail "scontrol does not show exactly one list of CPUs on $node"
fi

# Slurm counts the configured threads of each core, and the cores in hwloc's order.
configured=$(scontrol show node "$node") &&
	cores=$(hwloc-calc --whole-system --number-of core all) &&
	cpus=$(hwloc-calc --whole-system --physical-output --intersect pu all) || exit

printf '%s\n' "$configured" | awk -v ids="$found" -v cores="$cores" -v cpus="$cpus" \
	-f "$here/lists.awk" -f "$here/slurm-cpus.awk" ||
	fail "Slurm's sockets, cores and threads for $node are not the hardware's; see slurmd -C"
