#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A job's energy and memory traffic over two hosts, in the guest: "make check-mpi".
# A host is a set of namespaces and a user, whose grant covers one package of the simulated chip.
TMPDIR=/tmp
. selftests/lib/ktap.sh
. selftests/mpi/lib.sh
. selftests/mpi/burst.sh

[ -n "$UNCADAPT_KERNEL" ] || exit
export OMPI_MCA_plm=rsh OMPI_MCA_plm_rsh_agent=/tmp/remote OMPI_MCA_plm_rsh_no_tree_spawn=1
export OMPI_MCA_btl=self,vader,tcp UCX_TLS=self,posix,tcp

# add_host NAME NUMBER CPUS
add_host() {
	useradd -M -d /tmp "$1"
	uncadapt policy load --name "$1" --user "$1" --cpus "$3" monitor
	echo "10.0.0.$2 $1" >>/etc/hosts
	ip netns add "$1"
	ip link add "$1" master switch up type veth peer eth0 netns "$1"
	ip -n "$1" address add "10.0.0.$2/24" dev eth0
	ip -n "$1" link set eth0 up
	ip -n "$1" link set lo up
}

# Stands in for ssh.
cat >/tmp/remote <<'END'
#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
exec ip netns exec "$1" unshare --uts --ipc --mount sh -c 'hostname "$0" &&
	mount -t tmpfs shm /dev/shm &&
	exec setpriv --reuid="$0" --regid="$0" --clear-groups sh -c "$*"' "$@"
END
chmod 755 /tmp/remote

set -e
insmod "$UNCADAPT_MODULE"
modprobe -a bridge veth
ip link set lo up
ip link add switch up type bridge
ip address add 10.0.0.1/24 dev switch
add_host left 2 0-1
add_host right 3 2-3
mkfifo -m 666 /tmp/running /tmp/finished
rest
set +e

# Two ranks on the left, and one on the right that waits for the burst. Prints what the job said.
run_job() {
	{ cat /tmp/running && burst && : >/tmp/finished; } >/dev/null &
	set -- "$programs/$mpi/around" ': >/tmp/running && cat /tmp/finished'
	case $mpi in
	openmpi)
		mpiexec.openmpi -H left:2,right:1 -n 3 -x LD_PRELOAD="$preload" -x UNCADAPT_MPI_REPORT "$@"
		;;
	mpich)
		mpiexec.mpich -launcher ssh -launcher-exec /tmp/remote -iface switch \
			-hosts left:2,right:1 -n 3 -genv LD_PRELOAD "$preload" "$@"
		;;
	esac 2>&1
}

export UNCADAPT_MPI_REPORT=
for mpi in mpich openmpi; do
	before=$(totals all)
	summary=$(run_job)
	ktap_match "$mpi: the summary finds two hosts" "$summary" '^uncadapt-mpi: 3 ranks on 2 hosts'
	agree "$mpi: the whole job" \
		"$(for name in $host_counters; do summarised "$summary" "$name"; done | paste -sd ' ')" \
		"$before" "$(totals all)"
done

UNCADAPT_MPI_REPORT=$report
left=$(totals node0) right=$(totals node1)
ktap_ok "a job with a report runs" run_job
# shellcheck disable=SC2086
{
	agree "rank 0 reports the left" "$(reported 0 $host_counters)" "$left" "$(totals node0)"
	agree "rank 2 reports the right" "$(reported 2 $host_counters)" "$right" "$(totals node1)"
	ktap_equal "rank 1 reports no host" "$(reported 1 OMPI_BARRIER $host_counters)" 1
}

UNCADAPT_MPI_REPORT=
uncadapt policy drop right
summary=$(run_job)
ktap_match "one host's energy does not pass for the job's" "$summary" \
	'energy.package +unavailable; [0-9.]+ J on 1 of the 2 hosts'
ktap_match "the other host is named, with the cause" "$summary" '^  on right: .*(policy|grant)'

ktap_done
