#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# usage: kernel.sh SERIES DIR
# Unpacks Debian's current kernel of a series into DIR. Installing it would change what the host boots.
set -euo pipefail

series=$1
dir=$(realpath -m "$2")
apt_options=()

# depends PACKAGE REGEX: the package's dependencies that match.
depends() {
	apt-cache "${apt_options[@]}" depends "$1" 2>/dev/null |
		awk '$1 == "Depends:" { print $2 }' | grep -E "$2"
}

download() {
	local image headers

	image=$(depends "linux-image-$series-amd64" '^linux-image-[0-9]' ||
		depends linux-image-amd64 "^linux-image-${series//./\\.}\\.") || return
	release=${image#linux-image-}
	mapfile -t headers < <(depends "linux-headers-$release" '^linux-(headers-.*-common|kbuild-)')
	echo "Downloading Linux $release"
	apt-get "${apt_options[@]}" -qq -o APT::Sandbox::User="$(id -un)" download \
		"$image" "linux-headers-$release" "${headers[@]}"
}

# The host's package lists may be stale or absent, and private ones need no privilege.
refresh_lists() {
	mkdir -p lists/partial
	apt_options=(-o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/lists")
	apt-get "${apt_options[@]}" -qq -o APT::Sandbox::User="$(id -un)" update
}

# Decompressing under emulation takes seconds, and QEMU can boot the ELF file inside the image.
extract_vmlinux() {
	local image=$1 start length unpack=xz

	start=$((($(od -An -tu1 -j $((0x1f1)) -N1 "$image") + 1) * 512 +
		$(od -An -tu4 -j $((0x248)) -N4 "$image")))
	length=$(($(od -An -tu4 -j $((0x24c)) -N4 "$image") - 4))
	grep -q '^CONFIG_KERNEL_ZSTD=y' "boot/config-$release" && unpack=zstd
	dd if="$image" iflag=skip_bytes,count_bytes skip="$start" count="$length" bs=1M status=none |
		"$unpack" -dc >vmlinux
}

mkdir -p "${dir%/*}"
exec 9>"$dir.lock"
flock 9
[ ! -e "$dir/release" ] || exit 0

work=$(mktemp -d "$dir.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
if ! download && ! { refresh_lists && download; }; then
	echo "Cannot get Linux $series from this system's apt sources. Debian 12 has 6.1 and 6.12;" \
		"elsewhere, name the series that yours has, as in: make check KERNELS=6.12" >&2
	exit 1
fi

mkdir root
for deb in *.deb; do
	dpkg-deb -x "$deb" root
done
cd root
[ -d lib/modules ] || ln -s usr/lib lib
ln -s "usr/src/linux-headers-$release" build
# shellcheck disable=SC2016
sed -i 's|/usr/src/|$(dir $(realpath $(lastword $(MAKEFILE_LIST))))../|' build/Makefile
# Without this file, modules get no BTF and their build needs no pahole.
rm -f build/vmlinux
PATH=$PATH:/usr/sbin:/sbin depmod -b . "$release"
extract_vmlinux "boot/vmlinuz-$release"
echo "$release" >release
rm -rf "$dir"
mv -T "$work/root" "$dir"
