#!/bin/busybox sh
# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=dash disable=SC2154
# The guest's first process: builds a root from the host's files, then hands over to guest.sh.
set -e
/bin/busybox --install -s /bin
# shellcheck source=/dev/null
. /config
echo "guest is up"

for module in /modules/*.ko; do
	insmod "$module"
done
if [ "$UNCADAPT_CLOCK" = virtual ]; then
	case $UNCADAPT_MACHINE in
	bench*) insmod /vclock.ko slice_us=0 ;;
	*) insmod /vclock.ko ;;
	esac
fi

options=trans=virtio,version=9p2000.L,msize=262144,access=any,noatime
mkdir /host /changes /new
mount -t 9p -o "$options,cache=loose,ro" host /host
# The overlay gives us mount points that the host lacks, and remembers failed look-ups.
mount -t tmpfs changes /changes
mkdir /changes/upper /changes/work
mount -t overlay -o lowerdir=/host,upperdir=/changes/upper,workdir=/changes/work root /new

# Whatever lies under /tmp and is needed must stay visible above the new tmpfs.
n=0
for dir in "$UNCADAPT_TOP" "$UNCADAPT_BUILD"; do
	mkdir -p "/keep/$((n += 1))"
	mount -o bind "/new$dir" "/keep/$n"
done
mkdir -p "/new/lib/modules/$release"
mount -o bind "/host$kernel/lib/modules/$release" "/new/lib/modules/$release"
mount -t tmpfs tmp /new/tmp
mount -t tmpfs -o mode=755 run /new/run
n=0
for dir in "$UNCADAPT_TOP" "$UNCADAPT_BUILD"; do
	mkdir -p "/new$dir"
	mount -o move "/keep/$((n += 1))" "/new$dir"
	# Tests that drop privilege must be able to reach a checkout in a private home.
	while [ -n "$dir" ]; do
		chmod a+x "/new$dir"
		dir=${dir%/*}
	done
done

mount -t proc proc /new/proc
mount -t sysfs sys /new/sys
mount -t debugfs debug /new/sys/kernel/debug
mount -t cgroup2 cgroup /new/sys/fs/cgroup
mount -t devtmpfs dev /new/dev
mkdir /new/dev/pts /new/dev/shm "/new$UNCADAPT_SHARED"
mount -t devpts pts /new/dev/pts
mount -t tmpfs shm /new/dev/shm
mount -t 9p -o "$options" shared "/new$UNCADAPT_SHARED"
ln -s /proc/self/fd /new/dev/fd
ln -s fd/0 /new/dev/stdin
ln -s fd/1 /new/dev/stdout
ln -s fd/2 /new/dev/stderr
hostname "$UNCADAPT_MACHINE"

cp /config /new/run/config
exec switch_root /new "$UNCADAPT_TOP/selftests/vm/guest.sh"
