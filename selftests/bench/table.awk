# SPDX-License-Identifier: BSD-3-Clause
# usage: awk -v parts='PART...' -f table.awk FIGURES TARGETS
# Prints the rows of these parts. Fails if one misses its target or lacks a figure.

function number(value)
{
	return sprintf(value >= 100 || value == int(value) ? "%.0f" : "%.3g", value)
}

function is_met(value, target,    limit)
{
	limit = target
	gsub(/[^0-9.]/, "", limit)
	return target ~ />=/ ? value >= limit + 0 : value <= limit + 0
}

function row(what, ours, peer, theirs, ratio, target, verdict,    line)
{
	line = sprintf("%-43s %9s  %-21s %9s %7s  %-9s %s", what, ours, peer, theirs, ratio, target,
		       verdict)
	sub(/ +$/, "", line)
	print line
}

BEGIN {
	FS = " *[|] *"
	row("What", "Ours", "Against", "Theirs", "Ratio", "Target", "")
}

FILENAME == ARGV[1] {
	split($0, words, " ")
	figure[words[1]] = words[2] + 0
	next
}

/^#/ || !NF || !index(" " parts " ", " " substr($2, 1, index($2, ".") - 1) " ") {
	next
}

split($2, terms, "+") == 2 && terms[1] in figure && terms[2] in figure {
	figure[$2] = figure[terms[1]] + figure[terms[2]]
}

!($2 in figure) || ($4 != "" && figure[$4] <= 0) {
	row($1, "", $3, "", "", $5, "NOT MEASURED")
	failed++
	next
}

{
	value = $4 == "" ? figure[$2] : figure[$2] / figure[$4]
	verdict = $5 == "" ? "" : is_met(value, $5) ? "met" : $6 == "goal" ? "not yet" : "MISSED"
	failed += verdict == "MISSED"
	row($1, number(figure[$2]), $3, $4 == "" ? "" : number(figure[$4]),
	    $4 == "" ? "" : sprintf("%.3f", value), $5, verdict)
}

END {
	if (failed)
		printf "\n%d of the targets %s not met.\n", failed, (failed == 1 ? "is" : "are")
	exit failed > 0
}
