#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Kernel lockdown is obeyed, by rules from before it too. It cannot be lowered again.
# machines: lockdown
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/doctor.sh

cd "$TMPDIR" || exit
printf 'read TSC\nread 0x1a6\n' >reads
printf 'write 0x1a0:9:9\nread 0x1a0\n' >writes
mount -t securityfs security /sys/kernel/security

# The emulator keeps what is written to MISC_ENABLE.
misc_enable() {
	dd if=/dev/cpu/0/msr bs=8 count=1 iflag=skip_bytes skip=$((0x1a0)) status=none | od -An -tx8
}

# write_byte OCTAL: as the user, to that register's second byte. Its first is 1.
# shellcheck disable=SC2086,SC2317
write_byte() {
	printf '\1%b\0\0\0\0\0\0' "\\0$1" |
		$user dd of=/dev/uncadapt/cpu0 bs=8 oflag=seek_bytes seek=$((0x1a0)) conv=notrunc status=none
}

first=$(misc_enable)
ktap_ok "with no lockdown, a write rule loads" uncadapt policy load --user 2001 writes
ktap_ok "and writes" write_byte 2
echo integrity >/sys/kernel/security/lockdown
ktap_refused "integrity: it writes no more" "not permitted" write_byte 0
# shellcheck disable=SC2086
fails "and the tool says why" 1 "lockdown.*booting" $user uncadapt write 0x1a0:9:9=0
ktap_equal "and the register stays" "$(misc_enable)" " 0000000000000201"
uncadapt policy drop writes
ktap_equal "but an earlier write is still undone" "$(misc_enable)" "$first"
fails "a write rule does not load" 1 "writes:1: .*lockdown.*read-only" uncadapt policy load writes
ktap_ok "read rules do" uncadapt policy load --user 2001 reads
# shellcheck disable=SC2086
{
	ktap_ok "and work" $user uncadapt read 0x1a6

	echo confidentiality >/sys/kernel/security/lockdown
	fails "confidentiality: an unknown register cannot be granted" 1 "reads:2: .*lockdown" \
		uncadapt policy load reads
	fails "nor read" 1 "lockdown.*booting" $user uncadapt read 0x1a6
	fails "by root either" 1 "lockdown.*booting" uncadapt read 0x1a6
	fails "nor sampled" 1 "lockdown.*booting" $user uncadapt stat -e msr:0x1a6 -- true
	ktap_equal "nor listed" "$($user cat /dev/uncadapt/cpu0 | awk '{ print $2 }')" 0x00000010
	ktap_ok "a known one still can" $user uncadapt read TSC
}

diagnoses "doctor names lockdown" 1 'note Kernel lockdown.* no tuning'
rmmod uncore_adapt
objcopy --strip-debug "$UNCADAPT_MODULE" uncore_adapt.ko
ktap_refused "the module does not load again" "not permitted|rejected" insmod uncore_adapt.ko
mount -t tmpfs modules /lib/modules
install -D -t "/lib/modules/$(uname -r)/extra" uncore_adapt.ko
depmod 2>/dev/null
diagnoses "and doctor says why" 1 'FAIL .*Kernel lockdown admits only signed modules.*sign-file'
umount /lib/modules

ktap_done
