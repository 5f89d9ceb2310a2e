# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# Drives the simulator. Documentation/testing.md lists the commands.

# sim WORD...: gives a command and prints its answer, if any. A refused command ends the test.
sim() {
	if ! { echo "$*" >&9 && { read -r sim_answer <&9 || :; }; } \
		9<>/sys/kernel/debug/uncore_sim/control; then
		echo "the simulator refused: $*" >&2
		exit 2
	fi
	[ -z "$sim_answer" ] || echo "$sim_answer"
}

# Prints every register that keeps what is written to it, to compare before and after.
sim_dump() {
	cat /sys/kernel/debug/uncore_sim/registers
}

# Leaves the boxes with no driver. The next test has it again.
sim_unload_uncore() {
	[ ! -d /sys/module/intel_uncore ] || rmmod intel_uncore
}

# A box that appears stays unbound until Linux's driver is loaded again.
sim_reload_uncore() {
	sim_unload_uncore || return
	# shellcheck disable=SC2086
	modprobe -a $UNCADAPT_DRIVERS
}

# Restores the simulator's defaults, and the drivers that the machine started with.
sim_reset() {
	sim_stale=$(sim reset) || return
	for sim_driver in $UNCADAPT_DRIVERS; do
		[ -d "/sys/module/$sim_driver" ] || sim_stale=1
	done
	[ "$sim_stale" = 0 ] || sim_reload_uncore
}
