#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# top's layout and manners in tmux, on made-up readings of large machines; and a build without it.
# machines: host
# shellcheck disable=SC2016,SC2317
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/top.sh

# start NODES CPUS [VARIABLE...]
start() {
	shape="$1 $2"
	shift 2
	enter "env $* sh -c 'echo \$\$ >\$TMPDIR/pid; exec \$UNCADAPT_BUILD/selftests/top/many-cpus $shape'"
}

terminal_state() {
	tmux display -p '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}'
	stty -g -F "$tty"
}

is_restored() {
	[ "$(terminal_state)" = "$at_first" ] && has 'ready>;*$'
}

quit() {
	tmux send-keys q
	eventually "q restores the terminal" is_restored
}

sees "the shell starts" 'ready>'
tty=$(tmux display -p '#{pane_tty}')
at_first=$(terminal_state)

start 2 256 LINES=50 COLUMNS=132
sees "a history follows its readings" 'node1 +200 W +30.0 W [^;]* 70 °C +2.00 GHz; +▇{4,} +▇+ +[▁▃▅▇]*▁▃▅▇'
ktap_equal "80x24 has the frequency and state of 256 CPUs" \
	"$(grep -Ec '^cpu[0-9]+ +((▁|▂|▃|▄|▅|▆|▇|\?){8} ){4} [#?]{8} #{8} 6{8} 1111\.{4}$' "$screen")" 8
sees "each at its place, on a scale" '▇ 3.55 GHz.*;cpu0    ▃{5}\?▃▃ .*;cpu224  [^;]*▇{8}  #'
ktap_equal "the manual shows these maps" "$(grep -A8 Mostly "$screen")" "$(grep -A8 -m1 Mostly Documentation/top.md)"
sees "in colour" '\[3[1-6]m' -e
tmux send-keys End
sees "End reaches the last CPU's figures, under their heading" \
	'^[^;]*; +GHz +C0% +C1% +C6%.*cpu255 +3.55 +2 +1 +0;q quits'
tmux send-keys Home
sees "Home goes back" 'Package'

tmux resize-window -x 160 -y 50
sees "a larger window has 64 CPUs on a line" '^ uncadapt top[^;]{130,}every 100 ms;.*;cpu64 +([^ ]{8} ){8} #.*q quits[^;]*;$'
tmux resize-window -x 44 -y 30
sees "a narrow one puts gauges beneath each other" 'Package +DRAM +Read;.*Write +Temp +Uncore;.*cpu16 '
tmux resize-window -x 20 -y 3
sees "a tiny one says what it takes" '^top needs 40x6'

tmux send-keys C-z
tmux resize-window -x 80 -y 24
eventually "Ctrl-Z restores the terminal" is_restored
tmux send-keys fg Enter
sees "and fg redraws, at the new size" 'every 100 ms;.*cpu224 '
quit

start 8 256 NO_COLOR=1 LC_ALL=C
sees "8 nodes fit too, each with its history, in ASCII" 'GB/s.*;node7 +200 #+ +30.0 #+ .*;cpu224  [^;]*#{8}  #[^;]*;+q quits'
ktap_equal "NO_COLOR has no colour" "$(tmux capture-pane -pe | grep -E '[[;]([34][0-8]|9[0-7])[m;]')" ""
tmux send-keys C-c
eventually "Ctrl-C restores the terminal" is_restored

for signal in TERM HUP QUIT USR1 SEGV KILL; do
	start 2 8
	sees "a few CPUs get their figures at once" 'cpu7 +1.07 +90 +1 +0 +▇'
	kill -s $signal "$(cat "$TMPDIR/pid")"
	eventually "SIG$signal restores the terminal" eval '[ "$(terminal_state)" = "$at_first" ]'
done

enter 'TERM=dumb uncadapt top'
sees "a dumb terminal is refused" "'dumb' cannot move its cursor"
enter 'TERM=nonsense uncadapt top'
sees "so is an unknown one" "'nonsense' is unknown"
fails "and a pipe" 1 "needs a terminal.*uncadapt stat" uncadapt top
fails "and too short a period" 2 "100ms" uncadapt top -I 10ms

start 2 8 --ignore-signal=HUP
sees "it starts with SIGHUP ignored" 'cpu7 '
tmux respawn-pane -k cat
eventually "and ends when its terminal goes" eval '! grep -qs many-cpus "/proc/$(cat "$TMPDIR/pid")/cmdline"'

mkdir "$TMPDIR/build"
cp -a "$UNCADAPT_BUILD/obj" "$UNCADAPT_BUILD/lib" "$TMPDIR/build"
plain=$TMPDIR/build/bin/uncadapt
ktap_ok "it builds without ncurses" env MAKEFLAGS= make O="$TMPDIR/build" WITH_NCURSES=no "$plain"
ktap_equal "and does not need it" "$(readelf -d "$plain" | grep -E 'curses|tinfo')" ""
fails "and top says so" 1 "built without ncurses" "$plain" top

ktap_done
