#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# usage: [O=DIR] check.sh SERIES
# Installs the packages into a clean root, boots a guest that measures from there, and removes them.
# shellcheck disable=SC2317
if [ "$(id -u)" != 0 ]; then
	echo "$0: a clean root takes root to make" >&2
	exit 2
fi
. selftests/lib/ktap.sh

series=$1
release=$(cat "build/kernels/$series/release")
packages=$(realpath "${O:-build}/packages")
clean=$packages/clean-$release
root=$packages/root

# The mount ends with the command, so the root can always be deleted safely.
with_proc() {
	# shellcheck disable=SC2016
	unshare --mount sh -ec 'mount -t proc proc "$0/proc"; exec "$@"' "$root" "$@"
}

inside() {
	DEBIAN_FRONTEND=noninteractive PATH=/usr/sbin:/usr/bin LC_ALL=C with_proc chroot "$root" "$@"
}

# Debian with DKMS and the guest's kernel, from this system's own sources. It is kept for next time.
make_clean_root() {
	[ ! -d "$clean" ] || return 0
	rm -rf "$clean.new"
	# shellcheck disable=SC2016
	apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u |
		mmdebstrap --variant=apt --include="dkms,linux-headers-$release,man-db,systemd" \
			"$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$clean.new" - &&
		mv "$clean.new" "$clean"
}

# Every file but the package managers' records, and the signing key that DKMS makes for all modules.
contents() {
	(cd "$root" && find . -mindepth 1 | grep -vE \
		'^\./(var/(log|cache|lib/(apt|dpkg|rpm|dkms/mok\.))|root/\.rpmdb|srv/)' | sort)
}

# check_installed FORMAT LIBDIR
check_installed() {
	ktap_match "$1: DKMS built the module" "$(inside dkms status -k "$release" 2>&1)" '^uncore-adapt/.*: installed$'
	ktap_match "$1: and signed it" "$(inside modinfo -k "$release" -F signer uncore_adapt)" DKMS
	ktap_ok "$1: man finds the pages" inside man -w uncadapt uncadapt-stat libuncadapt uncadapt_open
	ktap_equal "$1: no unit is enabled" "$(find "$root/etc" -name '*uncadapt*')" ""
	ktap_equal "$1: no file of 'make install' is missing" "$(missing_files "$2" 2>&1)" ""
	ktap_ok "$1: the main job runs in the guest" selftests/vm/run.sh -k "$series" -t 600 -- \
		selftests/packages/job.sh "$root" "$1"
	ktap_ok "$1: the units can be enabled" inside systemctl enable uncadapt-policy uncadapt-export
}

# missing_files LIBDIR
missing_files() {
	local staged=$packages/staged

	rm -rf "$staged"
	MAKEFLAGS='' make -s PREFIX=/usr LIBDIR="$1" DESTDIR="$staged" install-user install-site install-dkms &&
		find "$staged" ! -type d -printf '%P\n' | while read -r file; do
			[ -e "$root/$file" ] || [ -e "$root/$file.gz" ] || echo "$file"
		done
}

# check_removed FORMAT
check_removed() {
	ktap_equal "$1: removal leaves nothing behind" "$(contents | diff "$packages/contents" -)" ""
	ktap_equal "$1: nor in depmod's lists" "$(grep -rl uncore_adapt "$root/lib/modules/$release"/modules.*)" ""
}

ktap_ok "a clean root" make_clean_root
[ -d "$clean" ] || ktap_done
rm -rf "$root"
cp -a "$clean" "$root"
inside apt-get update -qq
contents >"$packages/contents"

cp "$packages"/*.deb "$root/srv"
names=$(for deb in "$root"/srv/*.deb; do dpkg-deb -f "$deb" Package; done)
ktap_ok "deb: apt installs them" inside sh -c 'apt-get install -y --no-install-recommends /srv/*.deb'
ktap_equal "deb: they pull in no plugin's host" \
	"$(inside dpkg-query -W | grep -E '^lib(sde|papi|openmpi|mpich)')" ""
check_installed deb /usr/lib/x86_64-linux-gnu
libraries=$(inside apt-mark showauto | grep -vxFf <(chroot "$clean" apt-mark showauto))
# shellcheck disable=SC2086
ktap_ok "deb: apt purges them" inside apt-get purge -y $names $libraries
check_removed deb

# rpm knows nothing of Debian's packages, so apt provides the libraries.
# shellcheck disable=SC2086
ktap_ok "rpm: the libraries" inside apt-get install -y --no-install-recommends $libraries
# RHEL's base system has these.
mkdir -p "$root/usr/lib64/pkgconfig" "$root/usr/share/licenses"
contents >"$packages/contents"
rpm -qp --queryformat '%{PREUN}' "$packages"/uncore-adapt-dkms-*.rpm >"$root/srv/preun"
ktap_ok "rpm: rpm installs them" with_proc rpm --root "$root" -i --nodeps "$packages"/*.rpm
check_installed rpm /usr/lib64
# shellcheck disable=SC2046
ktap_ok "rpm: rpm erases them" with_proc rpm --root "$root" -e --nodeps $(rpm -qp "$packages"/*.rpm)
check_removed rpm

# The manual's commands for signing.
cp "${O:-build}/kmod/$release/uncore_adapt.ko" "$root/srv"
ktap_ok "a key of the site's own" inside env KDIR="/lib/modules/$release/build" sh -ec "cd /srv
	$(sed -n '/^(umask/,/sign-file/p' Documentation/install.md)"
ktap_equal "signs the module" "$(inside modinfo -F signer /srv/uncore_adapt.ko)" "Cluster modules"

# The manual's line for a build without the optional parts.
bare=$packages/bare
ktap_ok "bare: it builds" env MAKEFLAGS= DEB_BUILD_OPTIONS=noopt \
	sh -c "$(grep '^make deb .*=' Documentation/install.md) O='$bare'"
ktap_equal "bare: it asks for the required libraries alone" \
	"$(for deb in "$bare"/packages/*.deb; do dpkg-deb -f "$deb" Depends Suggests; done |
		grep -oE '\<(lib|zlib)[a-z0-9.-]*' | grep -vE '^libuncadapt|-dev$' | sort -u | xargs)" \
	"libc6 libjson-c5 libmnl0 libpfm4 zlib1g"

ktap_done
