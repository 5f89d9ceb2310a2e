#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Absent and phantom boxes are named and left out, and so is an event that does not fit.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/names.sh

RD=UNC_M_CAS_COUNT:RD
sim set all mem.read 6.4e9

count "hswep_unc_imc[0-7]::$RD" -d node0
ktap_equal "a range has the boxes that are there" "$(events)" \
	"hswep_unc_imc0::$RD hswep_unc_imc1::$RD hswep_unc_imc4::$RD hswep_unc_imc5::$RD"
notes "and names the others" \
	'skips .*: hswep_unc_imc2, hswep_unc_imc3, hswep_unc_imc6, hswep_unc_imc7$'
count 'uncore_imc_[1,3-4|9]/cas_count_[read|write]/,mem.[read|write]' -d node0
ktap_equal "brackets take lists, in any name" "$(events | sed 's/uncore_imc_//g; s/cas_count_//g')" \
	"1/read/ 1/write/ 4/read/ 4/write/ mem.read mem.write"
notes "a box is named once" 'lacks: uncore_imc_3, uncore_imc_9$'
count "hswep_unc_imc[5-999]::$RD"
notes "a long list of them is cut" 'hswep_unc_imc9, .* and [0-9]+ more$'

rejects "hswep_unc_imc2::$RD" 'no box uncore_imc_2, only uncore_imc_\[0-1,4-5\]'
rejects "hswep_unc_imc2::UNC_M_CAS_COUNT:[RD|WR]" 'no box uncore_imc_2'
rejects "hswep_unc_imc[2-3]::$RD" 'no box uncore_imc_2'
rejects "hswep_unc_imc[0-7]::UNC_M_CAS_COUNT:[RD|WRITE]" "refuses ':WRITE'"
rejects 'uncore_ubox/config=[0|0xff|0xfffffffffffffffff]/' '64-bit number'
rejects '[power|uncore_pcu]/config=[2|77]/' 'power/config=77/ is unavailable'
rejects "hswep_unc_imc[7-0]::$RD" "'7-0' is not a range"
rejects "hswep_unc_imc[0-7::$RD" 'brackets must'
rejects "hswep_unc_imc[[0]]::$RD" 'brackets must'
rejects "hswep_unc_imc[0-18446744073709551615]::$RD" 'more than 4096 names'
rejects 'x[0-99][0-99][0-99]' 'more than 4096 names'
rejects 'imc_[0-3000]/config=0/,imc_[0-3000]/config=1/' 'more than 4096 events'

rejects 'uncore_imc_[0-7]/event=[1-5]/' 'uncore_imc_0/event=5/ is unavailable: .*no free counter'
rejects 'uncore_imc/event=[1-4]/,llc_misses.mem_read' 'llc_misses.mem_read .*no free counter'

sim box node1 imc_4 absent
sim box all imc_2 phantom
sim_reload_uncore
count "mem.read,uncore_imc/cas_count_read/,hswep_unc_imc[0-7]::$RD"
reads node0 mem.read 6.4e9
counts node1 uncore_imc/cas_count_read/ '6.4e9 / 2 ^ 20'
counts node0 "*::$RD" 1e8
notes "a phantom is named" 'uncore_imc_2 of node0 reads as all ones'
notes "and a range skips it" 'lacks: hswep_unc_imc2, '
notes "a box that one package lacks is named" "imc4::$RD is unavailable on node1"
ktap_equal "and has no value there" "$(values node1 "hswep_unc_imc4::$RD")" ""
rejects "hswep_unc_imc2::$RD" 'uncore_imc_2 reads as all ones'
ktap_done
