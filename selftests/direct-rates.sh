#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Each kind of name gives a user the set rate with Linux's driver and without, and leaves no trace.
# machines: haswell haswell-snc broadwell knl skylake
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/names.sh
. selftests/lib/direct.sh

# The last node differs from the first, so that a box on the wrong one shows.
node=node1
case $UNCADAPT_MACHINE in broadwell | knl) node=node0 ;; esac
sim set all mem.read 3e9
sim set $node mem.read 6.4e9
sim set $node mem.write 1.28e9
sim set $node freq.uncore 2e9
sim set $node freq.pcu 900e6

mkdir "$TMPDIR/events"
echo '[{ "EventName": "MY.CLOCK", "Unit": "PCU", "EventCode": "0x0" }]' >"$TMPDIR/events/own.json"
export UNCADAPT_EVENT_DIR="$TMPDIR/events"

# Each row is an event and its rate. A metric is a rate already.
common() {
	cat <<-END
		mem.read 6.4e9
		mem.total 7.68e9
		freq.uncore 2e9
		unc_m_cas_count.wr 2e7
		my.clock 900e6
		$1_unc_imc::UNC_M_CAS_COUNT:RD 1e8
		uncore_imc_1/event=0xff/ 1.2e9
		uncore_pcu/event=0/ 900e6
	END
}

# xeon PREFIX SLICE: the filter chooses the lines that are in no state, which are the misses.
xeon() {
	common "$1"
	cat <<-END
		uncore_imc/cas_count_read/ 6103.515625
		IMC_0/clockticks/ 1.2e9
		cas_count_write 1220.703125
		llc_misses.mem_read 6.4e9
		UNC_M_CAS_COUNT:WR 2e7
		$1_unc_pcu::UNC_P_CLOCKTICKS 900e6
		uncore_$2/event=0x34,umask=0x11,filter_state=0x1/ 50e6
	END
}

case $UNCADAPT_CHIP in
haswell*)
	xeon hswep cbox
	echo hswep_unc_cbo::UNC_C_LLC_LOOKUP:ANY:STATE_I 50e6
	;;
broadwell)
	xeon bdx cbox
	echo bdx_unc_cbo::UNC_C_LLC_LOOKUP:ANY:STATE_I 50e6
	;;
skylake)
	xeon skx cha
	echo skx_unc_cha::UNC_C_LLC_LOOKUP:ANY:STATE_LLC_I 50e6
	;;
knl)
	common knl
	cat <<-END
		hbm.total 120e9
		unc_e_wpq_inserts 625e6
		unc_m_u_clockticks 4e9
		knl_unc_edc_eclk::UNC_E_RPQ_INSERTS 1250e6
		knl_unc_cha37::UNC_H_U_CLOCKTICKS 2e9
		uncore_edc_uclk_7/event=0xff/ 2e9
		uncore_edc_uclk/event=0/ 16e9
	END
	;;
esac >"$TMPDIR/expected"

# all_rates WAY: measures all the events at once.
all_rates() {
	count "$(cut -d ' ' -f 1 "$TMPDIR/expected" | paste -sd,)"
	rows | awk -F ';' -v node=$node '$2 == node {
		printf "%s %f\n", $3, $5 ~ /^(B\/s|Hz)$/ ? $4 : $4 / $1 }' >"$TMPDIR/rates"
	ktap_equal "$1: all $(wc -l <"$TMPDIR/expected") events have their rates within 1 %" \
		"$(awk 'FILENAME ~ /rates$/ { got[$1] = $2; next }
			got[$1] < 0.99 * $2 || got[$1] > 1.01 * $2 { print $1, "is", got[$1] }' \
			"$TMPDIR/rates" "$TMPDIR/expected")" ""
	[ $node = node0 ] || ktap_within "$1: the other node has its own" "$(values node0 mem.read)" 3e9
}

# The metrics that the profile names for a machine with no driver, and that this one has.
named() {
	uncadapt stat --csv -- true 2>&1 -e "$(sed -n 's/^# Haswell-EP.*: //p' \
		tools/site/profiles/direct.policy | sed 's/ hbm\.\*//; s/ /,/g')" |
		awk -F, '/^[0-9]/ && $4 != "" { print $2, $3 }'
}

grant direct
all_rates "Linux's driver"
named >"$TMPDIR/named"

sim_unload_uncore
remember
all_rates direct
unchanged "every register is as it was"
ktap_equal "the profile covers its metrics either way" "$(named)" \
	"$(grep . "$TMPDIR/named" || echo some)"
ktap_match "and root's" "$(command uncadapt stat --csv -e mem.read -- sleep 1 2>&1)" \
	",$node,mem.read,6[34][0-9]{8}[.,]"
ktap_done
