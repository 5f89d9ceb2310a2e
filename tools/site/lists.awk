# SPDX-License-Identifier: BSD-3-Clause

# Adds a list such as "0-3,8" to the keys of set.
function list_add(list, set,    ranges, ends, i, last, n) {
	for (i = split(list, ranges, ","); i; i--) {
		last = split(ranges[i], ends, "-")
		for (n = ends[1] + 0; n <= ends[last] + 0 && n < 65536; n++)
			set[n]
	}
}

# The keys of set as such a list.
function list_of(set,    list, last, n) {
	last = -1
	for (n in set)
		if (n + 0 > last)
			last = n + 0
	for (n = 0; n <= last; n++) {
		if (!(n in set))
			continue
		if (!((n - 1) in set))
			list = list (list == "" ? "" : ",") n
		else if (!((n + 1) in set))
			list = list "-" n
	}
	return list
}
