# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC2154
# Sampling 8 counters on a busy CPU.
# guest: bench virtual

for sampler in timer ring record perf-ring msr-thread perf-thread four-rings four-perf-rings; do
	measure "$sampler" tick-cost "$sampler" 8 100us 1s /tmp/run.unc
done

# The tracepoint slows each read, so this is a run of its own.
measure traced perf stat -a -x, -o /tmp/reads -e msr:read_msr --filter 'msr == 0x10' -- \
	tick-cost record 8 1ms 1s /tmp/run.unc
figure reads "$(awk -F, '/read_msr/ { print $1 }' /tmp/reads) / $(value traced.delivered)"
