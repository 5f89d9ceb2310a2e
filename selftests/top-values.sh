#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# top shows an unprivileged user, in tmux, what the chip does.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/top.sh

top="setpriv --reuid=2001 --regid=2001 --clear-groups uncadapt top"
uncadapt policy load --user 2001 monitor
sim set node1 power.package 80
sim set node1 mem.read 25e9
sim set cpu1 freq.busy 1.2e9
sim set cpu1 busy 20

enter "$top -I 100ms; echo status \$?"
sleep 1
sees "each package" ';node0 +(99..|10[01]) W .*;node1 +(79.|80.). W +(19.|20.). W +25.0 GB/s +5.0 GB/s +60 °C +2.40 GHz;'
sees "each CPU" 'GHz +C0% +C3% +C6% +C7%[^;]*;cpu0 +3.00 +50 +5 +30 +2 [^;]*;cpu1 +1.20 +20 .*;cpu3 '
ktap_equal "a period as short as the floor leaves no gap" "$(grep -F '?' "$screen")" ""

sim set node1 power.package 30
echo 0 >/sys/devices/system/cpu/cpu3/online
sleep 0.3
sees "a change shows in the history" 'node1 [^;]*; +▆+[▃▄▅]?▃+ '
sees "an offline CPU is unknown, not 0" 'cpu3( +\?){5} '

uncadapt policy drop monitor
sleep 0.3
sees "the end of the grant ends it, on a restored terminal" '^uncadapt: .*grant was withdrawn.*status 1'

printf 'read TSC\nread APERF\nread MPERF\n' >"$TMPDIR/clocks"
uncadapt policy load --user 2001 "$TMPDIR/clocks"
enter "$top -d cpu1"
sleep 0.5
sees "what cannot be measured is left out, and named" \
	';Not measured: power.package,mem.total,[^%]* GHz +C0% +Frequency;cpu1 +1.20 +20 [^;]*;+q quits'

ktap_done
