# SPDX-License-Identifier: BSD-3-Clause
# For metrics.sh, whose files it reads. Prints "what should hold|what is wrong" for each metric.

function differs(got, want)
{
	return got == "" || !want || (got - want) ^ 2 > (want / 100) ^ 2
}

# The metric whose rate an amount adds up, or the metric itself.
function rate_of(metric)
{
	sub(/^energy/, "power", metric)
	return metric
}

function expected(metric, seconds,    stem)
{
	stem = substr(metric, 1, 4)
	if (metric ~ /^energy/)
		return set[rate_of(metric)] * seconds
	if (metric ~ /^(mem|hbm).total/)
		return set[stem "read"] + set[stem "write"]
	if (metric == "flops.total")
		return set["flops.dp"] + set["flops.sp"]
	if (metric == "intensity")
		return expected("flops.total") * cpus / rows[metric] / expected("mem.total")
	if (metric ~ /^[am]perf/)
		return set[metric == "aperf" ? "freq.busy" : "freq.base"] * set["busy"] / 100 * seconds
	return set[metric]
}

function judge_values(metric,    i, want, faults)
{
	if (!rows[metric])
		return "missing: " reason[metric]
	for (i = 1; i <= rows[metric]; i++) {
		want = expected(metric, time[metric, i])
		if (machine == "alderlake" && metric ~ /^flops/ && device[metric, i] ~ /cpu[23]/)
			faults = faults (value[metric, i] == "" ? "" : "an efficiency core has a value; ")
		else if (differs(value[metric, i], want))
			faults = faults device[metric, i] " has " value[metric, i] ", not " want "; "
	}
	return faults
}

# perf reads each core or node through one CPU, and they all have the same rates.
function judge_perf(metric,    stem, got)
{
	stem = substr(metric, 1, 4)
	if (metric ~ /total$/)
		return judge_perf(stem "read") judge_perf(stem "write")
	metric = rate_of(metric)
	got = readers[event[metric]] ? counts[event[metric]] * worth[metric] / readers[event[metric]] : ""
	return differs(got, set[metric]) ? "perf has '" got "' for " metric : ""
}

FILENAME ~ /set$/ { set[$1] = $2 }
FILENAME ~ /opinions$/ { event[$1] = $2; worth[$1] = $3 }
FILENAME ~ /list$/ && /^[^ ]/ { listed = $1 }
FILENAME ~ /list$/ && $1 == "unavailable:" { reason[listed] = $0 }

# Unmerged boxes carry their number in the name.
FILENAME ~ /perf$/ && $2 ~ /^[0-9]/ {
	sub(/_[0-9]+\//, "/", $4)
	counts[$4] += $2 / ($5 / 1e9)
	readers[$4] += !seen[$4, $1]++
}

FILENAME ~ /csv$/ {
	row = ++rows[$3]
	time[$3, row] = $1
	device[$3, row] = $2
	value[$3, row] = $4
}

FILENAME ~ /marks$/ {
	if ($2 == "L")
		print $1 " is as set, and as perf has it|" judge_values($1) judge_perf($1)
	else if ($2 == "S")
		print $1 " is as set|" judge_values($1)
	else if (rows[$1])
		print $1 " is not simulated|but it has values"
	else
		print $1 " is unavailable, and says why|" (reason[$1] ? "" : "no reason")
}
