#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# usage: [O=DIR] [KERNELS="6.1 6.12"] [TESTS="PATTERN..."] [MACHINES="NAME..."] [JOBS=2] [QUICK=1] run.sh
# Runs the tests, booting each machine once for each kernel. See Documentation/testing.md.
set -uo pipefail

cd "$(dirname "$0")/.." || exit
export O=${O:-build}
build=$(realpath -m "$O")
results=$build/results
read -ra kernels <<<"${KERNELS:-6.1 6.12}"
read -ra patterns <<<"${TESTS:-*}"

# header FILE KEY: the value of a "KEY: value" line in the file's opening comment.
header() {
	sed -nE "1,30s,^(#|//|/\*| \*) $2: *([^*]*).*,\2,p" "$1" | head -n 1
}

wanted() {
	local pattern

	for pattern in "${patterns[@]}"; do
		[[ $1 != *$pattern* ]] || return 0
	done
	return 1
}

# Each boot gets a directory, whose file "tests" has a name, a time-out and a program on each line.
plan() {
	local source name program timeout machines machine boot boots

	for source in selftests/*.sh selftests/*.c; do
		name=$(basename "${source%.*}")
		if [ ! -e "$source" ] || [ "$name" = run ] || ! wanted "$name"; then
			continue
		fi
		program=$PWD/$source
		[[ $source != *.c ]] || program=$build/selftests/$name
		timeout=$(header "$source" timeout)
		machines=$(header "$source" machines)
		if [ -z "$machines" ]; then
			echo "$source: no 'machines:' line in its header" >&2
			exit 2
		fi
		for machine in $machines; do
			[[ -z ${MACHINES:-} || " $MACHINES " == *" $machine "* ]] || continue
			boots=("${kernels[@]/#/$machine@}")
			if [[ $(header "$source" kernels) == newest && -n ${QUICK:-} ]]; then
				boots=("${boots[-1]}")
			fi
			[ "$machine" != host ] || boots=(host)
			for boot in "${boots[@]}"; do
				mkdir -p "$results/$boot"
				echo "${source##*/} ${timeout:-120} $program" >>"$results/$boot/tests"
			done
		done
	done
}

run_on_host() {
	local dir=$results/host name timeout program scratch

	while read -r name timeout program; do
		scratch=$(mktemp -d)
		PATH=$build/bin:$PATH UNCADAPT_TOP=$PWD UNCADAPT_BUILD=$build UNCADAPT_MACHINE=host \
			TMPDIR=$scratch timeout -k 5 "$timeout" "$program" </dev/null &>"$dir/$name.out"
		echo $? >"$dir/$name.status"
		rm -rf "$scratch"
	done <"$dir/tests"
}

# A test that takes the guest down is blamed for it, and the rest get a new guest.
run_in_guest() {
	local dir=$results/$1 name may_reboot=1

	until selftests/vm/run.sh -m "${1%@*}" -k "${1#*@}" -s "$dir" -l "$dir/console" -- \
		selftests/vm/tests.sh &>"$dir/boot"; do
		# On a loaded host, Linux now and then dies under QEMU before anything of ours runs.
		if ! grep -qs 'guest is up' "$dir/console" && ((may_reboot--)); then
			continue
		fi
		while read -r name _; do
			[ ! -e "$dir/$name.status" ] || continue
			cat "$dir/boot" >>"$dir/$name.out"
			echo lost >"$dir/$name.status"
			# Unless it never came up, in which case they all fail.
			[ ! -e "$dir/$name.started" ] || continue 2
		done <"$dir/tests"
		break
	done
}

# Prints a boot's results as KTAP, and writes its counts to the file "counts".
report() {
	local dir=$results/$1 name

	while read -r name _; do
		awk -v name="$name on $1" -v status="$(cat "$dir/$name.status")" \
			-v kernel_log="$dir/$name.dmesg" -v counts="$dir/counts" \
			-v number="$(($(cat "$results"/*/counts /dev/null 2>/dev/null | wc -l) + 1))" \
			-f selftests/lib/verdict.awk "$dir/$name.out"
	done <"$dir/tests"
}

run_boot() {
	if [ "$1" = host ]; then
		run_on_host
	else
		run_in_guest "$1"
	fi
	{
		flock 9
		report "$1"
	} 9>"$results/lock"
}

interrupt() {
	local job

	for job in $(jobs -p); do
		kill -- "-$job"
	done
	exit 130
}

rm -rf "$results"
mkdir -p "$results"
plan
# The longest lists go first, so that the two guests finish together.
mapfile -t boots < <(cd "$results" && grep -sc -H '' -- */tests | sort -t: -k2,2nr -s | cut -d/ -f1)
if [ ${#boots[@]} = 0 ]; then
	echo "no test matches TESTS='${TESTS:-}' MACHINES='${MACHINES:-}'" >&2
	exit 2
fi

echo "KTAP version 1"
echo "1..$(cat "$results"/*/tests | wc -l)"
# Each job gets a process group, so that an interrupt can take its guest along.
set -m
trap interrupt INT TERM
for boot in "${boots[@]}"; do
	(($(jobs -pr | wc -l) < ${JOBS:-2})) || wait -n
	run_boot "$boot" </dev/null &
done
wait

awk '{ passed += $1; failed += $2; skipped += $3 }
     $2 { $1 = $2 = $3 = ""; print "# failed:", substr($0, 4) }
     END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped; exit failed > 0 }' \
	"$results"/*/counts
