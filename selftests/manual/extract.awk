# SPDX-License-Identifier: BSD-3-Clause
# usage: awk -v dir=DIR -f extract.awk ELSEWHERE PAGE...
# Writes each page's commands to DIR/PAGE.sh, its Nth block of C to DIR/PAGE-N.inc, and its policies
# and whole scripts to files that those commands name. Prints what nothing would run.

function fault(text) {
	print FILENAME ":" FNR ": " text
}

# Whether a row of ELSEWHERE has this command. The first that fits takes it.
function is_elsewhere(text,    row) {
	for (row = 1; row <= rows; row++) {
		if (row_page[row] != page || index(text, row_start[row]) != 1)
			continue
		is_used[row] = 1
		skips_block = takes_block[row]
		return 1
	}
	return 0
}

# "set -e" would miss a failure to the left of "&&", so each command's status is passed on.
function command(text) {
	if (!is_continued)
		is_skipped = skips_block || is_elsewhere(text)
	is_continued = text ~ /\\$/
	if (is_skipped || text ~ /^[ \t]*(#|$)/)
		return
	print text >(dir "/" page ".sh")
	if (!is_continued)
		print "ended $? " FILENAME ":" FNR >(dir "/" page ".sh")
}

function is_included(name,    program, line, found) {
	program = "selftests/manual/" page ".c"
	while ((getline line <program) > 0)
		found += line == "#include \"" name "\""
	close(program)
	return found
}

function open_block(    name) {
	name = page "-" ++blocks[page, language] (language == "c" ? ".inc" : ".policy")
	file = dir "/" name
	if (language == "policy")
		command("sudo uncadapt policy load " file)
	else if (language == "c" && !is_included(name))
		fault("selftests/manual/" page ".c does not include " name)
	else if (language !~ /^(sh|c|ini)?$/)
		fault("no test knows the language '" language "'")
}

FILENAME == ARGV[1] {
	if (/^(#|$)/)
		next
	row_page[rows = FNR] = $1
	sub(/^[^ ]+ +[^ ]+ +/, "")
	takes_block[FNR] = sub(/ \.\.\.$/, "")
	row_start[FNR] = $0
	next
}

FNR == 1 {
	page = FILENAME
	gsub(/.*\/|\.md$/, "", page)
	is_inside = 0
}

/^[ \t]*(```|~~~)/ {
	is_inside = !is_inside
	skips_block = is_synopsis = 0
	language = $0
	gsub(/[`~ \t]/, "", language)
	if (is_inside)
		open_block()
	next
}

# A block with no language is output or a synopsis, unless it has commands all the same.
is_inside && language == "" {
	is_synopsis += /\[[-A-Z]/
	if (!is_synopsis && /^(\$|sudo|make|cc|uncadapt) /)
		language = "sh"
}

is_inside && language == "sh" && /^#!/ {
	language = "script"
	file = dir "/" page "-" FNR ".script"
	command("sh " file)
}

is_inside && language == "sh" {
	command($0)
}

is_inside && language ~ /^(c|policy|script)$/ {
	print >file
}

!is_inside && /^\|/ {
	for (cell = split($0, cells, / *\| +| \|$/); cell > 0; cell--)
		if (cells[cell] ~ /^`(sudo|uncadapt|cc|gfortran|python3|julia) [^`]*`$/)
			command(substr(cells[cell], 2, length(cells[cell]) - 2))
}

END {
	for (row in row_start)
		if (!is_used[row])
			print ARGV[1] ":" row ": " row_page[row] " has no such command"
}
