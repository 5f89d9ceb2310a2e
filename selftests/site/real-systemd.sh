#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The units and the udev rule under the real daemons, in the guest: "make check-systemd".
. selftests/lib/ktap.sh
. selftests/lib/site.sh

[ -n "$UNCADAPT_KERNEL" ] || exit

# systemd must be process 1, so it gets a PID namespace.
# shellcheck disable=SC2317
inside() {
	nsenter --target "$manager" --pid --mount "$@"
}

# await NAME COMMAND...
await() {
	name=$1
	shift
	for _ in $(seq 40); do
		! "$@" >/dev/null 2>&1 || break
		sleep 1
	done
	ktap_ok "$name" "$@"
	[ "$ktap_failed" = 0 ] || ktap_done
}

start_afresh
printf 'for group users\nread TSC\n' >/etc/uncadapt/a.policy
member="setpriv --reuid=1001 --regid=users --clear-groups"

# The kernel's modules are read-only here, and modprobe's own configuration is not.
echo "install uncore_adapt /sbin/insmod $UNCADAPT_MODULE" >/etc/modprobe.d/uncadapt.conf
cp "$rules" /etc/udev/rules.d/
# None of the host's own services is to start.
rm -rf /etc/systemd/system
mkdir /etc/systemd/system
cp "$unit" /etc/systemd/system/
# The exporter's sandbox may hide the build directory.
install "$UNCADAPT_BUILD/bin/uncadapt" /usr/local/bin/
sed "s|=$UNCADAPT_BUILD/|=/usr/local/|" "$export_unit" >/etc/systemd/system/uncadapt-export.service
printf '[Unit]\nDefaultDependencies=no\nWants=systemd-udevd.service systemd-journald.service\n' \
	>/etc/systemd/system/sysinit.target
printf '[Unit]\nWants=sysinit.target\n' >/etc/systemd/system/multi-user.target
for wanted in /lib/systemd/system/*.target.wants; do
	rm -r "$wanted"
done
ktap_ok "the unit can be enabled" systemctl --root=/ enable uncadapt-policy.service

container='test' unshare --pid --fork --mount-proc /lib/systemd/systemd --unit=multi-user.target >/tmp/systemd.log 2>&1 &
until manager=$(pgrep -P $!); do
	sleep 0.1
done
ktap_note "$(systemctl --version | head -n 1)"

await "booting starts the unit" inside systemctl is-active uncadapt-policy
await "and udev" inside systemctl is-active systemd-udevd
# shellcheck disable=SC2086
ktap_ok "the module is loaded and a member reads" $member uncadapt read TSC

rmmod uncore_adapt
insmod "$UNCADAPT_MODULE"
# shellcheck disable=SC2086
await "the policy returns with the module" $member uncadapt read TSC

echo "reed TSC" >/etc/uncadapt/b.policy
ktap_refused "a bad file fails a reload" "failed" inside systemctl reload uncadapt-policy
ktap_equal "which leaves the old policy" "$(rule_sets)" etc
ktap_refused "and a restart" "failed" inside systemctl restart uncadapt-policy
ktap_equal "which leaves none" "$(rule_sets)" ""
await "the journal has the line" inside journalctl --grep 'b.policy:1: '

rm /etc/uncadapt/b.policy
rmmod uncore_adapt
insmod "$UNCADAPT_MODULE"
await "the module revives a failed unit" inside systemctl is-active uncadapt-policy

link=/var/lib/prometheus/node-exporter/uncadapt.prom
mkdir -p "${link%/*}"
echo 'OPTIONS=-I 1s -e power.package,mem.total,freq.busy,UNC_M_CAS_COUNT:RD' >/etc/uncadapt/export.conf
ktap_ok "the exporter starts" inside systemctl enable --now uncadapt-export
# shellcheck disable=SC2086
await "anyone can read its values" inside $member grep '^uncadapt_mem_total_bytes_total.* [1-9]' $link
inside systemctl kill --signal=KILL uncadapt-export
await "killed, it leaves no file" inside test ! -L $link -a ! -e /run/uncadapt-export
ktap_done
