#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# usage: initramfs.sh KERNEL_DIR OUTPUT
# Packs busybox, init.sh and the modules that mounting the host's files takes.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

kernel=$1
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

mkdir "$root"/{bin,modules}
cp "$(command -v busybox)" "$root/bin/"
cp "$(dirname "$0")/init.sh" "$root/init"

n=10
modprobe -C /dev/null -d "$kernel" -S "$(cat "$kernel/release")" --show-depends -a \
	virtio_pci virtio_console 9pnet_virtio 9p overlay |
	awk '$1 == "insmod" && !seen[$2]++ { print $2 }' |
	while read -r module; do
		n=$((n + 1))
		xz -dcf "$module" >"$root/modules/$n.ko"
		# Checking BTF, and the signature that this drops too, takes most of the time to load.
		objcopy -R .BTF -R .BTF.base "$root/modules/$n.ko"
	done

(cd "$root" && find . | cpio --quiet -o -H newc -R 0:0) >"$2.new"
mv "$2.new" "$2"
