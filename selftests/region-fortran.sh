#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Runs region-fortran.f90, which makes every call of the Fortran module.
# machines: skylake
# kernels: newest
. selftests/lib/sim.sh

sim set node1 power.package 140
: >"$TMPDIR/recording"
# shellcheck disable=SC2094
exec "$UNCADAPT_BUILD/selftests/region-fortran" 3>"$TMPDIR/recording" 4<"$TMPDIR/recording"
