# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC2154
# Memory in KiB, for a run and for one ten times as long.
# guest: bench virtual

kernel_memory() {
	awk '/^(SUnreclaim|VmallocUsed|Percpu):/ { sum += $2 } END { print sum }' /proc/meminfo
}

for seconds in 3 30; do
	measure "record$seconds" run-cost 1 uncadapt record -e "$eight_counters" -I 1ms \
		-o /tmp/run.unc -- sleep "$seconds"
	measure "stat$seconds" run-cost 1 uncadapt stat -e "$eight_counters" -I 1ms --csv \
		-o /dev/null -- sleep "$seconds"
	measure "report$seconds" run-cost 1 uncadapt report /tmp/run.unc --csv
done

# At 100 us the ring outweighs the noise of the rest of the kernel.
sleep 10
idle=$(kernel_memory)
uncadapt record -e "$eight_counters" -I 100us -o /dev/null 2>/dev/null &
sleep 1
figure kernel1 "$(kernel_memory) - $idle"
sleep 9
figure kernel10 "$(kernel_memory) - $idle"
kill $!
wait $!
