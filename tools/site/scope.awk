# SPDX-License-Identifier: BSD-3-Clause
# Prints "whole" if the list cpus has every core of the packages that it touches. After it come
# those of the files named, which are other jobs' lists, that have one of these CPUs or are empty.

function first_line(file,    line) {
	getline line <file
	close(file)
	return line
}

function topology(cpu, name) {
	return first_line("/sys/devices/system/cpu/cpu" cpu "/topology/" name)
}

function overlaps(list,    theirs, cpu) {
	list_add(list, theirs)
	for (cpu in theirs)
		if (cpu in own)
			return 1
	return list == "" || cpus == ""
}

BEGIN {
	list_add(cpus, own)
	for (cpu in own) {
		list_add(topology(cpu, "thread_siblings_list"), of_cores)
		if (!(cpu in of_packages))
			list_add(topology(cpu, "core_siblings_list"), of_packages)
	}
	print cpus != "" && list_of(of_cores) == list_of(of_packages) ? "whole" : "part"
	for (i = 1; i < ARGC; i++)
		if (overlaps(first_line(ARGV[i])))
			print ARGV[i]
}
