# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# Sampling 8 uncore events: borrowed from Linux's driver, then programmed by the module.
# guest: bench-boxes virtual
. selftests/lib/sim.sh

# tick NAME SAMPLER BOX PERIOD
tick() {
	before=$(sim box node0 "$3" reads)
	measure "$1" pause-cost "$2" 8 "$4" 1000
	figure "$1.reads" "($(sim box node0 "$3" reads) - $before) / $(value "$1.delivered")"
}

ticks() {
	for period in 1ms 10ms; do
		tick "$1.pci.$period" channels imc $period
		tick "$1.msr.$period" slices cbox $period
	done
}

quietly uncadapt policy load direct
ticks borrowed
sim_unload_uncore
ticks direct
sim_reload_uncore
uncadapt policy drop direct
