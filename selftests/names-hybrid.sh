#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# On a hybrid part, each CPU counts what its kind of core has.
# machines: alderlake
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/names.sh

sim set cpu2 ipc 0.5
big=$(sim get cpu0 instructions)
small=$(sim get cpu2 instructions)

count instructions,cpu/event=0xc0/
counts cpu0 instructions "$big"
counts cpu2 instructions "$small"
counts cpu2 cpu/event=0xc0/ "$small"
ktap_equal "cpu is both kinds, with nothing to note" "$(cat "$err")" ""

count cpu_core/instructions/
counts cpu0 cpu_core/instructions/ "$big"
ktap_equal "the other kind has no value" "$(values cpu2 cpu_core/instructions/)" ""
notes "and that is explained" 'cpu2 is another kind of core: cpu_core counts only on cpu0-1'
fails "with only the other kind it is an error" 1 'cpu_atom counts only on cpu2-3' \
	uncadapt stat -e cpu_atom/cycles/ -d cpu1 -- true

# One name has a code for each kind, and another is on one kind only.
export UNCADAPT_EVENT_DIR="$TMPDIR"
echo '[ { "EventName": "MY.BOTH", "EventCode": "0x3c" },
	{ "EventName": "MY.BIG", "EventCode": "0xc0" } ]' >"$TMPDIR/big.json"
echo '[ { "EventName": "MY.BOTH", "EventCode": "0xc0" } ]' >"$TMPDIR/small.json"
rejects my.both 'does not say which kind of core'
printf 'GenuineIntel-6-97,V1,/%s.json,hybridcore,0,0,%s\n' big Core small Atom >"$TMPDIR/mapfile.csv"
count my.both,my.big
counts cpu0 my.both "$(sim get cpu0 cycles)"
counts cpu2 my.both "$small"
counts cpu0 my.big "$big"
notes "an event of one kind is unavailable on the other" 'my.big is unavailable on cpu2 and 1 more'
run uncadapt list my.
shows "list says which kind has an event" '^cpu_core/my.big/ +count +cpu'
ktap_done
