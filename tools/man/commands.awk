# SPDX-License-Identifier: BSD-3-Clause
# Makes uncadapt(1) and a page for each command from what the program in "tool" prints for --help.

# Fills help[] with its parts: "usage", "text", and one for each heading such as "Options:".
function read_help(words,    command, line, part) {
	split("", help)
	command = tool " " words " --help"
	part = "usage"
	while ((command | getline line) > 0) {
		if (line ~ /^(Commands|Options|Examples?):$/)
			part = tolower(substr(line, 1, 7))
		else if (line == "" && part == "usage")
			part = "text"
		else if (part == "text" || line ~ /^( |Usage:)/)
			help[part] = joined(help[part], "\n", line)
	}
	if (close(command)) {
		print command " failed" >"/dev/stderr"
		exit 1
	}
	sub(/\n+$/, "", help["text"])
}

# Takes off the first @indent columns.
function put_lines(text, indent,    lines, count, i) {
	count = split(text, lines, "\n")
	for (i = 1; i <= count; i++)
		put(literal(substr(lines[i], indent + 1)))
}

function put_options(text,    lines, count, i, term) {
	put(".SH OPTIONS")
	count = split(text, lines, "\n")
	for (i = 1; i <= count; i++) {
		term = ""
		if (match(lines[i], /^  -[^ ,]+(, -[^ ]+)?( [A-Z]+)? /))
			term = substr(lines[i], 3, RLENGTH - 3)
		sub(/^ +/, "", lines[i])
		lines[i] = substr(lines[i], length(term) + 1)
		sub(/^ +/, "", lines[i])
		if (term == "")
			put_prose(lines[i])
		else
			put_item(term, lines[i])
	}
}

function put_start(name, summary) {
	page_open(name, 1, summary)
	put(".SH SYNOPSIS\n.nf")
	put_lines(help["usage"], length("Usage: "))
	put(".fi\n.SH DESCRIPTION")
	put_prose(help["text"])
}

function put_end(references) {
	put(".SH EXAMPLES\n.EX")
	put_lines(help["example"], 2)
	put(".EE")
	put_references(references)
	put(".PP\nThe manual is in\n.I share/doc/uncadapt\nunder the installation prefix.")
}

BEGIN {
	read_help("")
	put_start("uncadapt", "measure energy, memory bandwidth, frequency and C-states")
	put(".SH COMMANDS")
	count = split(help["command"], summaries, "\n")
	for (i = 1; i <= count; i++) {
		split(summaries[i], words, " ")
		names[i] = words[1]
		sub(/^ +[^ ]+ +/, "", summaries[i])
		put_item(names[i], summaries[i])
		pages = pages " uncadapt-" names[i]
	}
	put_end(pages " libuncadapt")

	for (i = 1; i <= count; i++) {
		read_help(names[i])
		put_start("uncadapt-" names[i], summaries[i])
		put_options(help["options"])
		put_end("uncadapt")
	}
}
