#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# With no module, stat gives the totals of a command's counters and regions.
# machines: host
. selftests/lib/ktap.sh
. selftests/lib/tool.sh
. selftests/lib/software.sh

measure -e 'sw:*' -- actor threads 4 repeat 1000 add steps 1 next raise peak 70 next \
	raise peak 50 set level 9 set level -3 add debt -9007199254740993 add bytes 4096 \
	time wait 50 unavailable absent
ktap_equal "a counter is summed over threads" "$(each sw:steps)" 4000
ktap_equal "a high-water mark has the largest value" "$(each sw:peak)" 70
ktap_equal "a gauge has the last" "$(each sw:level)" -3
ktap_equal "a value is exact, with its sign" "$(each sw:debt)" -9007199254740993
ktap_match "a timer is in seconds" "$(grep sw:wait "$csv")" ',pid[0-9]+,sw:wait,[0-9]\.[0-9]+,s,'
ktap_equal "and at least as long as the sleep" "$(each sw:wait | awk '{ print ($1 > 0.0499) }')" 1
ktap_match "a unit is kept" "$(grep sw:bytes "$csv")" ',4096,B,'
ktap_equal "what the program cannot count is invalid" "$(each sw:absent)" invalid

measure -e 'sw:*' -- sh -c 'actor add n 1 forks 2 add n 10 done; actor add n 100 kill; true'
ktap_equal "each process has its own count, even a killed one" \
	"$(each sw:n | tr ' ' '\n' | sort -n | xargs)" "1 10 10 100"
measure -e 'sw:*' -- actor forks 300 add n 1 next
ktap_equal "300 at once are all there" "$(sum sw:n)" 300
measure -e 'sw:*' -- actor declare 2047
ktap_equal "so are the most that a process can declare" "$(grep -c sw:c "$csv") $(each sw:c2047)" "2047 2047"

several='add io/read 1 add io/write 2 add a[0] 3 add other 4'
# shellcheck disable=SC2086
(
	set -f
	measure -e 'SW:IO/R*, sw:a[0]' -e sw:typo -- actor $several
)
ktap_equal "names and patterns select" "$(names)" "sw:io/read sw:a[0]"
status=0
said "one that matches nothing is named" 0 "no counter that matches 'sw:typo'"
fails "an empty name is refused" 1 'write sw:NAME' uncadapt stat -e sw: -- true
fails "intervals need the module" 1 'module is not loaded' uncadapt stat -I 1s -e 'sw:*' -- true

measure -e 'sw:*' -- actor begin outer repeat 3 begin inner begin inner sleep 10 end end next end \
	threads 4 begin shared sleep 20 end next begin '' end
ktap_equal "regions nest, recur and count each thread's calls" \
	"$(each region:outer:calls) $(each region:inner:calls) $(each region:shared:calls)" "1 6 4"
ktap_equal "an inner one's time is part of the outer's" \
	"$(echo "$(each region:inner:time) $(each region:outer:time)" | awk '{ print ($1 >= 0.03 && $1 <= $2) }')" 1
said "one with no name is reported" 0 'some regions were not measured'

run uncadapt stat -e 'sw:*' -o - -- actor add bytes 1234 unavailable absent \
	forks 2 add bytes 1000 set level -5 begin solve end next
shows "the table sums over processes" '^sw:bytes +3,234 B +3 +1,000 B +1,234 B$'
shows "but not a level" '^sw:level +2 +-5 +-5$'
shows "it says what is unavailable" '^sw:absent +unavailable'
shows "and has the regions" '^solve +2 +2 +[0-9.]+ .?s$'

odd=$(printf '=a,"b" \303\266 \377')
run uncadapt stat -e 'sw:*' --json -o - -- actor add "$odd" 1
ktap_equal "a name stays text in JSON" "$(jq -r '.values[0].event' "$out")" "$(printf 'sw:=a,"b" \303\266 ?')"

fails "the command's status is ours" 137 . \
	uncadapt stat -e sw:none -o /dev/null -- actor kill
ktap_ok "a program runs on when its recorder has gone" \
	env UNCADAPT_RECORDER="$(printf %056d 0)" actor add n 1 begin solve end

for seed in 1 2; do
	run uncadapt stat -e 'sw:*' --json -o - -- actor forks 1 scribble $seed next add good 7
	ktap_equal "seed $seed: a process that writes nonsense spoils only its own values" \
		"$status $(jq '.values[] | select(.event == "sw:good").value' "$out")" "0 7"
done

cat >"$TMPDIR/off.c" <<'END'
#include <uncadapt.h>
int main(int argc, char **argv)
{
	const uint32_t steps = uncadapt_counter_declare("steps", NULL, UNCADAPT_SUM, NULL);
	const uint64_t start = uncadapt_timer_start();

	uncadapt_region_begin(argv[0]);
	uncadapt_counter_add(steps, argc);
	uncadapt_counter_set(steps, argc);
	uncadapt_counter_raise(steps, argc);
	uncadapt_timer_stop(steps, start);
	uncadapt_region_end();
	return 0;
}
END
code() {
	gcc -O1 -std=c99 -Wall -Wextra -Werror -DUNCADAPT_DISABLE -Ilibuser -S -o - -xc - | grep -v '^\s*\.'
}
ktap_equal "with UNCADAPT_DISABLE the calls compile to nothing" "$(code <"$TMPDIR/off.c")" \
	"$(echo 'int main(void) { return 0; }' | code)"

ktap_done
