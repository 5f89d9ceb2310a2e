#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# libpfm4's names count what was set, whatever their letter case, and in ranges.
# machines: haswell knl skylake zen2
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/names.sh

sim set all mem.read 6.4e9
sim set all mem.write 1.28e9

haswell() {
	sim set node1 freq.pcu 900e6
	count 'hswep_unc_imc[0-7]::UNC_M_CAS_COUNT:[RD|WR],HSWEP_UNC_PCU::unc_p_clockticks'
	counts node0 'hswep_unc_imc?::UNC_M_CAS_COUNT:RD' 1e8
	counts node1 'hswep_unc_imc?::UNC_M_CAS_COUNT:WR' 2e7
	counts node1 HSWEP_UNC_PCU::unc_p_clockticks 900e6 count

	count "hswep_unc_imc::UNC_M_CAS_COUNT:ALL,UNC_M_CAS_COUNT:RD,unc_m_cas_count.all" \
		-e "hswep_unc_pcu::UNC_P_CLOCKTICKS:e=0:cpu=3,hswep_unc_imc::UNC_M_CAS_COUNT:0xc" \
		-e "hswep_unc_cbo[0-1]::UNC_C_LLC_LOOKUP:ANY:STATE_I,rapl::RAPL_ENERGY_PKG" \
		-e "hsw_ep::INST_RETIRED:ANY_P:u=1:k=1:period=0:mh=1,inst_retired,perf::CYCLES"
	counts node0 hswep_unc_imc::UNC_M_CAS_COUNT:ALL 1.2e8
	counts node0 UNC_M_CAS_COUNT:RD 1e8
	counts node0 unc_m_cas_count.all 1.2e8
	counts node0 '*:0xc' 2e7
	counts '*' '*:cpu=3' 900e6
	counts node0 '*:STATE_I' "$(sim get node0 l3.miss)"
	counts node0 rapl::RAPL_ENERGY_PKG '100 * 2 ^ 32'
	counts cpu1 'hsw_ep::*' "$(sim get cpu1 instructions)"
	counts cpu1 inst_retired "$(sim get cpu1 instructions)"
	counts cpu1 perf::CYCLES "$(sim get cpu1 cycles)"

	rejects hswep_unc_imc0::UNC_M_CAS_COUNT 'needs a unit mask: ALL, RD, .*WR'
	rejects 'hswep_unc_imc[2-4]::UNC_M_ACT_COUNT:e' 'needs a unit mask: RD, WR, BYP$'
	rejects hswep_unc_imc0::UNC_M_CAS_COUNT:READ "':READ'.*masks are ALL, RD, .*are e, i, t"
	rejects hswep_unc_imc0::UNC_M_CAS_COUNT:RD:u "refuses ':RD:u'"
	rejects hswep_unc_imc0::UNC_M_CAS_CONT:RD 'did you mean UNC_M_CAS_COUNT\?'
	rejects hswep_unc_icm0::UNC_M_CAS_COUNT:RD 'did you mean uncore_imc_0\?'
	rejects skx_unc_imc0::UNC_M_CAS_COUNT:RD 'not of this chip.*hswep_unc_imc0'
	rejects hsw::INST_RETIRED 'did you mean hsw_ep\?'
	rejects INST_RETIRD:ANY_P "did you mean 'INST_RETIRED:ANY_P'"
	rejects INST_RETIRED:u=0:k=0 'neither user nor kernel'
	rejects hswep_unc_pcu::UNC_P_CLOCKTICKS:cpu=4 'cpu=4 is no online CPU'
	# PAPI's users set this, and then libpfm4 encodes any chip's events.
	LIBPFM_ENCODE_INACTIVE=1 rejects skx_unc_imc0::UNC_M_CAS_COUNT:WR 'not of this chip'

	run uncadapt list unc_m_cas_count:rd
	shows "list has a range for each kind of box" \
		'^hswep_unc_imc\[0-1,4-5\]::UNC_M_CAS_COUNT:RD +count +node +Counts'
	run uncadapt list hswep_unc_imc4::
	shows "list finds one box" '^hswep_unc_imc4::UNC_M_CAS_COUNT:WR '
	run uncadapt list inst_retired
	shows "list has the core's events" '^hsw_ep::INST_RETIRED:ANY_P +count +cpu '
	ktap_equal "without a pattern, list leaves them out" "$(uncadapt list | grep ::)" ""
}

knl() {
	count 'knl_unc_edc_eclk[0-7]::UNC_E_[RPQ|WPQ]_INSERTS,knl_unc_imc[0-5]::UNC_M_CAS_COUNT:RD'
	counts node0 '*::UNC_E_RPQ_INSERTS' "$(sim get node0 hbm.read) / 64"
	counts node0 '*::UNC_E_WPQ_INSERTS' "$(sim get node0 hbm.write) / 64"
	counts node0 '*:RD' 1e8
	ktap_equal "a full range has an event for each box and choice" "$(rows | wc -l)" 22
	ktap_equal "and no notice" "$(cat "$err")" ""
}

skylake() {
	count 'skx_unc_imc[0-5]::UNC_M_CAS_COUNT:RD,FP_ARITH_INST_RETIRED:SCALAR_DOUBLE:u' \
		-e cpu/config=0x1c7/,skx_unc_upi::UNC_UPI_TXL_FLITS:ALL_DATA \
		-e skx_unc_cha::UNC_C_LLC_LOOKUP:ANY:STATE_LLC_I
	counts node1 '*:RD' 1e8
	counts cpu0 'FP_ARITH*' "$(rate cpu0 cpu/config=0x1c7/)"
	counts node0 'skx_unc_upi::*' "$(sim get node0 link.tx) * 9 / 64"
	counts node0 'skx_unc_cha::*' "$(sim get node0 l3.miss)"
}

zen2() {
	count RETIRED_INSTRUCTIONS:k,amd64_fam17h_zen2::CYCLES_NOT_IN_HALT
	counts cpu3 RETIRED_INSTRUCTIONS:k "$(sim get cpu3 instructions)"
	counts cpu0 '*::CYCLES_NOT_IN_HALT' "$(sim get cpu0 cycles)"
}

case $UNCADAPT_MACHINE in
haswell) haswell ;;
knl) knl ;;
skylake) skylake ;;
zen2) zen2 ;;
esac
ktap_done
