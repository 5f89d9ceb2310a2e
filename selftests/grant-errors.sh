#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Each reason why a user with a grant cannot measure has its own message, with the remedy.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh

# refused NAME REGEX ARGUMENT...
refused() {
	name=$1 regex=$2
	shift 2
	fails "$name" 1 "$regex" setpriv --reuid=2001 --regid=2001 --clear-groups \
		uncadapt stat "$@" -- true
}

ktap_equal "perf is closed to users" "$(cat /proc/sys/kernel/perf_event_paranoid)" 3
refused "no grant" "grants this user nothing.*policy load --group" -e aperf
uncadapt policy load --user 2001 --cpus 0-1 monitor
refused "a register outside it" "0x1a6 is outside the policy.*policy show" -e msr:0x1a6
refused "an event outside it" "PMU cpu is outside the policy.*policy show" -e ipc
refused "a node outside it" "nothing on node1.*policy show" -e power.package -d node1
refused "a floor" "only every 100ms; use a period" -e power.package -I 10ms
sim msr all 0x3f9 fault
refused "no such register" "0x3f9 faults: .*does not offer" -e msr:0x3f9
refused "busy" "no free counter.*fewer" -e "$(seq -s, -f 'uncore_imc_0/event=%g/' 5)"
chmod 600 /dev/uncadapt/*
refused "file mode" "/dev/uncadapt/.*mode" -e aperf
rmmod uncore_adapt
refused "no module" "modprobe" -e aperf

ktap_done
