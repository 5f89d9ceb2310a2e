#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The hotplug test with CPU 0 offline too, which takes a kernel before 6.5 and a boot parameter.
# machines: host
# timeout: 400

case " ${KERNELS:-6.1} " in
*" 6.1 "*)
	# shellcheck disable=SC2016
	exec selftests/vm/run.sh -k 6.1 -a cpu0_hotplug -- \
		sh -c 'insmod "$UNCADAPT_MODULE" && TMPDIR=/tmp selftests/tool-hotplug.sh cpu0'
	;;
esac
. selftests/lib/ktap.sh
ktap_skip "CPU 0 offline" "needs Linux 6.1 in KERNELS"
ktap_done
