#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Each setting's bits, units and valid values, for a user with the tune profile.
# machines: haswell
# kernels: newest
# timeout: 240
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/tune.sh

uncadapt policy load --user 2001 tune

power=power_limit.package,power_limit.package.window,power_limit.burst,power_limit.burst.window
power=$power,power_limit.dram,power_limit.dram.window
ktap_equal "reading" "$(reading "uncore.min,uncore.max,$power" node0)" \
	"1.2GHz 3GHz 144W 1s 172W 7.81ms 30W 1.95ms"
ktap_equal "reading words, and bits that have none" \
	"$(reading prefetch.l2,prefetch.l2_adjacent,prefetch.all,energy_bias,turbo,c1e cpu1)" \
	"on off bits:0x2 normal on on"
ktap_equal "reading a range of bits" "$(reading 0x620:14:8 node1)" 0x000000000000000c
run alice uncadapt list 'uncore.m*'
shows "list has the unit and device" '^uncore.max +Hz +node'
shows "and the values" 'values: 100MHz to 12.7GHz in steps of 100MHz'

writes uncore.max=2.0GHz all "cpu0 0x620 0xc14" "cpu2 0x620 0xc14"
writes "UNCORE.MIN = 1800 mhz,uncore.max=2e9" node1 "cpu2 0x620 0x1214"
writes uncore.max@node0=2GHz,uncore.max@node1=2.1GHz all "cpu0 0x620 0xc14" "cpu2 0x620 0xc15"
writes uncore.max=1GHz,uncore.min=0.8GHz node0 "cpu0 0x620 0x80a"
writes power_limit.package=100.5W,power_limit.package.window=10s node0 "cpu0 0x610 0x78560005b8324"
writes power_limit.burst=200,power_limit.burst.window=2.44ms node0 "cpu0 0x610 0x43864000158480"
writes power_limit.package=off node0 "cpu0 0x610 0x7856000140480"
writes power_limit.dram=20W,power_limit.dram.window=1s node1 "cpu2 0x618 0x1480a0"
writes prefetch.all=off cpu1 "cpu1 0x1a4 0xf"
writes prefetch.l2=off,prefetch.l2_adjacent=on cpu1 "cpu1 0x1a4 0x1"
writes prefetch.l1@cpu0=0,prefetch.l1_stride@cpu3=off all "cpu0 0x1a4 0x6" "cpu3 0x1a4 0xa"
writes energy_bias=power node1 "cpu2 0x1b0 0xf"
writes turbo=off,c1e=off cpu3 "cpu3 0x1a0 0x4000850089" "cpu3 0x1fc 0x29040059"
writes 0x620=0xd14 node0 "cpu0 0x620 0xd14"
writes UNCORE_RATIO_LIMIT:14:8=15 node0 "cpu0 0x620 0xf1e"

refuses uncore.max "not NAME=VALUE"
refuses uncore.mx=2GHz "did you mean 'uncore.max'"
refuses uncore.max=2.0 "out of range; it takes 100MHz to"
refuses uncore.max=2W "not a valid value"
refuses uncore.max=2.05GHz "nearest are 2GHz and 2.1GHz"
refuses uncore.max=1GHz "below uncore.min, at 1.2GHz"
refuses uncore.min=3.1GHz "above uncore.max, at 3GHz"
refuses power_limit.package=59W "out of range; it takes 60W to 288W"
refuses power_limit.dram=37W "out of range; it takes 5W to 36W"
refuses energy_bias=16 "0 to 15, performance"
refuses turbo=maybe "it takes on, off"
refuses 0x620:6:0=128 "it takes 0 to 127"
refuses turbo=off "cpu9" -d cpu9
changed "the chip is as it was"

ktap_done
