# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC3013
# A part of the scripts that remove the DKMS package. Unloading ends all grants and undoes all
# writes. In a chroot, the loaded module is the host's.
if [ -d /sys/module/uncore_adapt ] && [ / -ef /proc/1/root ]; then
	[ ! -d /run/systemd/system ] || systemctl stop 'uncadapt-*.service' || :
	rmmod uncore_adapt || echo "uncore_adapt stays loaded until rmmod or the next boot" >&2
fi
