#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Boots a guest on the host's files and runs a command in it. See Documentation/testing.md.
set -euo pipefail

usage() {
	cat >&2 <<-END
		usage: [O=DIR] $0 [OPTION...] [-- COMMAND...]
		  -k SERIES   kernel (6.12)
		  -m MACHINE  a row of selftests/vm/machines (haswell)
		  -c CLOCK    virtual or real (the machine's own; real for a shell)
		  -s DIR      directory that the guest can write to, as \$UNCADAPT_SHARED (\$O/shared)
		  -t SECONDS  time-out on the host's clock (300; none for a shell)
		  -a WORDS    more kernel parameters
		  -l FILE     keep the kernel's console log
		  -K          use KVM, with the real clock
	END
	exit 2
}

# 125 is what timeout(1) and env(1) return for a failure of their own.
die() {
	echo "$0: $*" >&2
	exit 125
}

top=$(realpath "$(dirname "$0")/../..")
build=$(cd "$top" && realpath -m "${O:-build}")
series=6.12 machine=haswell clock='' shared=$build/shared timeout='' append='' keep_log='' kvm=''
while getopts k:m:c:s:t:a:l:K option; do
	case $option in
	k) series=$OPTARG ;;
	m) machine=$OPTARG ;;
	c) clock=$OPTARG ;;
	s) shared=$(realpath -m "$OPTARG") ;;
	t) timeout=$OPTARG ;;
	a) append=$OPTARG ;;
	l) keep_log=$OPTARG ;;
	K) kvm=1 clock=real ;;
	*) usage ;;
	esac
done
shift $((OPTIND - 1))

read -r _ own_clock chip shape numa drivers cpu < <(
	awk -v name="$machine" '$1 == name' "$top/selftests/vm/machines") ||
	die "no machine '$machine' in selftests/vm/machines"
