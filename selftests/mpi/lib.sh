# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# Launches jobs on Debian's MPI libraries. $mpi is "openmpi" or "mpich".

preload=$UNCADAPT_BUILD/lib/libuncadapt_mpi.so
report=$TMPDIR/report.csv
export programs="$UNCADAPT_BUILD/selftests/mpi"

# Ranks share busy cores, and talk through shared memory alone.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_plm=isolated
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export UCX_TLS=self,posix MPIEXEC_TIMEOUT=200
# These would look for graphics cards and displays.
export HWLOC_PLUGINS_PATH=/nonexistent

# The launchers listen on every interface, so they get a network that has only the loopback.
offline() {
	PATH=$PATH:/usr/sbin:/sbin unshare --map-root-user --net \
		sh -c 'ip link set lo up && exec "$@"' - "$@"
}

# launch RANKS COMMAND...: with the wrapper in every rank.
launch() {
	rm -f "$report"
	# shellcheck disable=SC2154
	case $mpi in
	openmpi) offline mpiexec.openmpi -x LD_PRELOAD="$preload" -n "$@" ;;
	mpich) offline mpiexec.mpich -iface lo -genv LD_PRELOAD "$preload" -n "$@" ;;
	esac
}

# reported RANK COUNTER...: their values in the report, with "-" for an empty one.
reported() {
	reported_rank=$1
	shift
	for reported_name; do
		sed -n "s/^$reported_rank,$reported_name,\$/-/p; s/^$reported_rank,$reported_name,//p" "$report"
	done | paste -sd ' '
}

# summarised TEXT COUNTER: the job's value in a summary.
summarised() {
	printf '%s\n' "$1" | awk -v name="$2" '$1 == name { print $2 }'
}
