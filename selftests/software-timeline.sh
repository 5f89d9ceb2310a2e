#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# An ordinary user's recorder has a command's counters on the hardware's ticks.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/software.sh

uncadapt policy load --user 2001 monitor
user() {
	setpriv --reuid=2001 --regid=2001 --clear-groups "$@"
}

# rising EVENT: how many intervals have more than 0.
rising() {
	awk -F, -v event="$1" '$3 == event && $4 > 0' "$csv" | wc -l
}

# off_tick: software rows at a time that no hardware row has.
off_tick() {
	awk -F, '$2 ~ /^node/ { seen[$1] } $2 ~ /^pid/ && !($1 in seen)' "$csv" | sed '$d' | wc -l
}

user uncadapt record -o "$recording" -e mem.read -d node0 -I 10ms -- actor \
	repeat 20 add steps 5 sleep 20 next set level 7 sleep 100 set level 2 sleep 100 \
	threads 9 sleep 50 repeat 5 add late 1 sleep 20 next next sleep 50 2>"$err"
uncadapt report "$recording" --csv -o "$csv"
ktap_equal "the intervals add up to the count" "$(sum sw:steps)" 100
ktap_within "each step is in an interval of its own" "$(rising sw:steps)" 20 10
ktap_equal "on the hardware's ticks" "$(off_tick)" 0
ktap_equal "a gauge follows its value" "$(each sw:level | tr ' ' '\n' | uniq | xargs)" "7 2"
ktap_within "a counter declared late begins then" \
	"$(awk -F, '$3 == "sw:late" { print $1; exit }' "$csv")" 0.7 15
ktap_equal "new threads are counted" "$(sum sw:late)" 45
ktap_equal "as they go, and not only at the end" "$(each sw:late | awk '{ print $NF + $(NF - 1) }')" 0
run uncadapt report "$recording"
shows "the summary has the totals" '^sw:steps +100$'
cp "$recording" "$TMPDIR/whole.unc"

measure -I 10ms -- sh -c 'actor add n 1 sleep 50; sleep 0.2; actor add n 10 sleep 50 add n 100 kill; true'
ktap_equal "with no -e, stat has every child's counters" "$(sum sw:n) $(devices sw:n | wc -w)" "111 2"
ktap_within "a process has intervals only while it lives" "$(each sw:n | wc -w)" 13 40
ktap_match "beside the default events" "$(devices power.package)" node0

measure -e sw:b -I 10ms -- actor add a 1 repeat 3 add b 1 sleep 30 next
ktap_equal "counters alone have ticks too" "$(names) $(rising sw:b)" "sw:b 3"
run uncadapt stat -e 'sw:*,aperf' -d cpu0 -I 100ms -o - -- actor add bytes 5 sleep 300
shows "the table of intervals has a line for each" '^ +[0-9.]+  pid[0-9]+ +sw:bytes  5 B$'
fails "a counter needs a command" 1 "belongs to a command" uncadapt stat -e sw:steps
fails "and for ticks, a grant" 1 "grants this user nothing" \
	setpriv --reuid=2002 --regid=2002 --clear-groups uncadapt stat -e 'sw:*' -I 1s -- true

record -e aperf -d cpu0 -I 50ms -- actor declare 600 sleep 200 threads 40 add c600 1 sleep 200 next sleep 100
ktap_equal "600 counters and 40 threads need several streams" \
	"$(sum sw:c1) $(sum sw:c300) $(sum sw:c600) $(each sw:c600 | awk '{ print $NF }')" "1 300 640 0"

record -e aperf -d cpu0 -I 1ms -- actor declare 200 threads 20 add c1 1 sleep 50 next sleep 20
ktap_match "too many for the period are sampled on some ticks" "$(cat "$err")" 'on only some ticks'
ktap_equal "and still add up" "$(sum sw:c1) $(each sw:c1 | awk '{ print $NF }')" "21 0"

record -e aperf -- setpriv --reuid=2001 actor add n 3
ktap_equal "root's command may become a user" "$(sum sw:n)" 3

# The recorder sleeps through more ticks than the rings hold.
# shellcheck disable=SC2016
record -e aperf -d cpu0 -I 10ms -- sh -c 'actor repeat 40 add n 1 sleep 100 next &
	sleep 0.2; kill -STOP $PPID; actor add unseen 2; sleep 3; kill -CONT $PPID; wait'
ktap_equal "a recorder that was stopped loses no counts" "$(sum sw:n) $(sum sw:unseen)" "40 2"

limit=/sys/module/uncore_adapt/parameters/user_streams
echo 1 >$limit
rm "$recording"
user uncadapt record -o "$recording" -e aperf -d cpu0 -- actor repeat 5 add n 1 sleep 20 next 2>/dev/null
echo 4096 >$limit
run uncadapt report "$recording" --csv -o "$csv"
ktap_equal "past the limit on streams, the total comes at the end" "$(each sw:n)" 5
said "and the recording says why" 0 'have only totals: .*limit on streams'

rm "$csv"
user uncadapt stat --csv -o "$csv" -e aperf -I 10ms -- actor add n 1 sleep 2000 add n 1 2>"$err" &
sleep 1
uncadapt policy drop monitor
wait
ktap_equal "a withdrawn grant ends the ticks, and not the counting" "$(sum sw:n)" 2

for seed in 1 2; do
	record -e mem.read -I 10ms -- actor forks 1 scribble $seed next add good 7
	ktap_equal "seed $seed: nonsense in a counter page spoils only that process's values" \
		"$(sum sw:good) $(grep -c throttled "$err")" "7 0"
	steady "seed $seed: and not the hardware's" node0 mem.read 10e9 1
done

size=$(wc -c <"$TMPDIR/whole.unc")
head -c $((size - 300)) "$TMPDIR/whole.unc" >"$recording"
run uncadapt report "$recording"
shows "a recording that is cut short has the counts up to there" '^sw:steps +100$'

ktap_done
