# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# Reading 8 registers on every CPU.
# guest: bench-smp virtual

for way in now msr-pread; do
	measure "$way" read-cost "$way" 8
done
