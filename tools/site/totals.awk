# SPDX-License-Identifier: BSD-3-Clause
# Sums the intervals of "uncadapt stat --csv" into the last fields of a job's row.
# columns: the events, with commas. began, ended: the job's uptimes.

BEGIN {
	FS = ","
	# /proc/uptime counts hundredths.
	SLACK_S = 0.02
}

NR > 1 && NF == 6 {
	if (!($2 in nodes))
		nodes[$2] = ++node_count
	reached[$2, $3] = $1
	sum[$3] += $4
	if ($4 == "")
		has_gap[$3]
}

# A meter that was killed, or that lost a package, leaves a sum that looks right and is too low.
function is_complete(event,    node) {
	for (node in nodes)
		if (!((node, event) in reached) || reached[node, event] < ended - began - SLACK_S)
			return 0
	return node_count && !(event in has_gap)
}

END {
	printf "%s", node_count ? node_count : ""
	count = split(columns, events)
	for (i = 1; i <= count; i++)
		if (is_complete(events[i]))
			printf(events[i] ~ /_j$/ ? ",%.3f" : ",%.0f", sum[events[i]])
		else
			printf ","
	print ""
}
