#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Under a hypervisor whose unknown registers read 0, energy is unavailable, and never 0 W.
# machines: vm
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/tool.sh

fails "power is refused" 1 "power\.package" uncadapt stat -e power.package -- true
fails "bandwidth is refused" 1 "mem\.read" uncadapt stat -e mem.read -- true
run uncadapt list power.package
shows "list says why" "unavailable: ."
run uncadapt stat --csv -- sleep 1
ktap_equal "the default has no power" "$(grep ',W,' "$err")" ""

ktap_done
