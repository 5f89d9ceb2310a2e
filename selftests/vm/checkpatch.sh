#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# usage: checkpatch.sh SERIES DIR
# Unpacks checkpatch into DIR. Debian ships it only inside the kernel's source.
set -eu

package=linux-source-$1
dir=$(realpath -m "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

echo "Downloading $package for checkpatch"
apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$package"
mkdir -p "$dir"
dpkg-deb --fsys-tarfile ./*.deb | tar -xO "./usr/src/$package.tar.xz" |
	tar -xJ -C "$dir" --strip-components=2 "$package/scripts/spelling.txt" \
		"$package/scripts/const_structs.checkpatch" "$package/scripts/checkpatch.pl"
