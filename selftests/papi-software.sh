#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A program's own counters through Debian's PAPI, with no module.
# machines: host
LD_PRELOAD=$UNCADAPT_BUILD/lib/libuncadapt_papi.so exec "$UNCADAPT_BUILD/selftests/papi/software"
