#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The devices exist, and work with cat and dd.
# machines: haswell haswell-snc
. selftests/lib/ktap.sh
. selftests/lib/sim.sh

cd /dev/uncadapt || exit

# A listing without its values, which change.
names() {
	awk '{ print $1, $2, $4 }'
}

# peek DEVICE ADDRESS
peek() {
	dd if="$1" bs=8 count=1 skip=$(($2)) iflag=skip_bytes status=none >"$TMPDIR/value" &&
		od -An -tx8 "$TMPDIR/value"
}

ktap_equal "a device for each CPU and package, whatever the NUMA nodes" "$(printf '%s\n' *)" \
	"$(echo all && seq -f cpu%g 0 $(($(nproc) - 1)) && seq -f node%g 0 1)"
ktap_equal "anyone may open them" "$(stat -c %A -- * | sort -u)" crw-rw-rw-

sim msr node0 0x610 constant 0x1234
sim msr node1 0x610 constant 0xabcd
ktap_match "cat of a node" "$(cat node1)" '^node1 +0x00000610 0x000000000000abcd PKG_POWER_LIMIT$'
ktap_equal "a node leaves out its CPUs' registers" "$(grep -c APERF node0)" 0
ktap_equal "a CPU has its own and its node's" "$(grep -cE 'APERF|0x0*1234 PKG_POWER_LIMIT' cpu1)" 2
ktap_equal "all has a node's register once for each node" "$(grep -c PKG_ENERGY all)" 2
ktap_equal "all has a CPU's register once for each CPU" "$(grep -c APERF all)" "$(nproc)"
for size in 1 8 100; do
	ktap_equal "the text is the same in reads of $size" \
		"$(dd if=node0 bs=$size status=none | names)" "$(names <node0)"
done

ktap_equal "dd reads a register" "$(peek node0 0x610)" " 0000000000001234"
ktap_refused "dd cannot read LSTAR" "Permission denied" peek cpu0 0xc0000082
ktap_refused "not even root may write without a rule" "Permission denied" \
	dd if=/dev/zero of=node0 bs=8 count=1 seek=$((0x610)) oflag=seek_bytes conv=notrunc

sim msr node0 0x611 fault
ktap_match "a register that faults is listed as invalid" "$(cat node0)" ' invalid +PKG_ENERGY_STATUS$'
ktap_refused "and is an error for dd" "Input/output error" peek node0 0x611

rmmod uncore_adapt
ktap_equal "unloading removes the devices" "$(find /dev -path '*uncadapt/*')" ""
for parameter in min_period_ns=999 max_load_percent=0 max_load_percent=91; do
	ktap_refused "$parameter is refused" "Invalid parameters" \
		insmod "$UNCADAPT_MODULE" "$parameter"
done
# The kernel logs each of those refusals as an error.
dmesg -C
ktap_done
