#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# "make demo" shows the main commands on a job with phases, and says that it is simulated.
# machines: host
# timeout: 600
. selftests/lib/ktap.sh
. selftests/lib/tool.sh

run env MAKEFLAGS= make --no-print-directory O="${O:-build}" ${KERNELS:+"KERNELS=$KERNELS"} demo
ktap_equal "make demo" "$status $(cat "$err")" "0 "
shows "it says that the hardware is simulated" "HARDWARE IS SIMULATED"
for command in insmod 'cat /dev' 'uncadapt stat' 'uncadapt record' 'uncadapt report'; do
	shows "it shows $command" "^\\$ $command"
done
shows "the registers" PKG_ENERGY_STATUS
shows "the table" '^run total .* J .* GB'
csv=$out
phase=1
for watts in 25 135 105; do
	ktap_within "phase $phase" "$(values node0 power.package | sed -n ${phase}p)" "$watts"
	phase=$((phase + 1))
done
ktap_ok "it fits two screens" test "$(wc -l <"$out")" -le 100

ktap_done
