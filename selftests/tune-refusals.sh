#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Grants by setting, and a message with a remedy for each refusal, which changes nothing.
# machines: haswell
# kernels: newest
# timeout: 240
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/tune.sh

fails "root needs a grant too" 1 "binds root too.*policy load --user USER tune" uncadapt write turbo=off
refuses uncore.max=2GHz "does not let this user write it.*USER tune"
grant site "for user 2001" "profile monitor"
refuses uncore.max=2GHz "read-only for this user.*USER tune"
run alice uncadapt list uncore.max
shows "list says so" "only[[:space:]]|read it"

grant site "for user 2001" "write uncore.max values 1.5GHz-2.45GHz,3GHz" \
	"write power_limit.package values 80W-120W" "write power_limit.package.window values 1s-2s" \
	"write energy_bias values performance,7-8" "write prefetch.l2 values off" "read 0x1a4"
writes uncore.max=2.4GHz,power_limit.package=80W,power_limit.package.window=1.5s node0 \
	"cpu0 0x620 0xc18" "cpu0 0x610 0x7856000958280"
writes energy_bias=8,prefetch.l2@cpu0=off node0 "cpu0 0x1b0 0x8" "cpu0 0x1a4 0x3"
refuses uncore.max=2.5GHz "not allow this value.*25 in UNCORE_RATIO_LIMIT:6:0"
refuses uncore.max=1.4GHz "not allow this value"
refuses power_limit.package=120.125W "not allow this value"
refuses power_limit.package=off "not allow this value"
refuses power_limit.package.window=2.5s "not allow this value"
refuses energy_bias=power "not allow this value"
refuses uncore.min=1.5GHz "does not let this user write it"
refuses 0x1a4=0x7 "would change bits that the policy does not"
refuses 0x10=0 "no policy may let it be written"
refuses uncore.max=2GHz,prefetch.l1=off "prefetch.l1=off on cpu0: " -- touch "$TMPDIR/ran"
ktap_ok "and its command is not run" test ! -e "$TMPDIR/ran"

uncadapt policy show >"$TMPDIR/shown"
uncadapt policy load "$TMPDIR/shown"
ktap_equal "show, load, show gives the same" "$(uncadapt policy show)" "$(cat "$TMPDIR/shown")"
echo "write uncore.max values 1.2-2GHz" >"$TMPDIR/bad"
fails "a range needs its unit twice" 1 "bad:1: uncore.max: .*not a range" uncadapt policy load "$TMPDIR/bad"

grant site "for user 2001 cpus 0-2" "profile tune"
refuses uncore.max=2GHz "on node1: it acts on the whole package.*--exclusive" -d all
refuses turbo=off "whole package" -d cpu2
writes prefetch.all=on cpu2 "cpu2 0x1a4 0x0"

sim msr cpu1 0x1a4 read-only
refuses prefetch.all=off "on cpu1: writing register 0x1a4 faults" -d node0
chmod 644 /dev/uncadapt/all
refuses turbo=off "file mode" -d node0
chmod 666 /dev/uncadapt/all
changed "no refusal has changed a register"

sim msr node0 0x610 constant 0x8007856000158480
refuses power_limit.package=100W "firmware has locked it.*setup" -d node0
refuses 0x610:14:0=800 "kept its old value.*locked" -d node0
run alice uncadapt list power_limit.package
shows "list says that it is locked" "unavailable: firmware has locked"
ktap_equal "it can still be read" "$(reading power_limit.package node0)" 144W
changed "and stays" "cpu0 0x610 0x8007856000158480"

ktap_done