[ $# -gt 0 ] || : "${clock:=real}" "${timeout:=0}"
: "${clock:=$own_clock}" "${timeout:=300}"
[[ $clock =~ ^(real|virtual)$ && $timeout =~ ^[0-9]+$ ]] || usage
[ "$chip" != - ] || chip=
[ "$drivers" != - ] || drivers=
IFS=, read -r chip parameters <<<"$chip"

kernel=$top/build/kernels/$series
[ -e "$build/vm/$series/initramfs" ] ||
	die "no guest for Linux $series: run 'make O=${O:-build} KERNELS=$series guest'"
kernel=$(realpath "$kernel")
release=$(cat "$kernel/release")

work=$(mktemp -d)
children=()
trap 'kill "${children[@]}" 2>/dev/null || :; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
mkdir -p "$shared"

quote() {
	printf "'%s' " "${@//\'/\'\\\'\'}"
}

# The guest's settings travel in a second archive behind the initramfs.
write_initramfs() {
	{
		echo "export $(quote HOME=/tmp LANG=C.UTF-8 "TERM=${TERM:-dumb}" \
			"PATH=$build/bin:/usr/sbin:/usr/bin:/sbin:/bin" \
			"UNCADAPT_TOP=$top" "UNCADAPT_BUILD=$build" UNCADAPT_SHARED=/run/shared \
			"UNCADAPT_MODULE=$build/kmod/$release/uncore_adapt.ko" \
			"UNCADAPT_MACHINE=$machine" "UNCADAPT_CHIP=$chip" "UNCADAPT_CLOCK=$clock" \
			"UNCADAPT_KERNEL=$series" "UNCADAPT_DRIVERS=msr ${drivers//,/ }")"
		echo "kernel=$(quote "$kernel") release=$release parameters='${parameters//,/ }'"
		echo "simulator=$(quote "$build/vm/$series/uncore_sim.ko")"
		[ $# = 0 ] || echo "set -- $(quote "$@")"
	} >"$work/config"
	cp "$build/vm/$series/"{initramfs,vclock.ko} "$work/"
	(cd "$work" && printf '%s\n' config vclock.ko | cpio --quiet -o -H newc >>initramfs)
}

add_processors() {
	local packages dies cores threads cpus node each

	IFS=x read -r packages dies cores threads <<<"$shape"
	cpus=$((packages * dies * cores * threads))
	each=$((cpus / numa))
	# Linux finds AMD's threads and dies through topoext, which the emulator would filter out.
	# Its leaf 0xb knows no dies, and would make Linux 6.1 size its tables for one in each package.
	[[ $cpu != EPYC* ]] ||
		cpu+=,cpuid-0xb=off,x-force-features=on,-vme,-sha-ni,-rdseed,-xsavec,-fxsr-opt
	qemu+=(-cpu "$cpu,check=off" -m 1024
		-smp "$cpus,sockets=$packages,dies=$dies,cores=$cores,threads=$threads")
	for ((node = 0; numa > 1 && node < numa; node++)); do
		qemu+=(-object "memory-backend-ram,id=ram$node,size=$((1024 / numa))M"
			-numa "node,memdev=ram$node,cpus=$((node * each))-$((node * each + each - 1))")
	done
}

# add_port NUMBER FILE
add_port() {
	qemu+=(-chardev "file,id=port$1,path=$2" -device "virtserialport,chardev=port$1,nr=$1")
}

# add_share TAG DIR OPTIONS
add_share() {
	qemu+=(-fsdev "local,id=$1,path=${2//,/,,},security_model=none,multidevs=remap$3"
		-device "virtio-9p-pci,fsdev=$1,mount_tag=$1,ioeventfd=off")
}

# The guest's clock cannot time a hang, so it renews the time-out by writing seconds to a file.
watch_guest() {
	local left=$timeout

	while ((left-- > 0)); do
		sleep 1
		if [ -s "$shared/.timeout" ]; then
			left=$(cat "$shared/.timeout")
			rm "$shared/.timeout"
		fi
	done
	touch "$work/timed-out"
	kill -KILL "$1"
}

# On a virtual clock, QEMU 7.2 never runs CPU 1 while Linux 6.1 waits for it at boot. Pausing the
# machine passes the turn on.
nudge_boot() {
	until grep -qs 'guest is up' "$work/log"; do
		printf 'stop\ncont\n'
		sleep 0.1
	done >"$work/monitor.in"
}

cmdline="console=ttyS0 loglevel=5 panic=-1 oops=panic softlockup_panic=1 reboot=t tsc=reliable"
# Linux 6.1 lets CPU 0 go offline only when asked, and 6.12 never.
cmdline+=" cpu0_hotplug"
# QEMU 7.2 can corrupt the flags in cmpxchg16b, which now and then kills the slab allocator.
cmdline+=" clearcpuid=cx16"
# None of this matters to the tests, and all of it slows the boot.
cmdline+=" mitigations=off no_timer_check cryptomgr.notests audit=0 lsm=capability"
# At new addresses, the emulator would translate each program anew each time it runs.
cmdline+=" norandmaps"
qemu=(qemu-system-x86_64 -M "q35,sata=off,smbus=off,i8042=off" -nodefaults -display none -no-reboot
	-kernel "$kernel/vmlinux" -initrd "$work/initramfs" -serial "file:$work/log"
	-device "virtio-serial-pci,max_ports=4,ioeventfd=off")
if [ -n "$kvm" ]; then
	qemu+=(-accel kvm)
elif [ "$clock" = real ]; then
	qemu+=(-accel "tcg,thread=multi")
else
	qemu+=(-accel "tcg,thread=single" -icount "shift=0,sleep=off" -rtc clock=vm)
	cmdline+=" tsc_early_khz=1000000 lpj=4000000"
	mkfifo "$work/monitor.in"
	touch "$work/monitor.out"
	qemu+=(-monitor "pipe:$work/monitor")
fi
write_initramfs "$@"
add_processors
add_share host / ,readonly=on
add_share shared "$shared" ''
add_port 3 "$work/status"
qemu+=(-append "$cmdline $append")

if [ $# = 0 ]; then
	qemu+=(-chardev "stdio,id=shell,signal=off" -device "virtconsole,chardev=shell,nr=0")
	"${qemu[@]}" <&0 2>"$work/qemu" &
else
	add_port 1 /dev/fd/3
	add_port 2 /dev/fd/4
	# QEMU opens these anew, which would truncate a file but does a pipe no harm.
	exec 3> >(cat)
	relays=($!)
	exec 4> >(cat >&2)
	relays+=($!)
	"${qemu[@]}" 2>"$work/qemu" &
fi
children=($!)
exec 3>&- 4>&-
if [ "$clock" = virtual ]; then
	nudge_boot &>/dev/null &
	children+=($!)
fi
if [ "$timeout" != 0 ]; then
	watch_guest "${children[0]}" &>/dev/null &
	children+=($!)
fi
wait "${children[0]}" 2>/dev/null || cat "$work/qemu" >&2
[ $# = 0 ] || wait "${relays[@]}" || :

touch "$work/log"
[ -z "$keep_log" ] || cp "$work/log" "$keep_log"
if [ -e "$work/timed-out" ]; then
	problem="timed out"
elif grep -qE 'WARNING:|BUG:|Oops|Call Trace:|Kernel panic|detected stall' "$work/log"; then
	problem="the kernel reported a fault"
elif [ ! -s "$work/status" ]; then
	problem="the guest stopped before the command ended"
else
	exit "$(cat "$work/status")"
fi
tr -d '\r' <"$work/log" >&2
die "$machine on Linux $series: $problem"
