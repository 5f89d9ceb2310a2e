# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC2154
# Sampling 8 counters on a busy CPU.
# guest: bench virtual
# guest: haswell virtual

# The bench machine's register never moves, which is the cheapest thing to store. The low bits of
# a fast counter jump about like a real one's jitter.
if [ "$UNCADAPT_MACHINE" = haswell ]; then
	noisy=$(for low in 0 1 2 3; do printf 'msr:%s:%s,' 0xe7 $((low + 12)):$low 0xe8 $((low + 12)):$low; done)
	measure noisy drain-cost "${noisy%,}" /tmp/run.unc
	figure noisy "8 * $(value noisy.cost)"
	figure noisy.bytes "$(wc -c </tmp/run.unc) / $(uncadapt report /tmp/run.unc --csv | wc -l)"
	return
fi

for sampler in timer ring record perf-ring msr-thread perf-thread four-rings four-perf-rings; do
	measure "$sampler" tick-cost "$sampler" 8 100us 1s /tmp/run.unc
done

# The tracepoint slows each read, so this is a run of its own.
measure traced perf stat -a -x, -o /tmp/reads -e msr:read_msr --filter 'msr == 0x10' -- \
	tick-cost record 8 1ms 1s /tmp/run.unc
figure reads "$(awk -F, '/read_msr/ { print $1 }' /tmp/reads) / $(value traced.delivered)"
