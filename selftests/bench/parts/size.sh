# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC2154
# Bytes for each value. The real clock has jitter; the virtual one flatters delta coding.
# guest: haswell virtual
# guest: haswell real

quietly uncadapt record -e "$eight_moving_counters" -d cpu0 -I 1ms -o /tmp/run.unc -- sleep 2
values=$(($(quietly uncadapt report /tmp/run.unc --csv | wc -l) - 1))
figure "$UNCADAPT_CLOCK.record" "$(wc -c </tmp/run.unc) / $values"

# perf has its header for free, and its leader counts as a value.
perf_record 1000000 2 /tmp/perf.data
values=$(quietly perf script -i /tmp/perf.data -F period | wc -l)
data_size=$(od -An -tu8 -j48 -N8 /tmp/perf.data)
figure "$UNCADAPT_CLOCK.perf" "$data_size / $values"
