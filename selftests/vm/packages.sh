#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# usage: packages.sh PACKAGE...
# Names the Debian packages that are missing, and installs them.
set -eu

if ! command -v dpkg-query >/dev/null; then
	echo "This is not Debian, so these packages were not checked: $*" >&2
	exit 0
fi

missing=
for package; do
	dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
		missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing missing packages:$missing"
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
# The lock time-out lets parallel make jobs take turns.
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
	-o DPkg::Lock::Timeout=600 $missing
