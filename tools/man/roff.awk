# SPDX-License-Identifier: BSD-3-Clause
# Writes man pages. Takes the variables directory, version and date.

function put(line) {
	print line >page
}

function page_open(name, section, summary) {
	close(page)
	page = directory "/" name "." section
	put(".TH " toupper(name) " " section " " date " \"uncadapt " version "\"")
	put(".nh\n.ad l\n.SH NAME")
	# A sentence becomes a phrase, but "CPUs" keeps its capital.
	if (summary ~ /^[A-Z][^A-Z]/)
		summary = tolower(substr(summary, 1, 1)) substr(summary, 2)
	gsub(/@/, "", summary)
	put(name " \\- " literal(summary))
}

# One line that roff prints as it is, so that it can be pasted into a shell.
function literal(text) {
	gsub(/\\/, "\\e", text)
	gsub(/-/, "\\-", text)
	gsub(/'/, "\\(aq", text)
	gsub(/`/, "\\(ga", text)
	gsub(/~/, "\\(ti", text)
	gsub(/\^/, "\\(ha", text)
	return text ~ /^\./ ? "\\&" text : text
}

function bold(text) {
	return "\\fB" literal(text) "\\fR"
}

# Sets @parameter in italics, and function() in bold.
function prose(text,    done) {
	text = literal(text)
	gsub(/uncadapt_[a-z0-9_]+\(\)/, "\\fB&\\fR", text)
	text = " " text
	while (match(text, /[ (]@[a-z0-9_]+/)) {
		done = done substr(text, 1, RSTART) "\\fI" substr(text, RSTART + 2, RLENGTH - 2) "\\fR"
		text = substr(text, RSTART + RLENGTH)
	}
	return substr(done text, 2)
}

# An empty line starts a paragraph.
function put_prose(text,    lines, count, i) {
	count = split(text, lines, "\n")
	for (i = 1; i <= count; i++)
		put(lines[i] == "" ? ".PP" : prose(lines[i]))
}

function put_item(term, text) {
	put(".TP\n" bold(term))
	put_prose(text)
}

function put_references(names,    list, count, i) {
	put(".SH SEE ALSO")
	count = split(names, list, " ")
	for (i = 1; i <= count; i++)
		put(".BR " list[i] " (" (list[i] ~ /^uncadapt(-|$)/ ? 1 : 3) ")" (i < count ? "," : ""))
}

function joined(text, separator, more) {
	return text == "" ? more : text separator more
}
