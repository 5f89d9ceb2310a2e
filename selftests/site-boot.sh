#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The unit's commands and the udev rule. "make check-systemd" runs them under the real daemons.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/site.sh

# shellcheck disable=SC2317
unit_does() {
	# shellcheck disable=SC2046
	env -i $(sed -n "s/^Exec$1=//p" "$unit")
}

start_afresh
mkdir -p /run/udev/rules.d /run/systemd/system
cp "$rules" /run/udev/rules.d/
ktap_match "udev starts the unit when the module appears" \
	"$(udevadm test /sys/module/uncore_adapt 2>&1)" "run: .*systemctl .*restart uncadapt-policy"
chmod 600 /dev/uncadapt/all
udevadm test /sys/class/uncadapt/all >/dev/null 2>&1
ktap_equal "udev sets the mode" "$(stat -c %a /dev/uncadapt/all)" 666
rm -r /run/udev /run/systemd

ktap_ok "no files is fine" unit_does Start

printf 'for group users\nread TSC\n' >/etc/uncadapt/a.policy
printf 'for user 1002\nread TSC\n' >"/etc/uncadapt/b c.policy"
printf '\nreed TSC\n' >/etc/uncadapt/z.policy
ktap_refused "a bad file fails the unit" "z.policy:2: " unit_does Start
ktap_equal "and nothing is granted" "$(rule_sets)" ""

rm /etc/uncadapt/z.policy
ktap_ok "good files load" unit_does Start
ktap_ok "a member of the group reads" setpriv --reuid=1001 --regid=users --clear-groups uncadapt read TSC
ktap_ok "so does the second file's user" as 1002 uncadapt read TSC

uncadapt policy load --name slurm:1 --user 1003 monitor
rm "/etc/uncadapt/b c.policy"
unit_does Reload
ktap_refused "a deleted file's grant goes" "policy" as 1002 uncadapt read TSC
ktap_equal "a job's set stays" "$(rule_sets)" "etc slurm:1"
rm /etc/uncadapt/a.policy
unit_does Reload
ktap_equal "the last file's goes too" "$(rule_sets)" "slurm:1"

rmmod uncore_adapt
ktap_ok "stopping needs no module" unit_does Stop
ktap_refused "starting says that it is not installed" "uncore_adapt" unit_does Start

ktap_done
