#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# usage: boot-policy load|drop
# The commands of uncadapt-policy.service.
set -u
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tools/site/common.sh
. "$here/common.sh"

# All files form one set, so a change is atomic and a deleted file's rules go with it.
name=etc

case ${1-} in
load)
	have_module || modprobe uncore_adapt || exit
	set -- /etc/uncadapt/*.policy
	if [ $# -gt 1 ] || [ -e "$1" ] || [ -L "$1" ]; then
		exec uncadapt policy load --name "$name" "$@"
	fi
	drop_set "$name"
	;;
drop)
	drop_set "$name"
	;;
*)
	say "usage: $0 load|drop"
	exit 2
	;;
esac
