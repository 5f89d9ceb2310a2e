# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh
# Drives a shell in an 80x24 tmux of the test's own. Needs ktap.sh.

export LC_ALL=C.UTF-8
unset NO_COLOR
screen=$TMPDIR/screen

tmux() {
	command tmux -u -f /dev/null -S "$TMPDIR/tmux" "$@"
}

trap 'tmux kill-server' EXIT
trap 'exit 1' TERM
# Unlike bash, dash leaves the terminal's modes as a killed program left them.
tmux new-session -d -x 80 -y 24 env PS1='ready> ' ENV= dash -i

# enter COMMAND
enter() {
	tmux send-keys "clear; $1" Enter
}

# eventually NAME COMMAND...: within some ten seconds.
eventually() {
	top_name=$1
	shift
	for _ in $(seq 200); do
		! "$@" >/dev/null 2>&1 || break
		sleep 0.05
	done
	ktap_ok "$top_name" "$@"
}

# has REGEX [OPTION]: the screen matches, with ";" for the end of each line.
has() {
	tmux capture-pane -p ${2:+"$2"} | tee "$screen" | tr '\n' ';' | grep -Eq -- "$1" || ! cat "$screen"
}

# sees NAME REGEX [OPTION]
sees() {
	eventually "$1" has "$2" "$3"
}
