#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# usage: run.sh [PAGE...]
# Types the manual's examples into the guest, as a user of an installed copy: "make check-manual".
if [ -z "$UNCADAPT_KERNEL" ]; then
	echo "$0: this is for the guest: run 'make check-manual'" >&2
	exit 2
fi
export TMPDIR=/tmp PATH=/tmp/bin:/usr/local/bin:/usr/sbin:/usr/bin
. selftests/lib/ktap.sh
. selftests/lib/sim.sh

examples=/tmp/examples
installed=$UNCADAPT_BUILD/manual/usr/local
here=$UNCADAPT_TOP/selftests/manual

# stand_in FILE COMMANDS
stand_in() {
	printf '#!/bin/sh -e\n%s\n' "$2" >"$1"
	chmod 755 "$1"
}

# The software, users and groups that the pages speak of. All of it vanishes with the guest.
set_up_host() {
	cp -a "$installed" /usr/
	ldconfig -X
	echo "install uncore_adapt /sbin/insmod $UNCADAPT_MODULE" >/etc/modprobe.d/uncadapt.conf
	printf '%s:x:%s:3000::/tmp:/bin/sh\n' alice 3001 bob 3002 >>/etc/passwd
	printf '%s:x:%s:\n' hpc 3000 msr-user 3001 >>/etc/group
	mkdir /tmp/bin
	install -m 4755 /usr/bin/setpriv /tmp/setpriv
	stand_in /tmp/bin/sudo 'exec /tmp/setpriv --reuid=0 --regid=0 --clear-groups "$@"'
}

machine_for() {
	case $1 in
	regions | software-counters) echo skylake ;; # Haswell counts no flops
	*) echo haswell ;;
	esac
}

# load_for PAGE: the module and the grants, unless the page says how to load them.
load_for() {
	[[ $1 != @(README|getting-started) ]] || return 0
	modprobe uncore_adapt
	case $1 in
	administration | direct | policy | testing | tuning) ;;
	library | moving-over) uncadapt policy load --group hpc profile tune ;;
	*) uncadapt policy load --group hpc profile ;;
	esac
}

# prepare PAGE: the files that it takes for granted, in the current directory. Sets $user.
prepare() {
	user=alice
	cp /usr/local/share/doc/uncadapt/examples/* .
	stand_in job 'sleep 1'
	printf '0x00000010 0x0000000000000000 # "TSC"\n' >al_06_8F
	case $1 in
	administration) user=root ;;
	install) export prefix=$PWD/shared && cp -a "$installed" shared ;;
	direct) sim_unload_uncore ;;
	testing) user=root && cd "$UNCADAPT_TOP" || return ;;
	report) for name in run job-1 job-2; do uncadapt record -o $name.unc -- sleep 5; done ;;
	software-counters) ln -s fragments solver ;;
	mpi)
		ln -s . examples
		ip link set lo up
		# Debian's mpicc and mpirun are Open MPI's.
		stand_in /tmp/bin/mpiexec 'mpicc.mpich -o ring ring.c; exec mpiexec.mpich "$@"'
		. "$UNCADAPT_TOP/selftests/mpi/lib.sh"
		;;
	esac
}

# script_for PAGE: its commands, around which its blocks of C are built and run.
script_for() {
	# shellcheck disable=SC2016
	echo 'set -o pipefail; ended() { [ "$1" = 0 ] || { echo "$2: status $1"; exit 1; }; }'
	[ ! -e "$here/$1.c" ] || echo "cc -std=gnu23 -D_GNU_SOURCE -Wall -Werror -I$examples" \
		"-I$UNCADAPT_TOP/selftests/lib -o fragments $here/$1.c -luncadapt -lm; ended \$? $1.c"
	[ ! -e "$examples/$1.sh" ] || cat "$examples/$1.sh"
	[ "$1" != install ] || echo 'command -v uncadapt; pkg-config --path uncadapt'
	[ ! -e "$here/$1.c" ] || echo "./fragments; ended \$? $1.c"
	echo "echo 'end of $1'"
}

# Without the figures and the width of columns.
shape() {
	sed -E 's/[0-9.]+/0/g; s/ +/ /g'
}

# inspect PAGE OUTPUT: what a status of 0 does not tell.
inspect() {
	ktap_equal "$1: every value is valid" "$(grep -w invalid "$2")" ""
	case $1 in
	administration)
		ktap_ok "$1: the file is a policy" uncadapt policy check /etc/uncadapt/hpc.policy
		ktap_ok "$1: the epilog adds a row" grep ^17, /var/log/uncadapt/jobs.csv
		;;
	getting-started)
		ktap_equal "$1: the output is as shown" "$(awk '/^```/ { shown = !(fences++ % 2) && /^...$/; next } shown' \
			"$UNCADAPT_TOP/Documentation/$1.md" | shape | grep -vxFf <(shape <"$2"))" ""
		;;
	install) ktap_equal "$1: the shared prefix is found" "$(grep -c ^/tmp/install/shared/ "$2")" 2 ;;
	mpi) ktap_equal "$1: both jobs are counted" "$(grep -c '^uncadapt-mpi: 2 ranks' "$2")" 2 ;;
	software-counters) ktap_equal "$1: each command has the count" "$(grep -cE '^sw:sweeps +20\>' "$2")" 3 ;;
	esac
}

check_page() {
	local output=$UNCADAPT_SHARED/manual-$1.out

	mkdir -m 777 "/tmp/$1"
	script_for "$1" >"/tmp/$1.sh"
	(cd "/tmp/$1" && load_for "$1" && prepare "$1" && chown -R "$user" "/tmp/$1" &&
		setpriv --reuid="$user" --regid=hpc --clear-groups bash "/tmp/$1.sh") 2>&1 | cat >"$output"
	if [ "$(tail -n 1 "$output")" = "end of $1" ]; then
		ktap_pass "$1: the examples run"
		inspect "$1" "$output"
	else
		ktap_fail "$1: the examples run" "$(tail -n 20 "$output")"
	fi
	[ ! -d /sys/module/uncore_adapt ] || rmmod uncore_adapt
	[ -d /sys/module/intel_uncore ] || sim_reload_uncore
}

set_up_host
mkdir $examples
ktap_equal "no example is left out" \
	"$(awk -v dir=$examples -f "$here/extract.awk" "$here/elsewhere" README.md Documentation/*.md 2>&1)" ""
pages=${*:-$(find $examples -type f -printf '%f\n' | sed -E 's/(-[0-9]+)?\.[a-z]+$//' | sort -u)}
for page in $pages; do
	[ "$(machine_for "$page")" != "$UNCADAPT_MACHINE" ] || check_page "$page"
done
ktap_done
