#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# perf's forms count what was set, in perf's units, with each event in its own scope.
# machines: haswell skylake zen4
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/names.sh

sim set all mem.read 6.4e9

haswell() {
	read_0=uncore_imc_0/event=0x04,umask=0x03/
	count "uncore_imc/cas_count_read/,$read_0,cycles,instructions,power/energy-pkg/,r00c0" \
		-e 'IMC/CAS_COUNT_READ/,uncore_imc_*/config=0x304/,cas_count_write,msr:0x10' \
		-e "cpu/event=0x3c,period=1000,name='a,b'/uk,cycles/name=ticks/,cycles:k" \
		-e "uncore_cbox/event=0x34,umask=0x11,filter_state=0x1/,imc/cas_count_read,umask=12/"
	counts node0 uncore_imc/cas_count_read/ '6.4e9 / 2 ^ 20' MiB
	counts node0 IMC/CAS_COUNT_READ/ '6.4e9 / 2 ^ 20'
	counts node1 'uncore_imc_\*/config=0x304/' 1e8
	counts node1 cas_count_write '5e9 / 2 ^ 20' MiB
	counts node1 imc/cas_count_read,umask=12/ '5e9 / 2 ^ 20'
	counts node0 power/energy-pkg/ 100 Joules
	counts node0 'uncore_cbox/*' "$(sim get node0 l3.miss)"
	for event in cycles a,b ticks cycles:k; do
		counts cpu2 $event "$(sim get cpu2 cycles)"
	done
	counts cpu2 r00c0 "$(sim get cpu2 instructions)" count
	ktap_match "the CSV quotes commas" "$(cat "$csv")" ",node0,\"$read_0\",[0-9]+,count,"
	ktap_equal "each event has its own devices" \
		"$(devices cycles), $(devices cas_count_write)" "cpu0 cpu1 cpu2 cpu3, node0 node1"
	agrees_with_perf uncore_imc/cas_count_read/ $read_0 cycles instructions power/energy-pkg/

	uncadapt record -e "$read_0,uncore_imc/cas_count_read/" -o "$TMPDIR/run" -- sleep 1 2>"$err"
	ktap_match "a recording keeps name and unit" "$(uncadapt report --csv "$TMPDIR/run")" \
		',uncore_imc/cas_count_read/,[0-9.]+,MiB,'

	printf '[%s]\nunit = %s\nformula = {%s} / seconds\n' reads B/s uncore_imc/cas_count_read/ \
		watts W power/energy-pkg/ >"$TMPDIR/site.metrics"
	UNCADAPT_METRICS=$TMPDIR/site.metrics measure -e reads,watts -d node0 -I 500us -- sleep 0.1
	steady "in a formula, MiB are bytes" node0 reads 6.4e9 2
	ktap_equal "power from the kernel's PMU has no zeros or spikes" "$(values node0 watts |
		awk 'NR > 30 && NR < 180 { good += $1 > 90 && $1 < 110 } END { print good }')" 149

	rejects cpu/evnt=1/ "no term 'evnt'; it has .*event, inv"
	rejects uncore_imc/cas_read/ "no event 'cas_read'; it has cas_count_read, "
	rejects cpu/event=0x100/ 'event=0x100 is too large: cpu has 8 bits'
	rejects cpu/edge=2/ 'has 1 bit for it'
	rejects cpu/config=0x10000000000000000/ '64-bit number'
	rejects cpu/event=-1/ "'-1' is not a value"
	rejects cpu/event=1 'form PMU/TERMS/'
	rejects cpu/event=1,/ 'empty term'
	rejects cpu/event=1,name=/ 'needs a printable name'
	rejects cycles:G "'G' has a modifier"
	rejects uncore_imc/cas_count_read/u 'cannot tell user mode from kernel'
	rejects uncore_icm/cas_count_read/ 'did you mean uncore_imc\?'
	rejects '*/config=0/' 'different scopes'
	rejects cyclse "did you mean 'cycles'"
	rejects cas_count_raed "did you mean 'cas_count_read'"
	rejects task-clock "not perf's software"

	run uncadapt list
	shows "list has the kernel's events" '^uncore_imc/cas_count_read/ +MiB +node +event=0x04'
	shows "with their scopes" '^cpu/instructions/ +count +cpu '
}

skylake() {
	flops=cpu/event=0xc7,umask=0x01/
	count $flops
	agrees_with_perf $flops
}

zen4() {
	# Bits 8 and up of both terms lie in a second range.
	channel=amd_df/event=0x15f,umask=0x7fe/
	l3=amd_l3/event=0x04,umask=0x01/
	sim set node1 l3.miss 70e6
	count "$channel,$l3,amd_umc/event=0x0a,rdwrmask=1/"
	counts node1 'amd_umc/*' 1e8
	counts node0 $l3 50e6
	counts node1 $l3 70e6
	agrees_with_perf $channel $l3

	# As in a container.
	mount -t tmpfs none /sys/bus
	count amd_l3/config=0x104/,amd_umc/config=0x10a/
	counts node1 amd_l3/config=0x104/ 70e6
	counts node1 amd_umc/config=0x10a/ 1e8
	rejects $l3 'not there; without them, write amd_l3/config='
	umount /sys/bus
}

case $UNCADAPT_MACHINE in
haswell) haswell ;;
skylake) skylake ;;
zen4) zen4 ;;
esac
ktap_done
