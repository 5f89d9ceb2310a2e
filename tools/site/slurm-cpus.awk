# SPDX-License-Identifier: BSD-3-Clause
# Turns Slurm's CPU ids into Linux's, as slurmd does. Reads "scontrol show node".
# ids: Slurm's. cores: how many the hardware has. cpus: Linux's numbers, in hwloc's order.

{
	for (i = 1; i <= NF; i++)
		if (split($i, pair, "=") == 2 && !(pair[1] in node))
			node[pair[1]] = pair[2] + 0
}

END {
	threads = node["ThreadsPerCore"]
	real_threads = cores ? split(cpus, linux, ",") / cores : 0
	if (node["Sockets"] * node["CoresPerSocket"] != cores || real_threads % 1 ||
	    threads < 1 || threads > real_threads)
		exit 1

	list_add(ids, abstract)
	for (id in abstract) {
		position = int(id / threads) * real_threads + id % threads + 1
		if (!(position in linux))
			exit 1
		granted[linux[position]]
	}
	print list_of(granted)
}
