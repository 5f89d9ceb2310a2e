#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Starts, resets, threads, wraps and faults, through Debian's PAPI.
# machines: haswell
# kernels: newest
LD_PRELOAD=$UNCADAPT_BUILD/lib/libuncadapt_papi.so exec "$UNCADAPT_BUILD/selftests/papi/hardware"
