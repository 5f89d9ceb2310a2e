#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# What ends a lease and a lasting write, up to Slurm's epilog.
# machines: haswell
# kernels: newest
# timeout: 240
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/tune.sh
. selftests/lib/site.sh

ready=$TMPDIR/ready
mkfifo -m 666 "$ready"

# hold SETTINGS: alice leases them for a job that runs until it is killed. Sets $holder and $job.
hold() {
	# shellcheck disable=SC2016
	alice uncadapt write "$1" -d node0 -- sh -c 'echo $PPID $$ >"$0"; exec sleep 1d' "$ready" \
		2>"$TMPDIR/said" &
	read -r holder job <"$ready"
}

uncadapt policy load --user 2001,2002 tune

run alice uncadapt write uncore.max=2.0GHz -- sh -c 'uncadapt read uncore.max -d node1; exit 7'
shows "a command runs under its lease" "node1 +2GHz"
ktap_equal "and gives its status" "$status$(cat "$err")" 7
fails "a missing command" 127 "not found" alice uncadapt write turbo=off -- no-such-program
changed "nothing is left"

hold uncore.max=2GHz
fails "a second lease is busy, and names the holder" 1 \
	"on node0: busy: leased to process $holder \(uncadapt\) of user 2001" \
	bob uncadapt write uncore.max=2.2GHz -- true
fails "so is a lasting write" 1 "busy" alice uncadapt write uncore.max=2.2GHz
ktap_ok "other bits of the register are free" bob uncadapt write uncore.min=1.5GHz -d node0
fails "reset leaves a lease" 0 "nothing to undo" alice uncadapt reset
changed "both hold" "cpu0 0x620 0xf14"
kill -KILL "$holder"
wait
changed "SIGKILL ends the lease, though the job lives" "cpu0 0x620 0xf1e"
kill "$job"
uncadapt reset
changed "root resets anyone's write"

hold prefetch.all=off
echo 0 >/sys/devices/system/cpu/cpu1/online
sim power-on cpu1
echo 1 >/sys/devices/system/cpu/cpu1/online
changed "a lease outlasts its CPU's absence" "cpu0 0x1a4 0xf" "cpu1 0x1a4 0xf"
kill -TERM "$holder"
wait $!
ktap_equal "SIGTERM reaches the job" "$?$(cat "$TMPDIR/said")" 143
changed "which ends the lease"

hold power_limit.package=100W
uncadapt policy load --name tune --user 2001 monitor
changed "withdrawing the grant ends a lease"
kill "$job"
wait
ktap_match "and the user is told" "$(cat "$TMPDIR/said")" "100W on node0: it no longer holds"
uncadapt policy drop tune

start_afresh
configure "profile = tune" "accounting ="
describe_node 2 2 1
describe_job 1 name n1 0-1
describe_job 2 name n1 2-3
hook prolog 1 2001
hook prolog 2 2001
alice uncadapt write power_limit.package=100W prefetch.all@cpu1=off
changed "a write outlasts its process" "cpu0 0x610 0x7856000158320" "cpu2 0x610 0x7856000158320" \
	"cpu1 0x1a4 0xf"
hook epilog 1 2001
changed "Slurm's epilog ends its job's writes, and no others" "cpu2 0x610 0x7856000158320"
rmmod uncore_adapt
changed "unloading ends the rest"

ktap_done
