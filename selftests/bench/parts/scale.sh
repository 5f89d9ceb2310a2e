# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# Sizes and a period that nothing was tuned to.
# guest: bench virtual

for counters in 1 64 512; do
	for sampler in ring perf-ring record msr-thread; do
		# Such a thread would need half of the CPU, and the emulator a long time.
		[ "$sampler$counters" = msr-thread512 ] ||
			measure "$sampler$counters" tick-cost "$sampler" "$counters" 1ms 1s /tmp/run.unc
	done
	for way in now perf-read; do
		measure "$way$counters" read-cost "$way" "$counters"
	done
done

for way in ring record now; do
	figure "$way.early" "($(value "${way}64.cost") - $(value "${way}1.cost")) / (64 - 1)"
	figure "$way.late" "($(value "${way}512.cost") - $(value "${way}64.cost")) / (512 - 64)"
done
