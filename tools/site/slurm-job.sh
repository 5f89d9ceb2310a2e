#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# usage: slurm-job prolog|epilog
# The work of Slurm's hooks, which bound its time and log what it says.
set -u
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tools/site/common.sh
. "$here/common.sh"

settings=/etc/uncadapt/slurm.conf
jobs=/run/uncadapt/jobs
columns=package_j,dram_j,read_bytes,written_bytes,total_bytes

profile=profile
accounting=/var/log/uncadapt/jobs.csv
measure=$columns
timeout=10

warn() {
	say "job $job: $*"
}

# matches TEXT CHARACTERS: it is not empty, and has only these.
matches() {
	case $1 in
	'' | *[!$2]*) return 1 ;;
	esac
}

# Parsed and not sourced, so that a slip in it costs one setting.
read_settings() {
	[ -e "$settings" ] || return 0
	while IFS="= 	" read -r key value || [ -n "$key" ]; do
		case $key=$value in
		= | \#*) ;;
		profile=*) profile=$value ;;
		accounting= | accounting=/*) accounting=$value ;;
		measure=?*) measure=$value ;;
		path=/*) PATH=$value:$PATH ;;
		timeout=[1-9] | timeout=[1-5][0-9]) timeout=$value ;;
		*) warn "$settings: ignoring '$key = $value'" ;;
		esac
	done <"$settings"
}

# Each step has its own limit, so that one that hangs does not cost the others.
limited() {
	timeout -k 1 "$timeout" "$@" && return
	status=$?
	case $status in
	124 | 137) warn "${1##*/} did not finish in $timeout s" ;;
	esac
	return "$status"
}

now() {
	date -u +%Y-%m-%dT%H:%M:%SZ
}

# Jobs can overlap on the same CPUs, and then neither has its packages to itself.
note_scope() {
	flock -w "$timeout" 9 || return
	set -- "$jobs"/*/cpus
	[ -e "$1" ] || set --
	awk -v cpus="$cpus" -f "$here/lists.awk" -f "$here/scope.awk" "$@" | {
		read -r extent
		[ "$extent" != whole ] || : >"$state/whole"
		while read -r other; do
			: >"$state/overlapped"
			true 2>/dev/null >"${other%/*}/overlapped"
		done
	}
	echo "$cpus" >"$state/cpus"
} 9>"$jobs/lock"

# The meter is an "uncadapt stat" around a command that says when sampling has begun, and then
# waits for a line. Both hold a lock while they live, so no process id is kept that could be reused.
# Slurm kills the hook's process group, and waits for its output to close.
start_meter() {
	# shellcheck disable=SC2016
	limited sh -c 'flock 8 && setsid -f "$@" 3>&1 >&2 | read -r _' meter \
		uncadapt stat -e "$1" -d "$devices" -I 3600s --csv -o "$state/intervals" -- \
		sh -c 'echo sampling >&3 && read -r _ <&4' \
		4<>"$state/stop" 8>"$state/running" >"$state/messages" 2>&1
}

stop_meter() {
	[ -p "$state/stop" ] || return 0
	echo 1<>"$state/stop"
	flock -w "$timeout" 8 8<"$state/running" || warn "its meter did not stop"
}

# One event that this chip lacks, or whose counters are taken, fails them all.
measurable() {
	usable=
	for event in $(echo "$measure" | tr , ' '); do
		! limited uncadapt stat -e "$event" -d "$devices" -- true >/dev/null 2>&1 ||
			usable=${usable:+$usable,}$event
	done
	[ -n "$usable" ]
}

begin_accounting() {
	export UNCADAPT_METRICS="$here/job.metrics"
	devices=${cpus:+cpu$cpus}
	: "${devices:=all}"
	note_scope
	have_module && mkfifo "$state/stop" || return
	if start_meter "$measure" || { measurable && start_meter "$usable"; }; then
		read -r began _ </proc/uptime
		echo "$began" >"$state/began"
	else
		warn "not measured: $(cat "$state/messages")"
	fi
}

# recall NAME: the line in that file of the job's, if there is one.
recall() {
	line=
	[ ! -e "$state/$1" ] || read -r line <"$state/$1"
	printf '%s\n' "$line"
}

append_row() {
	[ -d "${accounting%/*}/" ] || mkdir -p "${accounting%/*}"
	# A file system without locks still gets the row, in one write.
	# shellcheck disable=SC2016
	limited sh -c 'exec >>"$1"; flock -w "$2" 1; [ -s "$1" ] || echo "$3"; printf "%s\n" "$4"' - \
		"$accounting" "$((timeout / 2))" "job,user,host,start,end,cpus,scope,nodes,$columns" "$1" ||
		warn "this row is not in $accounting: $1"
}

end_accounting() {
	read -r ended _ </proc/uptime
	stop_meter
	[ -n "$accounting" ] || return 0

	began=$(recall began)
	intervals=/dev/null
	[ -z "$began" ] || intervals=$state/intervals
	[ -z "$began" ] || [ ! -s "$state/messages" ] || warn "$(cat "$state/messages")"
	totals=$(awk -v columns="$columns" -v began="$began" -v ended="$ended" \
		-f "$here/totals.awk" "$intervals")

	cpus=$(recall cpus)
	scope=${cpus:+shared}
	[ ! -e "$state/whole" ] || [ -e "$state/overlapped" ] || scope=exclusive
	[ -z "$began" ] || : "${scope:=shared}"
	append_row "$job,$user,$host,$(recall start),$(now),$(echo "$cpus" | tr , ' '),$scope,$totals"
}

epilog() {
	drop_set "$rule_set" limited
	end_accounting
	rm -rf "$state"
}

prolog() {
	# A requeued job keeps its id, and its last run's epilog may have been lost.
	[ ! -d "$state" ] || epilog
	have_module || warn "the module uncore_adapt is not loaded, so nothing is granted or measured"

	if ! cpus=$(limited "$here/slurm-cpus" "$job" "$host") || [ -z "$cpus" ]; then
		cpus=
		warn "its CPUs are unknown, so nothing is granted"
	fi
	(umask 077 && mkdir -p "$state") || return
	if [ -n "$profile" ] && [ -n "$cpus" ] && have_module; then
		# The remarks on a profile would be the same for every job.
		complaint=$(limited uncadapt policy load --name "$rule_set" --user "$uid" --cpus "$cpus" \
			"$profile" 2>&1) || warn "nothing is granted: $complaint"
	fi
	[ -n "$accounting" ] || return 0
	now >"$state/start"
	begin_accounting
}

job=${SLURM_JOB_ID-}
uid=${SLURM_JOB_UID-}
user=${SLURM_JOB_USER-}
host=${SLURMD_NODENAME-}
if ! matches "$job" 0-9 || ! matches "$uid" 0-9 || ! matches "$host" A-Za-z0-9._-; then
	say "SLURM_JOB_ID, SLURM_JOB_UID or SLURMD_NODENAME is missing or malformed"
	exit 0
fi
# Any other name could break the row, or be a spreadsheet's formula.
case $user in
'' | [-@]* | *[!A-Za-z0-9._@-]*) user=$uid ;;
esac
state=$jobs/$job
rule_set=slurm:$job

cd / || exit
umask 027
read_settings
case ${1-} in
prolog) prolog ;;
epilog) epilog ;;
*) say "usage: $0 prolog|epilog" ;;
esac
exit 0
