#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# doctor tells apart the reasons why a metric cannot be measured, and its commands cure them.
# machines: haswell unlisted vm
# kernels: newest
# shellcheck disable=SC2016,SC2086
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/doctor.sh

case $UNCADAPT_MACHINE in
vm)
	diagnoses "a virtual machine" 1 'FAIL This is a virtual machine, which hides power.package.*\$ virt-xml'
	ktap_done
	;;
unlisted)
	rmmod rapl
	diagnoses "an unknown chip needs rapl" 1 'FAIL .*rapl is not loaded, so no power.package'
	follow modprobe
	diagnoses "and then has what Linux announces" 0 \
		'unknown to this release: GenuineIntel family 6 model 0x66.*measure power.package.* no link.tx.*metrics.d'
	ktap_done
	;;
esac

diagnoses "all is well" 0 'ok The chip is Haswell-EP.* can measure power.package.*mem.total.* has no flops.total'

uncadapt policy load --group 3000 monitor
diagnoses "no grant" 1 'FAIL This user has no grant.*sudo .*policy load' $user
follow 'policy load'
diagnoses "the cores' events are a matter of choice" 0 'measure power.package.* note .*no grant for ipc.* profile ' $user
ktap_match "the site's own set is kept" "$(uncadapt policy show)" '^for .*group 3000'
ktap_equal "the manual shows this screen" "$(sed -E 's|Linux [0-9].*|Linux|; s|sudo [^ ]*uncadapt|sudo uncadapt|' "$out")" \
	"$(sed -En '/^ok /,/^```/{/^```/d; s|Linux [0-9].*|Linux|; p}' Documentation/doctor.md)"
chmod 600 /dev/uncadapt/node1
diagnoses "one closed device" 1 'measure freq.busy.* FAIL File modes' $user
follow chmod

echo 'read APERF' >"$TMPDIR/little"
uncadapt policy load --name monitor:2001 --user 2001 "$TMPDIR/little"
diagnoses "too small a grant" 1 'FAIL This user has no grant for power.package.*policy load' $user

uncadapt stat -e "$(seq -s, -f 'uncore_imc_0/event=%g/' 5 8)" -- sh -c "touch $TMPDIR/held; sleep 600" 2>/dev/null &
await test -e "$TMPDIR/held"
diagnoses "counters that a session holds" 1 "FAIL Someone else .* mem.total.*process $! .uncadapt.*. kill $! "
follow kill
wait

sim_unload_uncore
diagnoses "a missing driver" 1 'FAIL .*intel-uncore is not loaded, so no mem.total, link.tx'
diagnoses "a kernel without the driver" 1 'FAIL This kernel has no driver intel-uncore.*apt search' \
	unshare --mount sh -c 'mount -t tmpfs modules /lib/modules && exec "$@"' -
uncadapt policy load direct
sim box node0 imc_0 write 0xe4 0x400304
diagnoses "counters that another program has set up" 1 'FAIL Someone else .* mem.total: another program.*pgrep'
follow modprobe
diagnoses "the driver cures both" 0 'measure .*mem.total, link.tx'

ktap_done
