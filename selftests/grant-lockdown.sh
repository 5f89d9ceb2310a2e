#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Kernel lockdown is obeyed, by rules from before it too. It cannot be lowered again.
# machines: lockdown
. selftests/lib/ktap.sh
. selftests/lib/tool.sh

user="setpriv --reuid=2001 --regid=2001 --clear-groups"
cd "$TMPDIR" || exit
printf 'read TSC\nread 0x1a4\n' >reads
echo 'write 0x1a4 mask 0xf' >writes
mount -t securityfs security /sys/kernel/security

ktap_ok "with no lockdown, a write rule loads" uncadapt policy load writes
echo integrity >/sys/kernel/security/lockdown
fails "integrity: it does not" 1 "writes:1: .*lockdown.*read-only" uncadapt policy load writes
fails "and an older one writes nothing" 1 "lockdown.*booting" uncadapt write 0x1a4:3:0=1
ktap_ok "read rules do" uncadapt policy load --user 2001 reads
# shellcheck disable=SC2086
{
	ktap_ok "and work" $user uncadapt read 0x1a4

	echo confidentiality >/sys/kernel/security/lockdown
	fails "confidentiality: an unknown register cannot be granted" 1 "reads:2: .*lockdown" \
		uncadapt policy load reads
	fails "nor read" 1 "lockdown.*booting" $user uncadapt read 0x1a4
	fails "by root either" 1 "lockdown.*booting" uncadapt read 0x1a4
	fails "nor sampled" 1 "lockdown.*booting" $user uncadapt stat -e msr:0x1a4 -- true
	ktap_equal "nor listed" "$($user cat /dev/uncadapt/cpu0 | awk '{ print $2 }')" 0x00000010
	ktap_ok "a known one still can" $user uncadapt read TSC
}

ktap_done
