#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# doctor tells apart the reasons why the module is out of reach, and its commands cure them.
# machines: haswell
# kernels: newest
[ -n "$1" ] || exec unshare --mount "$0" with-own-mounts
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/doctor.sh

chmod 600 /dev/uncadapt/*
# shellcheck disable=SC2086
diagnoses "file modes" 1 'FAIL File modes .* \$ sudo chmod' $user
follow chmod
# shellcheck disable=SC2086
diagnoses "and the files open" 1 'ok The module is loaded[^$]* FAIL This user has no grant' $user

mount -o bind,nodev /dev/uncadapt /dev/uncadapt
diagnoses "closed with the right modes" 1 'FAIL .*device cgroup.*DeviceAllow'
mount -t tmpfs empty /dev/uncadapt
diagnoses "a container" 1 'FAIL /dev/uncadapt is missing.*--bind /dev/uncadapt'
: >/dev/uncadapt/all
diagnoses "another interface" 1 'FAIL It is not the version.*rmmod uncore_adapt && modprobe'
umount /dev/uncadapt /dev/uncadapt

release=$(uname -r)
modules=/lib/modules/$release
module=$TMPDIR/uncore_adapt.ko
objcopy --strip-debug "$UNCADAPT_MODULE" "$module"
rmmod uncore_adapt
mount -t tmpfs modules /lib/modules
mount -t tmpfs state /var/lib
diagnoses "not installed" 1 'FAIL .*nor installed.*apt install linux-headers-.*make install-module'

install -D -t /lib/modules/5.14.0-1/updates/dkms "$module"
mkdir -p "$modules/extra" /var/lib/dkms/uncore_adapt
ln -s "$PWD/build/kernels/$UNCADAPT_KERNEL/build" "$modules/build"
diagnoses "left behind by a kernel update" 1 \
	'FAIL The module was built for Linux 5.14.0-1, but this is [^$]*\$ dkms autoinstall'

sed "s/vermagic=${release%%.*}/vermagic=0/" "$module" >"$modules/extra/uncore_adapt.ko"
diagnoses "installed without depmod" 1 'FAIL .*modprobe misses /lib/modules/.*\$ depmod'
follow depmod
diagnoses "copied from another kernel" 1 'FAIL The module was built for Linux 0[.].*dkms autoinstall'

cp "$module" "$modules/extra/"
diagnoses "not loaded" 1 '^ FAIL The module is installed, but not loaded. \$ modprobe uncore_adapt$'
follow modprobe
ktap_ok "and it is loaded" rmmod uncore_adapt

# The guest has no UEFI, so these stand in for it. grant-lockdown.sh has a kernel that really refuses.
mount -t tmpfs firmware /sys/firmware
mount -t tmpfs security /sys/kernel/security
mkdir -p /sys/firmware/efi/efivars
printf '\6\0\0\0\1' >/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c
echo '[none] integrity confidentiality' >/sys/kernel/security/lockdown
diagnoses "Secure Boot that the kernel ignores" 1 '^ FAIL [^$]*\$ modprobe uncore_adapt$'
echo 'none [integrity] confidentiality' >/sys/kernel/security/lockdown
diagnoses "Secure Boot" 1 'FAIL .*Secure Boot .*not signed.*openssl.*sign-file.*mokutil --import'

# An RSA key would take the emulator many seconds.
sed -i -e 's/rsa:2048/ec -pkeyopt ec_paramgen_curve:P-384/' -e "s|/root/|$TMPDIR/|g" "$out"
follow 'openssl|sign-file'
diagnoses "a key that may not be enrolled" 1 \
	"modprobe uncore_adapt note Secure Boot .*'uncore_adapt'.*mokutil --import /root/mok.der"

ktap_done
