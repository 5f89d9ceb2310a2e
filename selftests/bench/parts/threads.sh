# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# Updates of one software counter in nanoseconds, on this machine's own cores. It needs two idle ones.
# guest: host

measure one update-cost 1 2000000
measure two update-cost 2 2000000
