#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The guest's half of selftests/run.sh: runs each listed test that has no status yet.

# shellcheck source=selftests/lib/sim.sh
. selftests/lib/sim.sh

dir=$UNCADAPT_SHARED
group=/sys/fs/cgroup/test
read -r paranoid </proc/sys/kernel/perf_event_paranoid
mkdir "$group"

# A CPU that goes offline hands its boxes to another, which keeps them.
box_readers() {
	cat /sys/devices/uncore_*/cpumask 2>/dev/null | sort -u
}
first_readers=$(box_readers)

# Leaves the machine as a test expects to find it, but for the module.
clean_up() {
	echo 1 >"$group/cgroup.kill"
	while grep -q 'populated 1' "$group/cgroup.events"; do
		sleep 0.01
	done
	rm -rf "$TMPDIR"
	echo "$paranoid" >/proc/sys/kernel/perf_event_paranoid
	for online in /sys/devices/system/cpu/cpu*/online; do
		[ ! -e "$online" ] || echo 1 >"$online"
	done
	# The last close of a killed process's files can lag behind its exit.
	for _ in 1 2 3 4 5; do
		[ -d /sys/module/uncore_adapt ] || break
		rmmod uncore_adapt || sleep 0.2
	done
	[ ! -d /sys/module/uncore_adapt ] || return
	[ -n "$UNCADAPT_CHIP" ] || return 0
	sim_reset && { [ "$(box_readers)" = "$first_readers" ] || sim_reload_uncore; }
}

run_test() {
	mkdir -m 1777 "$TMPDIR"
	[ ! -e "$UNCADAPT_MODULE" ] || insmod "$UNCADAPT_MODULE" || return 125
	(echo 0 >"$group/cgroup.procs" && exec "$1")
}

# These say nothing about the test: the first three depend on the host's load.
harmless='hrtimer: interrupt took|sched: RT throttling|APIC: Stale IRR|taint(s|ing) kernel'

export TMPDIR=/tmp/test
dmesg -C
while read -r name timeout program; do
	[ ! -e "$dir/$name.status" ] || continue
	echo "$timeout" >"$dir/.timeout"
	: >"$dir/$name.started"
	run_test "$program" </dev/null >>"$dir/$name.out" 2>&1
	status=$?
	clean_up >>"$dir/$name.out" 2>&1 || exit
	dmesg -c -l emerg,alert,crit,err,warn | grep -Ev "$harmless" >"$dir/$name.dmesg"
	echo "$status" >"$dir/$name.status"
done <"$dir/tests"
