#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# usage: job.sh ROOT deb|rpm
# Runs in the guest: the main job, by a user without privilege, from the packages in ROOT alone.
# shellcheck disable=SC2317
export TMPDIR=/tmp
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh

root=$1
for dir in dev proc sys tmp; do
	mount --rbind "/$dir" "$root/$dir"
done

as_root() {
	PATH=/usr/sbin:/usr/bin chroot "$root" "$@"
}

as_user() {
	PATH=/usr/sbin:/usr/bin chroot --userspec=nobody:users "$root" "$@"
}

mkdir "$root/etc/uncadapt"
printf 'for group users\nprofile profile\n' >"$root/etc/uncadapt/users.policy"
ktap_ok "the unit's script loads DKMS's module and a grant" as_root /usr/libexec/uncadapt/boot-policy load

sim set all power.package 85
sim set all mem.read 20e9
as_user uncadapt stat --csv -o "$csv" -e power.package,mem.read -- sleep 1
reads node0 power.package 85
reads node1 mem.read 20e9
ktap_ok "record" as_user uncadapt record -I 1ms -e power.package,mem.read -o /tmp/run.unc -- sleep 1
ktap_ok "report" as_user uncadapt report /tmp/run.unc --csv -o "$csv"
ktap_within "the recording's power" "$(mean node1 power.package)" 85
ktap_within "and bandwidth" "$(mean node0 mem.read)" 20e9
for format in html otf2; do
	ktap_ok "--$format is built in" as_user uncadapt report /tmp/run.unc "--$format" -o "/tmp/$format"
done
ktap_ok "doctor finds no fault" as_user uncadapt doctor

# DKMS's part of the removal is tested on the host, where depmod is fast.
mount --bind "$root/usr/bin/true" "$root/usr/sbin/dkms"
if [ "$2" = deb ]; then
	script=(/var/lib/dpkg/info/uncore-adapt-dkms.prerm remove)
else
	script=(sh /srv/preun 0)
fi
as_root "${script[@]}"
ktap_ok "removal from a chroot leaves the host's module" test -d /sys/module/uncore_adapt
PATH=/usr/sbin:/usr/bin unshare --pid --fork --root="$root" --mount-proc "${script[@]}"
ktap_ok "removal from the system unloads it" test ! -d /sys/module/uncore_adapt

ktap_done
