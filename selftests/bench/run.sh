#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# usage: [O=DIR] run.sh SERIES [PART...]
# Boots each guest that the parts name, one at a time, and holds their figures against the targets.
set -euo pipefail

cd "$(dirname "$0")/../.."
here=selftests/bench
series=$1
shift
build=$(realpath "${O:-build}")
figures=$build/$here/figures
[ $# -gt 0 ] || mapfile -t all < <(basename -s .sh "$here"/parts/*.sh)
parts=("$@" "${all[@]}")

declare -A guests
for part in "${parts[@]}"; do
	if [ ! -e "$here/parts/$part.sh" ]; then
		echo "$0: no part '$part' in $here/parts" >&2
		exit 2
	fi
	while read -r guest; do
		guests[$guest]+=" $part"
	done < <(sed -n 's/^# guest: //p' "$here/parts/$part.sh")
done

status=0
: >"$figures"
for guest in "${!guests[@]}"; do
	read -r machine clock <<<"$guest"
	echo "Measuring on $machine, ${clock:-real} clock:${guests[$guest]}"
	runner=(selftests/vm/run.sh -k "$series" -m "$machine" -c "$clock" -t 900 -- "$here/guest.sh")
	[ "$machine" != host ] ||
		runner=(env "UNCADAPT_BUILD=$build" "PATH=$build/$here:$PATH" "$here/parts.sh")
	# shellcheck disable=SC2086
	"${runner[@]}" ${guests[$guest]} >>"$figures" || status=1
done

echo
echo "Linux $series under QEMU. Costs are guest instructions, not times, unless a row says host."
awk -v parts="${parts[*]}" -f "$here/table.awk" "$figures" <(cat "$here/targets" "$here"/parts/*.targets 2>/dev/null) || status=1
exit $status
