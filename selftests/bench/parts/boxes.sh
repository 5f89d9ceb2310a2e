# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# Sampling 8 uncore events: borrowed from Linux's driver, then programmed by the module.
# guest: bench-boxes virtual
. selftests/lib/sim.sh

# tick NAME SAMPLER BOX PERIOD DURATION
tick() {
	before=$(sim box node0 "$3" reads)
	measure "$1" tick-cost "$2" 8 "$4" "$5" /tmp/run.unc
	figure "$1.reads" "($(sim box node0 "$3" reads) - $before) / $(value "$1.delivered")"
}

ticks() {
	tick "$1.pci.1ms" channels imc 1ms 1s
	tick "$1.msr.1ms" slices cbox 1ms 1s
	tick "$1.pci.10ms" channels imc 10ms 4s
	tick "$1.msr.10ms" slices cbox 10ms 4s
}

quietly uncadapt policy load direct
ticks borrowed
sim_unload_uncore
ticks direct
sim_reload_uncore
uncadapt policy drop direct
