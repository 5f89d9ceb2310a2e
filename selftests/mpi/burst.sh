# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# A simulated chip that is at rest but for one burst, so that its totals are a job's.
. selftests/lib/sim.sh

rest() {
	for quantity in power.package power.dram mem.read mem.write; do
		sim set all $quantity 0
	done
}

# The nodes differ, so one that is counted twice or left out shows.
burst() {
	sim set node0 power.package 140
	sim set node1 power.package 60
	sim set node0 power.dram 30
	sim set node1 power.dram 10
	sim set node0 mem.read 20e9
	sim set node1 mem.read 7e9
	sim set node0 mem.write 3e9
	sim set node1 mem.write 9e9
	sleep 1
	rest
	# Longer than the monitor profile's floor.
	sleep 0.3
}

# totals WHERE: of $host_counters, since the simulator's reset.
export host_counters="energy.package energy.dram bytes.mem.read bytes.mem.write"
totals() {
	for quantity in power.package power.dram mem.read mem.write; do
		sim total "$1" $quantity
	done | paste -sd ' '
}

# agree NAME MEASURED BEFORE AFTER: the last three are lists like totals'.
agree() {
	agree_field=0
	for agree_counter in $host_counters; do
		agree_field=$((agree_field + 1))
		ktap_within "$1: $agree_counter" "$(echo "$2" | cut -d' ' -f$agree_field)" \
			"$(echo "$3 $4" | awk -v i=$agree_field '{ printf "%f", $(i + 4) - $i }')" 0.1
	done
}
