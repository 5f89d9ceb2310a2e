# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# Setting one field on every CPU.
# guest: bench-smp virtual
# guest: bench-mid virtual
# guest: bench-wide virtual

echo 'write MISC_ENABLE:38:38' >/tmp/write.policy
quietly uncadapt policy load /tmp/write.policy
# msr.ko at its cheapest, with no warning.
echo on >/sys/module/msr/parameters/allow_writes

cpus=$(nproc)
measure "msr$cpus" write-cost msr
measure "logged$cpus" write-cost lease
uncadapt policy drop write
