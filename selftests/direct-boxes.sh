#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Without Linux's driver: what is said with no grant, sharing, foreign and absent boxes, SIGKILL.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/names.sh
. selftests/lib/direct.sh

CTL0=0xd8
CTL3=0xe4
EITHER_WAY='modprobe intel-uncore.*uncadapt policy load direct'

sim set all mem.read 6.4e9
sim_unload_uncore
remember

# in_background NAME EVENTS: measures until it is killed, or until $TMPDIR/end is there.
in_background() {
	$as_user uncadapt stat --csv -e "$2" -d node0 -o "$TMPDIR/$1.csv" -- sh -c \
		": >$TMPDIR/$1.began; until [ -e $TMPDIR/end ]; do sleep 1; done" &
	await test -e "$TMPDIR/$1.began"
}

enabled_counters() {
	sim_dump | grep "^node0 $1 " | grep -Eo ' ctl[0-3]=0x4[0-9a-f]{5} ' | wc -l
}

rejects mem.read "grants this user nothing.*$EITHER_WAY"
fails "root needs the profile too" 1 "$EITHER_WAY" command uncadapt stat -e mem.read -- true
grant monitor
rejects 'mem.*' "none of mem.*driver.*is not loaded.*$EITHER_WAY"
rejects 'hswep_unc_imc[0-7]::UNC_M_CAS_COUNT:RD' "$EITHER_WAY"
rejects uncore_pcu/event=0/ "outside the policy.*$EITHER_WAY"
measure -- sleep 1
reads node0 power.package 100
notes "the default events go on without the boxes, and say so" "left out: .*$EITHER_WAY"
run uncadapt list mem.read
ktap_match "list says the same" "$(tr -s '\n ' ' ' <"$out")" "unavailable: .*modprobe intel-uncore"
unchanged "no grant, no write"

grant direct
rejects link.tx "only Linux's driver offers the box uncore_qpi.*modprobe intel-uncore"
rejects hswep_unc_ubo::UNC_U_EVENT_MSG:DOORBELL_RCVD "only Linux's driver offers the box uncore_ubox"
rejects uncore_icm/cas_count_read/ 'did you mean uncore_imc\?'
rejects uncore_imc/evnt=1/ "no term 'evnt'; it has edge, event, inv, thresh, umask$"
rejects hswep_unc_imc0::UNC_M_CAS_COUNT 'needs a unit mask: ALL, RD, .*WR'
rejects skx_unc_imc0::UNC_M_CAS_COUNT:RD 'not of this chip.*hswep_unc_imc0'
run uncadapt list cas_count
shows "list has the kernel's names" '^uncore_imc/cas_count_read/ +MiB +node +event=0x04'
shows "and libpfm4's" '^hswep_unc_imc\[0-1,4-5\]::UNC_M_CAS_COUNT:RD +count +node +Counts'
measure -- sleep 1
reads node1 mem.read 6.4e9

# Six processes want two events each, of a box with four counters.
for process in 1 2 3 4 5 6; do
	in_background $process mem.read,llc_misses.mem_write
	[ $process != 1 ] || first=$!
done
ktap_equal "processes share counters" "$(enabled_counters imc_4)" 2
rejects 'uncore_imc_4/event=[1-3]/' 'event=3/ is unavailable: .*no free counter.*held by process'
kill -9 "$first"
sleep 1
touch "$TMPDIR/end"
wait
rm "$TMPDIR/end"
for process in 2 6; do
	csv=$TMPDIR/$process.csv reads node0 mem.read 6.4e9
done
unchanged "the last to go restores the box"

in_background killed 'mem.read,imc/event=0xff/,cbox/event=0x34,umask=0x11,filter_state=1/'
rejects cbox/event=0x34,umask=0x11,filter_state=2/ 'no free counter'
kill -9 $!
wait
unchanged "so does SIGKILL, with the job still running"

# Another program counts reads on one channel, and has left a disabled counter on the next.
sim box node0 imc_0 write $CTL3 0x400304
sim box node0 imc_1 write $CTL0 0x000c04
writes=$(sim box node0 imc_0 writes)
rejects mem.read 'another program counts on uncore_imc_0 of node0.*left alone'
measure -- sleep 1
notes "the default events name the busy box" 'mem.read is left out: another program'
ktap_equal "which is not written to" "$(sim box node0 imc_0 writes)" "$writes"
count mem.read -d node1
reads node1 mem.read 6.4e9
sim box node0 imc_0 write $CTL3 0
remember
count mem.read
reads node0 mem.read 6.4e9
unchanged "a disabled counter does not block, and gets its setting back"

(await test -e "$TMPDIR/began" && sim box node0 imc_1 write $CTL3 0x400c04 && touch "$TMPDIR/end") &
measure -e mem.read -I 1s -- sh -c \
	"sleep 2; : >$TMPDIR/began; until [ -e $TMPDIR/end ]; do sleep 1; done; sleep 30"
wait
ktap_equal "after an overwrite, the sum has no value" "$(values node0 mem.read | tail -n 1)" ""
ktap_within "but the other node's has" "$(mean node1 mem.read)" 6.4e9
ktap_equal "and the other program keeps its counter" "$(sim box node0 imc_1 read $CTL3)" \
	$((0x400c04))
sim box node0 imc_1 write $CTL3 0

sim box node1 imc_4 absent
sim box all imc_2 phantom
sim box all imc_3 deaf
count "mem.read,hswep_unc_imc[0-7]::UNC_M_CAS_COUNT:RD"
reads node0 mem.read 6.4e9
reads node1 mem.read 6.4e9
notes "a phantom box is named and left out" 'uncore_imc_2 of node0 .*left out'
notes "and one that fails read-back" 'uncore_imc_3 of node0 .*left out'
notes "and one that a package lacks" 'imc4::.* is unavailable on node1'
ktap_done
