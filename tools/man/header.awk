# SPDX-License-Identifier: BSD-3-Clause
# Reads uncadapt.h. A comment is about the declaration below it. One that is followed by an empty
# line or an opaque type opens a topic, which lasts until the next.
#
#   introduction
#   topic_count, topic_text[TOPIC], topic_functions[TOPIC]
#   function_count, function_name[N], prototype[NAME], about[NAME], topic_of[NAME]
#   type_count, type_name[N], type_title[N], type_about[N], member_count[N], member[N, M],
#   member_about[N, M]

function trimmed(text) {
	gsub(/^[ \t]+|[ \t]+$/, "", text)
	return text
}

function take_comment(    text) {
	text = comment
	comment = ""
	return text
}

function read_comment(    line, is_last) {
	comment = ""
	do {
		line = $0
		is_last = sub(/\*\/$/, "", line)
		sub(/^[ \t]*\/?\*/, "", line)
		if (!is_last || trimmed(line) != "")
			comment = joined(comment, "\n", trimmed(line))
	} while (!is_last && (getline) > 0)
}

function read_declaration(    text) {
	text = $0
	while (text !~ /;$/ && (getline) > 0)
		text = text " " trimmed($0)
	return text
}

function declared_name(text) {
	match(text, /uncadapt_[a-z0-9_]+\(/)
	return substr(text, RSTART, RLENGTH - 1)
}

function add_type(name, title, text) {
	type_name[++type_count] = name
	type_title[type_count] = title
	type_about[type_count] = text
}

/^[ \t]*\/\*/ {
	read_comment()
	next
}

/^#ifndef UNCADAPT_H/ {
	introduction = take_comment()
}

/^#/ {
	comment = ""
}

/^(struct [a-z_]+;)?$/ && comment != "" {
	topic_text[++topic_count] = take_comment()
}

/^(struct|enum) [a-z0-9_]+ [{]/ {
	add_type($1 " " $2, $1 " " $2, take_comment())
	in_type = 1
	next
}

/^[}]/ {
	in_type = 0
}

in_type && NF {
	split($0, halves, /\/\*|\*\//)
	sub(/[;,][ \t]*$/, "", halves[1])
	key = type_count SUBSEP (++member_count[type_count])
	member[key] = trimmed(halves[1])
	member_about[key] = trimmed(take_comment() " " halves[2])
}

# A callback's type leaves its comment to the function that takes it.
/^typedef / {
	declaration = read_declaration()
	add_type(declared_name(declaration), declaration, "")
	next
}

/^[a-z].*uncadapt_[a-z0-9_]+\(/ && !/^(static|extern) / {
	declaration = read_declaration()
	name = function_name[++function_count] = declared_name(declaration)
	prototype[name] = declaration
	about[name] = take_comment()
	topic_of[name] = topic_count + 0
	topic_functions[topic_count + 0] = topic_functions[topic_count + 0] " " name
}
