# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# Reading on demand, on the caller's CPU.
# guest: bench virtual

for way in now latest perf-read; do
	measure "$way" read-cost "$way" 8
done
for way in pread msr-pread; do
	measure "$way" read-cost "$way" 1
done
