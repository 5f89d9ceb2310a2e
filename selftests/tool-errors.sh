#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Bad input gets one line that names the cause, and costs neither a file nor a run of the command.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/tool.sh

kept=$TMPDIR/kept
ran=$TMPDIR/ran
echo precious >"$kept"

# refused NAME REGEX ARGUMENT...
refused() {
	name=$1 regex=$2
	shift 2
	for command in stat record; do
		# shellcheck disable=SC2086
		fails "$command: $name" 1 "$regex" $as uncadapt "$command" "$@" -o "$kept" -- touch "$ran"
	done
}

as=
refused "an unknown event suggests the nearest" "power\.pakage.*power\.package" -e power.pakage
refused "one unknown event among good ones" "mem\.raed.*mem\.read" -e power.package -e mem.raed
refused "an empty event list" "event" -e ''
refused "an event that the chip lacks" "power\.psys" -e power.psys
refused "a register outside the policy" "policy" -e msr:0xc0000082
refused "a node that does not exist" "node7" -e power.package -d node7
refused "a CPU that does not exist" "cpu99" -e aperf -d cpu99
refused "a malformed device" "socket0" -d socket0
refused "a period that is too short" "period" -e power.package -I 1ns
fails "read: an unknown name" 1 "PKG_ENERGY_STATUS" uncadapt read PKG_ENERGY_STATU
fails "read: outside the policy" 1 "policy" uncadapt read 0xc0000082
fails "read: no such device" 1 "node7" uncadapt read 0x611 -d node7

as="setpriv --reuid=65534 --regid=65534 --clear-groups"
refused "an unprivileged caller" "policy|CAP_PERFMON" -e power.package
refused "an unprivileged caller with no -e" "policy|CAP_PERFMON"
# shellcheck disable=SC2086
fails "read: an unprivileged caller" 1 "policy|CAP_PERFMON" $as uncadapt read 0x611
chmod 600 /dev/uncadapt/*
refused "device files that may not be opened" "/dev/uncadapt/.*mode" -e power.package

as=
uncadapt record -e power.package -o "$TMPDIR/run.unc" -- sleep 0.1 2>/dev/null
rmmod uncore_adapt
refused "no module" "modprobe|insmod" -e power.package
fails "read: no module" 1 "modprobe|insmod" uncadapt read 0x611
fails "list: no module" 1 "modprobe|insmod" uncadapt list
ktap_ok "report needs no module" uncadapt report "$TMPDIR/run.unc"

ktap_equal "the output file was left alone" "$(cat "$kept")" precious
ktap_ok "the command never ran" test ! -e "$ran"

ktap_done
