#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Settings that a site adds.
# machines: haswell
# kernels: newest
# timeout: 240
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/tune.sh

export UNCADAPT_SETTINGS="$TMPDIR/site.settings"
cp Documentation/examples/site.settings "$UNCADAPT_SETTINGS"
cat >>"$UNCADAPT_SETTINGS" <<'END'
[cap]
register = 0x610:14:0
step = rapl_power
enable = 15
lock = 63
[turbo]
chips = zen4
register = 0x1:0
END
chmod 644 "$UNCADAPT_SETTINGS"
grant site "for user 2001" "write core.request values 2GHz-3GHz" "write speedstep" "write cap" \
	"write turbo"

ktap_equal "reading" "$(reading core.request,speedstep,cap,turbo cpu0)" "2.6GHz on 144W on"
writes core.request=2.2GHz,speedstep=off,cap=off cpu1 \
	"cpu1 0x199 0x1600" "cpu1 0x1a0 0x840089" "cpu0 0x610 0x7856000150480"
refuses core.request=3.4GHz "it takes 1.2GHz to 3.3GHz"
refuses core.request=3.1GHz "policy does not allow this value"

run alice uncadapt list core.request
cp "$out" "$TMPDIR/clean"
shows "list has it" "^core.request +Hz +cpu +The frequency that"
{
	printf '\357\273\277'
	sed -e 's/ = /\t=\t/' -e 's/^unit/UNIT/' -e 's/$/ # note\r/' Documentation/examples/site.settings
} >"$UNCADAPT_SETTINGS"
ktap_equal "a file from Windows means the same" "$(alice uncadapt list core.request)" \
	"$(cat "$TMPDIR/clean")"

# wrong LINE REGEX: as the third line of a section, it spoils that one alone.
wrong() {
	printf '[bad]\nregister = 0x199:15:8\n%s\n[good]\nregister = 0x199:15:8\n' "$1" >"$UNCADAPT_SETTINGS"
	fails "$1" 1 "bad=1: .*site.settings:3: .*($2)" alice uncadapt write good=20 bad=1
}

wrong "step = 100MHz" "needs a unit"
wrong "range = 9-1" "LOWEST-HIGHEST"
wrong "words = big:256" "does not fit"
wrong "enable = 9" "have a meaning already"
wrong "formula = 1" "unknown key 'formula'"
changed "the chip is as it was"

ktap_done
