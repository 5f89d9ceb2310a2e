#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A user reads, writes, samples and records the boxes' registers, by name and by address.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/names.sh
. selftests/lib/direct.sh

IMC4_CTR0=0x10004000000a0
CBOX1_CTL0=0x5000100000e01

sim_unload_uncore
sim set all freq.uncore 2e9
rejects IMC4_CTR0 'grants this user nothing'
grant direct

sim box node1 imc_4 raw 0 0xfedc87654321
run uncadapt read IMC4_CTR0 imc4_ctr0 $IMC4_CTR0 -d node1
ktap_equal "a counter is read whole, by name in any case and by address" \
	"$(grep -c 'node1 *0x0000fedc87654321$' "$out")" 3
sim box node0 pcu write 0x715 0x1234
run uncadapt read PCU_FILTER0 PCU0_FILTER0 PCU_FILTER0:15:8 -d node0
ktap_equal "a single box needs no number" "$(grep -o '0x.*' "$out" | sed 's/0x0*//' | xargs)" \
	"1234 1234 12"

fails "a name needs its box" 1 'say which, as in IMC0_CTR0' uncadapt read IMC_CTR0
fails "an absent box is named" 1 'no box 2 of that kind' uncadapt read IMC2_CTR0 -d node0
fails "an address between registers is refused" 1 'no box has a register' uncadapt read 0x1000400000010
rejects IMC2_CTR0 'no box 2 of that kind'
rejects msr:IMC4_CTR4 'no register IMC4_CTR4 is known'
rejects msr:IMC65540_CTR0 'no register IMC65540_CTR0 is known'
rejects msr:CHA0_CTR0 'no register CHA0_CTR0 is known on Haswell'
rejects IMC4_CTR0:48:0 'below 48'

# Both count clocks. The channel's counter passes 2^48 in the first second.
sim box node0 imc_4 raw 0 0xffffe0000000
run uncadapt write IMC4_CTL0=0x400000 $CBOX1_CTL0=0x400000 -d node0 -- \
	uncadapt record -e imc4_ctr0,msr:$IMC4_CTR0,msr:CBOX1_CTR0,IMC4_CTL0:22:22 -d node0 -I 1s \
	-o "$TMPDIR/run" -- sleep 10
ktap_equal "a lease programs the counters for a recorder" "$status" 0
command uncadapt report --csv "$TMPDIR/run" >"$csv"
steady "a counter is sampled across its wrap" node0 imc4_ctr0 1.2e9 1
steady "by address too" node0 msr:$IMC4_CTR0 1.2e9 1
steady "and one in an MSR" node0 msr:CBOX1_CTR0 2e9 1
steady "and a field of a control" node0 IMC4_CTL0:22:22 1 0
ktap_equal "the lease's end stops them" \
	"$(sim box node0 imc_4 read 0xd8) $(sim box node0 cbox_1 read 0xe01)" "0 0"

sim_reload_uncore
remember
fails "a box of Linux's driver is not written" 1 "driver" \
	uncadapt write IMC4_CTL0=0x400304 -d node0 -- true
unchanged "and stays as it was"
ktap_done
