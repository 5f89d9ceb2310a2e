#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Vendor names work as in perf: some built in, and the rest from this chip's event files.
# machines: haswell knl sapphirerapids
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/names.sh

dir=$TMPDIR/events
mkdir -p "$dir"
sim set all mem.read 6.4e9
sim set all mem.write 1.28e9

# event NAME UNIT CODE UMASK [MORE]: one JSON object.
event() {
	printf '{ "Unit": "%s", "EventCode": "%s", "UMask": "%s", %s\n' "$2" "$3" "$4" "${5:-}"
	printf '  "EventName": "%s", "BriefDescription": "About %s" }\n' "$1" "$1"
}

built_in_on_haswell() {
	count llc_misses.mem_read,LLC_MISSES.MEM_WRITE,llc_misses.mem_write
	counts node0 llc_misses.mem_read 6.4e9 Bytes
	counts node1 LLC_MISSES.MEM_WRITE 1.28e9
	agrees_with_perf llc_misses.mem_read llc_misses.mem_write
	rejects unc_e_rpq_inserts 'unknown event'
}

without_a_map() {
	cat >"$dir/haswellx_uncore.json" <<-END
		{ "Header": { "Version": "1" }, "Events": [
		$(event MY.READS HA 0x1 0x3 '"ScaleUnit": "64Bytes", "Filter": "na",'),
		$(event MY.BRACE iMC 0x4 0xC '"PublicDescription": "a { here",'),
		$(event MY.CLOCK UBOX 0x0 0x1 '"Counter": "FIXED",'),
		$(event MY.MISSES CBO 0x34 0x11 '"Filter": "filter_state=0x1",'),
		$(event MY.LOOKUPS CBO 0x34 0x11 '"Filter": "CBoFilter0[23:17]",'),
		$(event MY.FREE IIO 0x0 0x0 '"CounterType": "FREERUN",'),
		$(event MY.BAD iMC four 0x3) ] }
	END
	printf '\357\273\277[\r\n%s\r\n]' '{ "EventName": "MY.RETIRED", "UMask": "0x01",
		"EventCode": "0x00", "Counter": "Fixed counter 0" }' >"$dir/HaswellX_core_V20.json"
	echo "[ $(event MY.READS HA 0x1 0xc), $(event MY.OTHER iMC 0x4 0x3) ]" \
		>"$dir/broadwellx_uncore.json"

	count my.reads,my.brace,my.clock,my.misses,my.retired:u,uncore_ha_0/my.reads/
	counts node0 my.reads 6.4e9 Bytes
	counts node0 my.brace 2e7 count
	counts node0 my.clock "$(sim get node0 freq.uncore)"
	counts node0 my.misses "$(sim get node0 l3.miss)"
	counts cpu0 my.retired:u "$(sim get cpu0 instructions)"
	ktap_equal "this chip's files need no notice" "$(cat "$err")" ""
	count my.lookups/filter_state=1/
	counts node0 'my.lookups/*' "$(sim get node0 l3.miss)"
	notes "a filter that the file leaves open is named" 'depends on CBoFilter0'

	rejects my.other "unknown event.*files in $dir for other chips"
	rejects my.raeds "did you mean 'my.reads'"
	rejects my.bad "haswellx_uncore.json gives it the EventCode 'four'"
	run uncadapt list my.r
	shows "list has the files' events" '^my.reads +Bytes +node +About MY.READS'

	echo "[ $(event MY.OWN iMC 0x4 0x3) ]" >"$dir/site.json"
	count my.own
	counts node0 my.own 1e8
	notes "a file for no stated chip is named" "my.own: it comes from $dir/site.json"

	printf '[\n{ "EventName": "MY.CUT",\n oops' >"$dir/site.json"
	rejects my.cut 'site.json: it is not JSON: .* line 3'
	run uncadapt list my.
	shows "list names a faulty file" '^\(event file\)'
	count llc_misses.mem_read,mem.read
	UNCADAPT_EVENT_DIR=$dir/none rejects my.own "cannot list the event files in $dir/none"
}

haswell() {
	built_in_on_haswell
	export UNCADAPT_EVENT_DIR="$dir"
	without_a_map
}

knl() {
	set -- unc_e_rpq_inserts unc_e_wpq_inserts unc_m_cas_count.rd unc_m_cas_count.wr
	count "$1,$2,$3,$4"
	counts node0 "$1" "$(sim get node0 hbm.read) / 64" count
	counts node0 "$2" "$(sim get node0 hbm.write) / 64"
	counts node0 "$3" 1e8
	counts node0 "$4" 2e7
	agrees_with_perf "$1" "$2"
}

# libpfm4 has none of this chip's boxes.
sapphirerapids() {
	export UNCADAPT_EVENT_DIR="$dir"
	mkdir -p "$dir/SPR/events" "$dir/mine" "$dir/any"
	echo "[ $(event MY.MISSES CHA 0x35 0x01 '"UMaskExt": "0x00C001FE",') ]" \
		>"$dir/SPR/events/boxes.json"
	echo "[ $(event MY.LINK 'UPI LL' 0x02 0x0f) ]" >"$dir/flat.json"
	echo "[ $(event MY.OTHER iMC 0x5 0xcf) ]" | tee "$dir/other.json" >"$dir/any/memory.json"
	printf '%s\r\n' Family-model,Version,Filename,EventType GenuineIntel-6-8,V1,/other.json,uncore \
		GenuineIntel-6-8F,V1,/SPR/events/absent.json,core \
		GenuineIntel-6-8F,V1,/SPR/events/boxes.json,uncore \
		'GenuineIntel-6-8F,V1,/SPR/events/flat.json,uncore experimental' >"$dir/mapfile.csv"
	count my.misses,my.link
	counts node0 my.misses "$(sim get node0 l3.miss)"
	counts node1 my.link "$(sim get node1 link.tx) * 9 / 64"
	rejects my.other 'unknown event'
	rejects spr_unc_nothing0::X 'no PMU uncore_nothing_0'

	# perf's map names directories, and its first match holds.
	echo "[ $(event MY.WRITES iMC 0x5 0xf0) ]" >"$dir/mine/uncore-memory.json"
	echo '[ { "MetricName": "my.metric" } ]' >"$dir/mine/metrics.json"
	printf '%s\n' 'GenuineIntel-6-(8F|CF)-[0-9A-F],v1,mine,core' \
		'GenuineIntel-6-[[:xdigit:]]+,v1,any,core' >"$dir/mapfile.csv"
	count my.writes
	counts node0 my.writes 2e7
	rejects my.other 'unknown event'
	echo nonsense >"$dir/mapfile.csv"
	rejects my.writes 'mapfile.csv: it has no row'
}

case $UNCADAPT_MACHINE in
haswell) haswell ;;
knl) knl ;;
sapphirerapids) sapphirerapids ;;
esac
ktap_done
