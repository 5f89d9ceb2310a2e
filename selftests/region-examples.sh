#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The matrix multiply in each language prints the simulated rates. Given Julia's path, it runs that.
# machines: skylake
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh

export LD_LIBRARY_PATH="$UNCADAPT_BUILD/lib"

# example LANGUAGE COMMAND...: the last word is the order of the matrices.
example() {
	language=$1
	shift
	for order; do :; done
	output=$("$@" 2>&1)
	ktap_match "$language multiplies" "$? $output" "^0 .* GFLOP/s, .* GB/s, c11 = $order\$"
	ktap_within "$language: FLOP/s of all CPUs" "$(echo "$output" | cut -d' ' -f1)" 27
	ktap_within "$language: bandwidth of both nodes" "$(echo "$output" | cut -d' ' -f3)" 43
	rmmod uncore_adapt
	ktap_refused "$language says why it cannot measure" 'module is not loaded' "$@"
	insmod "$UNCADAPT_MODULE"
}

sim set all flops.dp 6e9
sim set cpu3 flops.dp 9e9
sim set node1 mem.read 21e9
sim set node1 mem.write 7e9

if [ $# = 1 ]; then
	ktap_note "$("$1" --version)"
	example Julia "$1" --startup-file=no Documentation/examples/matmul.jl 200
	ktap_done
fi

example C "$UNCADAPT_BUILD/examples/matmul-c" 150
example Fortran "$UNCADAPT_BUILD/examples/matmul-fortran" 250
example Python python3 -S Documentation/examples/matmul.py 40
ktap_done
