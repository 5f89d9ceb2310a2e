# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# The Score-P plugins, under the tests' host.
# guest: bench virtual
# guest: haswell virtual

# The bench machine's TSC register reads as 0.
if [ "$UNCADAPT_MACHINE" = haswell ]; then
	measure short trace-cost stamps 100us 1s
	measure long trace-cost stamps 100ms 600s
	return
fi

for sampler in plugin perf-thread; do
	measure "$sampler" tick-cost "$sampler" 8 100us 1s /tmp/run.unc
done
measure exit1 trace-cost exit 100us 1s
measure exit30 trace-cost exit 100us 30s
for way in plugin msr-pread; do
	measure "read-$way" read-cost "$way" 8
done
