# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC2154
# Runs the tool as an unprivileged user. Needs ktap.sh, sim.sh and tool.sh.

user=54321
as_user="setpriv --reuid=$user --regid=$user --groups=54322"
install -m 666 /dev/null "$csv"

# "command uncadapt" is root's.
uncadapt() {
	$as_user uncadapt "$@"
}

# grant PROFILE: to the user's group, in place of the last grant.
grant() {
	command uncadapt policy load --name test --group 54322 "$1" || exit
}

# remember: the chip's registers as they are now.
remember() {
	sim_dump >"$TMPDIR/before"
}

# unchanged NAME: they are as remembered.
unchanged() {
	ktap_equal "$1" "$(sim_dump | diff "$TMPDIR/before" -)" ""
}
