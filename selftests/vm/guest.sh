#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Process 1 on the guest's final root: sets the machine up, runs the command and reports its status.

# shellcheck source=/dev/null
. /run/config
cd "$UNCADAPT_TOP" || exit
echo 1 >/proc/sys/kernel/panic_on_warn

run() {
	if [ -n "$UNCADAPT_CHIP" ]; then
		# shellcheck disable=SC2086,SC2154
		insmod "$simulator" chip="$UNCADAPT_CHIP" $parameters || return
	fi
	# shellcheck disable=SC2086
	modprobe -a $UNCADAPT_DRIVERS || return
	"$@"
}

if [ $# = 0 ]; then
	run setsid -cw bash --norc <>/dev/hvc0 >&0 2>&0
	status=$?
else
	# A port can be opened only once, which would break /dev/stdout, so put pipes in between.
	mkfifo -m 666 /run/stdout /run/stderr
	cat /run/stdout >/dev/vport0p1 &
	relays=$!
	cat /run/stderr >/dev/vport0p2 &
	relays="$relays $!"
	(run setsid -w "$@") </dev/null >/run/stdout 2>/run/stderr
	status=$?
	# What the command left running would hold the pipes open.
	for process in /proc/[0-9]*; do
		case " 1 $relays " in
		*" ${process#/proc/} "*) ;;
		*) kill -KILL "${process#/proc/}" 2>/dev/null ;;
		esac
	done
	wait
fi

echo "$status" >/dev/vport0p3
exec busybox reboot -f
