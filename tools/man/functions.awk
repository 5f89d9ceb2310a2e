# SPDX-License-Identifier: BSD-3-Clause
# Makes libuncadapt(3) and a page for each function from what header.awk has read.

function first_sentence(text) {
	sub(/\n\n.*/, "", text)
	gsub(/\n/, " ", text)
	sub(/\.( .*)?$/, "", text)
	return text
}

function mentions(text, name) {
	return text ~ (name "([^a-z0-9_]|$)")
}

function put_synopsis(declaration) {
	put(".SH LIBRARY\nlibuncadapt (pkg\\-config \\-\\-cflags \\-\\-libs uncadapt)")
	put(".SH SYNOPSIS\n.nf\n.B #include <uncadapt.h>")
	if (length(declaration) > 70) {
		sub(/\(/, "(\n        ", declaration)
		gsub(/, /, ",\n        ", declaration)
	}
	if (declaration != "")
		put(".PP\n" bold(declaration))
	put(".fi")
}

# A topic's title is its first paragraph, or what precedes a colon or a full stop there.
function put_topic(topic,    text) {
	text = topic_text[topic]
	if (text == "" || topic_functions[topic] == "")
		return
	match(text, /[:.\n]|$/)
	put(".SS " literal(substr(text, 1, RSTART - 1)))
	text = substr(text, RSTART + 1)
	sub(/^[ \n]+/, "", text)
	put_prose(toupper(substr(text, 1, 1)) substr(text, 2))
}

# The types that @text names, and those that their comments name.
function put_types(text,    type, i, is_shown) {
	for (type = 1; type <= type_count; type++) {
		if (type in is_shown || !mentions(text, type_name[type]))
			continue
		is_shown[type] = 1
		put(".SS " literal(type_name[type]))
		if (type_title[type] != type_name[type])
			put(bold(type_title[type]))
		put_prose(type_about[type])
		if (type_about[type] != "" && member_count[type])
			put(".sp")
		put(".PD 0")
		for (i = 1; i <= member_count[type]; i++) {
			put_item(member[type, i], member_about[type, i])
			text = text " " member_about[type, i]
		}
		put(".PD")
		# The text has grown, so look at all types again.
		type = 0
	}
}

function put_errors(    paragraphs, count, i) {
	put(".SH ERRORS")
	count = split(introduction, paragraphs, "\n\n")
	for (i = 1; i <= count; i++) {
		if (mentions(paragraphs[i], "struct uncadapt_error"))
			put_prose(paragraphs[i])
	}
	put(".BR libuncadapt (3)\nlists the codes.")
}

function put_function(name,    text, can_fail, references, other, i) {
	page_open(name, 3, first_sentence(about[name]))
	put_synopsis(prototype[name])
	put(".SH DESCRIPTION")
	put_prose(about[name])
	text = prototype[name] " " about[name]
	can_fail = gsub(/struct uncadapt_error/, "", text)
	put_types(text)
	put_topic(topic_of[name])
	if (can_fail)
		put_errors()
	for (i = 1; i <= function_count; i++) {
		other = function_name[i]
		if (other != name && (topic_of[other] == topic_of[name] || mentions(about[name], other)))
			references = references " " other
	}
	put_references("libuncadapt" references)
}

function put_overview(    text, topic, names, count, i) {
	text = introduction
	sub(/^libuncadapt: /, "", text)
	page_open("libuncadapt", 3, first_sentence(text))
	put_synopsis("")
	put(".SH DESCRIPTION")
	put_prose(substr(text, index(text, "\n\n") + 2))
	put_types("struct uncadapt_error")
	put(".SH FUNCTIONS")
	for (topic = 0; topic <= topic_count; topic++) {
		put_topic(topic)
		count = split(topic_functions[topic], names, " ")
		for (i = 1; i <= count; i++)
			put_item(names[i] "(3)", first_sentence(about[names[i]]) ".")
	}
	put_references("uncadapt")
}

END {
	put_overview()
	for (n = 1; n <= function_count; n++)
		put_function(function_name[n])
}
