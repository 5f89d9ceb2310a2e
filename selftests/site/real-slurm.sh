#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The hooks under Debian's Slurm, in the guest: "make check-slurm".
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/site.sh

[ -n "$UNCADAPT_KERNEL" ] || exit
export SLURM_CONF=/tmp/slurm.conf
cd /tmp || exit

give_up() {
	ktap_fail "$1" "$(tail -n 30 slurm*.log syslog)"
	ktap_done
}

# await COMMAND...
await() {
	for _ in $(seq 120); do
		! "$@" >/dev/null 2>&1 || return 0
		sleep 1
	done
	give_up "waiting for: $*"
}

# shellcheck disable=SC2317
has_row() {
	[ -n "$(fields "$1" job)" ]
}

# submit UID SCRIPT OPTION...: prints the job's id. The script's output goes to JOB.out.
submit() {
	uid=$1 script=$2
	shift 2
	as "$uid" sbatch --parsable --output=%j.out "$@" --wrap="$script"
}

# accounted NAME JOB SCOPE: the row's energy is the set power over the row's own times.
accounted() {
	await has_row "$2"
	ktap_equal "$1: scope" "$(fields "$2" scope)" "$3"
	seconds=$(($(date -d "$(fields "$2" end)" +%s) - $(date -d "$(fields "$2" start)" +%s)))
	ktap_ok "$1: energy fits $seconds s" awk -v joules="$(fields "$2" package_j)" -v seconds="$seconds" \
		'BEGIN { exit !(joules > 0 && joules > 100 * (seconds - 15) && joules < 100 * (seconds + 1)) }'
	ktap_match "$1: every figure" "$(fields "$2" dram_j,read_bytes,written_bytes,total_bytes)" \
		'^([1-9][0-9.]*,?){4}$'
}

for package in "$UNCADAPT_BUILD"/slurm/*.deb; do
	dpkg-deb --fsys-tarfile "$package" |
		tar -x -C / --keep-directory-symlink --no-overwrite-dir --exclude=./usr/share
done
for daemon in slurmctld slurmd slurmstepd; do
	ln -sf "$daemon-wlm" "/usr/sbin/$daemon"
done
for uid in 4001 4002; do
	echo "user$uid:x:$uid:$uid::/tmp:/bin/sh" >>/etc/passwd
	echo "user$uid:x:$uid:" >>/etc/group
done
busybox ip link set lo up
# With no address but 127.0.0.1, getaddrinfo's AI_ADDRCONFIG finds nothing.
busybox ip address add 127.0.0.2/8 dev lo
busybox syslogd -O /tmp/syslog
insmod "$UNCADAPT_MODULE"
start_afresh

cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
StateSaveLocation=/tmp/slurmctld
SlurmdSpoolDir=/tmp/slurmd
SlurmctldLogFile=/tmp/slurmctld.log
SlurmdLogFile=/tmp/slurmd.log
MailProg=/bin/true
MessageTimeout=60
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
PrologFlags=Alloc
Prolog=$site/slurm-prolog
Epilog=$site/slurm-epilog
NodeName=n1 NodeHostname=$(hostname) NodeAddr=127.0.0.1 Sockets=2 CoresPerSocket=2 ThreadsPerCore=1
PartitionName=all Nodes=n1 Default=YES
END
echo IgnoreSystemd=yes >cgroup.conf
mkdir /sys/fs/cgroup/system.slice
echo "127.0.0.1 localhost $(hostname)" >/etc/hosts
# Emulation on a busy host is slow.
echo "timeout = 50" >/etc/uncadapt/slurm.conf
mkdir -p /run/munge /var/lib/munge /var/log/munge /etc/munge slurmctld slurmd
for daemon in "mungekey --create" "munged --force" slurmctld "slurmd -N n1"; do
	$daemon || give_up "$daemon: status $?"
done
await sh -c 'sinfo --noheader --format=%t | grep -x idle'
ktap_note "$(slurmd -V)"

ktap_refused "outside a job, a user has nothing" policy as 4001 uncadapt read APERF

# The default devices are the CPUs that Slurm has bound the job to.
job=$(submit 4001 'uncadapt stat -e freq.busy --csv -- true; uncadapt stat -e power.package -I 10ms -d cpu0 --csv -- sleep 0.1' -c 2)
accounted "a job that measures" "$job" exclusive
ktap_match "it reads its CPUs" "$(cat "$job.out")" 'cpu1,freq.busy,[1-9]'
ktap_match "and its package's power, fast" "$(cat "$job.out")" 'node0,power.package,[1-9]'

watch='until [ -e go ]; do sleep 1; done; uncadapt read APERF; uncadapt read APERF -d cpu0-3'
limited=$(submit 4002 'sleep 600' --time=1)
first=$(submit 4001 "echo; $watch; sleep 600")
second=$(submit 4001 "echo; $watch; sleep 600")
await test -s "$first.out" -a -s "$second.out"
ktap_equal "three jobs at once" "$(rule_sets)" "slurm:$limited slurm:$first slurm:$second"
scancel "$first"
accounted scancel "$first" shared
touch go
await grep -q policy "$second.out"
ktap_match "the user's other job still reads its CPU" "$(cat "$second.out")" "cpu$(uncadapt policy show |
	sed -n "/^set slurm:$second/,\$s/.* cpus \([0-9]*\).*/\1/p" | head -n 1) .*0x"
scancel "$second"
await has_row "$second"

array=$(submit 4001 'uncadapt read APERF; sleep 15' --array=0-1)
await has_row "$array"
await has_row $((array + 1))
ktap_match "the task with its array's id has one CPU" "$(fields "$array" cpus)" '^[0-3]$'

accounted "a time-out" "$limited" shared
ktap_match "which was one" "$(cat "$limited.out")" "TIME LIMIT"

await sh -c 'sinfo --noheader --format=%t | grep -x idle'
ktap_equal "nothing is left" "$(rule_sets)$(meters)" ""
ktap_equal "nothing was logged" "$(grep uncadapt- syslog)" ""
ktap_note "$(cat "$rows")"
ktap_done
