#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Runs in the guest, and shows each command with what it prints.
set -eu
exec 2>&1

show() {
	printf '\n$ %s\n' "$1"
	eval "$1"
}

cp "$UNCADAPT_MODULE" selftests/demo/job /tmp
cd /tmp

cat <<END

THE HARDWARE IS SIMULATED. This is QEMU, running Debian's Linux $(uname -r)
on a model of a two-socket Haswell-EP. The module and the tool are the real ones.
./job sets the model's rates for half a second each of idling, computing and
streaming memory, so no figure below is a measurement of silicon.
END

show 'insmod uncore_adapt.ko'
show 'cat /dev/uncadapt/node0'
show 'uncadapt stat -e power.package,power.dram,mem.read,mem.write,freq.busy -- ./job'
show 'uncadapt record -I 100us -e power.package,mem.read -o run.unc -- ./job'
show 'uncadapt report run.unc --csv >run.csv'

printf '\nOf its %d lines, the heading and one sample of node0 from each phase:\n\n' "$(wc -l <run.csv)"
awk -F, 'NR == 1 || ($2 == "node0" && $1 >= 0.25 + 0.5 * shown[$3] && shown[$3]++ < 3)' run.csv

printf '\nAll of that was simulated. For a shell on the same machine: selftests/vm/run.sh\n'
