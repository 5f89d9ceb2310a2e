# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# Recording at the shortest periods, on a busy CPU.
# guest: bench virtual

measure 10us tick-cost record 8 10us 700ms /tmp/run.unc

rmmod uncore_adapt
insmod "$UNCADAPT_MODULE" min_period_ns=2500 max_load_percent=90
measure 2500ns tick-cost record 8 2500ns 200ms /tmp/run.unc
rmmod uncore_adapt
insmod "$UNCADAPT_MODULE"
