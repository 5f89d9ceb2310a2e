#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Each of the manual's examples has something that runs it, and each link leads somewhere.
# machines: host
. selftests/lib/ktap.sh

elsewhere=selftests/manual/elsewhere
set -- README.md Documentation/*.md

ktap_equal "'make check-manual' takes each example that $elsewhere does not list" \
	"$(awk -v dir="$TMPDIR" -f selftests/manual/extract.awk $elsewhere "$@" 2>&1)" ""

find Makefile tools selftests Documentation \( -name Makefile -o -name '*.mk' \) \
	-exec sed -n 's/^\.PHONY://p' {} + | tr ' ' '\n' >"$TMPDIR/runners"
ls selftests >>"$TMPDIR/runners"
ktap_equal "the runners that it names exist" \
	"$(awk '/^[^#]/ && $2 != "-" { print $2 }' $elsewhere | grep -vxFf "$TMPDIR/runners")" ""
ktap_equal "so do the targets that the pages name" "$(grep -ohE '(`|sudo |&& )make( [a-z][a-z-]+)+|^make( [a-z][a-z-]+)+( +#|$| [A-Z])' "$@" |
	sed 's/.*make //; s/ *[#A-Z]*$//' | tr ' ' '\n' | grep -vxFf "$TMPDIR/runners")" ""

# anchors FILE: as GitHub makes them from headings.
anchors() {
	awk '/^```/ { code = !code } !code && sub(/^#+ /, "") {
		$0 = tolower($0); gsub(/[^a-z0-9 _-]/, ""); gsub(/ /, "-"); print
	}' "$1"
}

broken_links() {
	grep -oH '\]([^):]*)' "$@" | sed 's/:](/#/; s/)$//' | while IFS='#' read -r page file anchor; do
		target=$(dirname "$page")/${file:-${page##*/}}
		[ -e "$target" ] && { [ -z "$anchor" ] || anchors "$target" | grep -qxFe "$anchor"; } ||
			echo "$page: $file#$anchor"
	done
}

ktap_equal "each link resolves" "$(broken_links "$@")" ""
ktap_equal "the README lists each page" \
	"$(for page in Documentation/*.md; do grep -q "^|.*($page)" README.md || echo "$page"; done)" ""

ktap_done
