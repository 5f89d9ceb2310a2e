# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# For tests of the site files, as "make guest" installs them in the build directory.

site=$UNCADAPT_BUILD/libexec/uncadapt
unit=$UNCADAPT_BUILD/lib/systemd/system/uncadapt-policy.service
export_unit=$UNCADAPT_BUILD/lib/systemd/system/uncadapt-export.service
rules=$UNCADAPT_BUILD/lib/udev/rules.d/60-uncadapt.rules
stand_ins=$UNCADAPT_TOP/selftests/site/bin
rows=/var/log/uncadapt/jobs.csv
export site unit export_unit rules stand_ins

# as UID COMMAND...
as() {
	site_id=$1
	shift
	setpriv --reuid="$site_id" --regid="$site_id" --clear-groups "$@"
}

# The names of the rule sets in force, on one line.
rule_sets() {
	uncadapt policy show | awk '$1 == "set" && $2 ~ /^(etc|slurm:)/ { printf "%s%s", blank, $2; blank = " " }'
}

# fields JOB NAMES: those columns of each of the job's rows. Both lists have commas.
fields() {
	awk -F, -v job="$1" -v names="$2" '
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
		$1 == job {
			count = split(names, name)
			for (i = 1; i <= count; i++)
				printf "%s%s", $column[name[i]], i < count ? "," : "\n"
		}' "$rows"
}

# describe_node SOCKETS CORES THREADS, for the stand-in scontrol
describe_node() {
	printf 'NodeName=n1 Arch=x86_64 CoresPerSocket=%s \n   Sockets=%s Boards=1\n   State=MIXED ThreadsPerCore=%s\n' \
		"$2" "$1" "$3" >"$TMPDIR/node"
}

# describe_job ID NAME [NODES CPU_IDS]..., likewise
describe_job() {
	site_job=$1 site_name=$2
	shift 2
	{
		printf 'JobId=%s JobName=%s\n   NumNodes=1 NumCPUs=2\n' "$site_job" "$site_name"
		[ $# = 0 ] || printf '     Nodes=%s CPU_IDs=%s Mem=0 GRES=\n' "$@"
		printf '   MinCPUsNode=1\n\n'
	} >"$TMPDIR/job.$site_job"
}

# configure LINE...: /etc/uncadapt/slurm.conf, with the stand-ins on its path.
configure() {
	printf '%s\n' "path = $stand_ins" "$@" >/etc/uncadapt/slurm.conf
}

# hook prolog|epilog JOB UID [USER]: as slurmd runs it. It has no PATH, its output is read to the
# end, and its process group is killed. Leaves what it said in $said, and fails if it failed.
hook() {
	# shellcheck disable=SC2016
	said=$(env -i SLURM_CONF="$TMPDIR/slurm.conf" SLURMD_NODENAME=n1 SLURM_JOB_ID="$2" \
		SLURM_JOB_UID="$3" SLURM_JOB_USER="${4-user$3}" \
		/usr/bin/setsid /bin/sh -c '"$0" || echo "status $?"; trap "" TERM; kill 0' "$site/slurm-$1" 2>&1)
	case $said in
	*"status "[1-9]*) ktap_fail "the $1 of job $2 would drain the node" "$said" ;;
	esac
}

# The guest's files outlast a test.
start_afresh() {
	rm -rf /etc/uncadapt /run/uncadapt /var/log/uncadapt
	mkdir /etc/uncadapt
	trap 'rm -rf /etc/uncadapt' EXIT
}

# The processes of meters that still run.
meters() {
	grep -ls 'echo samplin[g]' /proc/[0-9]*/cmdline
}
