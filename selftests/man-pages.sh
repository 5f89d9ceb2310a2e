#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Every command has an example and a man page, and every public function a page that describes it.
# machines: host
. selftests/lib/ktap.sh

pages=$UNCADAPT_BUILD/share/man

# section PAGE HEADING: as a reader sees it, on one line.
section() {
	mandoc -T ascii -O width=400 "$pages/$1" | sed 's/.\x08//g' |
		awk -v heading="$2" '/^[A-Z]|^   [^ ]/ { inside = $0 == heading; next } inside' | squeeze
}

squeeze() {
	tr -s ' \n' '  ' | sed 's/^ //; s/ $//'
}

commands=$(sed -n 's/^extern const struct command \(.*\)_command;/\1/p' tools/uncadapt/command.h)
ktap_match "the commands are found" "$commands" '^stat$'
for command in $commands; do
	help=$(uncadapt "$command" --help)
	page=man1/uncadapt-$command.1
	ktap_match "$command --help has an example" \
		"$(echo "$help" | sed -n '/^Examples\?:/,$p')" "^  uncadapt $command( |\$)"
	for part in Options:OPTIONS 'Examples\?:EXAMPLES'; do
		ktap_equal "$page has the same ${part#*:}" "$(section "$page" "${part#*:}")" \
			"$(echo "$help" | sed -n "/^${part%:*}:/,/^\$/p" | tail -n +2 | squeeze)"
	done
done

functions=$(nm -D --defined-only "$UNCADAPT_BUILD/lib/libuncadapt.so" |
	awk '$2 == "T" { sub(/@.*/, "", $3); print $3 }')
ktap_match "the functions are found" "$functions" '^uncadapt_open$'
# The summary is the first sentence of the function's own comment, which starts with a verb.
ktap_equal "each has a page with its prototype and a summary" "$(for name in $functions; do
	grep -Eqs "^$name .- [a-z]+s,? [^ ]+ " "$pages/man3/$name.3" &&
		grep -q "[ *]$name(" "$pages/man3/$name.3" || echo "$name"
done)" ""
ktap_equal "a long prototype" "$(section man3/uncadapt_drain.3 SYNOPSIS)" \
	"#include <uncadapt.h> int uncadapt_drain( struct uncadapt_session *session, struct uncadapt_value *values, int capacity, struct uncadapt_error *error);"
ktap_ok "a page has the types that it needs" grep -q UNCADAPT_PARTIAL "$pages/man3/uncadapt_drain.3"
ktap_ok "the overview has the error codes" grep -q UNCADAPT_ERR_POLICY "$pages/man3/libuncadapt.3"
ktap_ok "mandoc has no warning" mandoc -T lint -W warning "$pages"/man?/*

ktap_done
