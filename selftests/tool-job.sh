#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The command's status, its signals, and what it inherits.
# machines: haswell
# kernels: newest
# shellcheck disable=SC2016
. selftests/lib/ktap.sh
. selftests/lib/tool.sh

cd "$TMPDIR" || exit
printf '#!/no/such/interpreter\n' >orphan
printf 'exit 9\n' >plain
chmod +x orphan plain
touch data

for command in stat record; do
	set -- uncadapt "$command" -e power.package -o result
	run "$@" -- sh -c 'exit 42'
	ktap_equal "$command exits with the command's status" "$status" 42
	run "$@" -- sh -c 'kill -KILL $$'
	ktap_equal "$command exits with 128 + the signal" "$status" 137
	run env --ignore-signal=CHLD "$@" ./plain
	ktap_equal "$command keeps the status with SIGCHLD ignored" "$status" 9
	fails "$command: a missing interpreter" 127 "'./orphan'" "$@" -- ./orphan
	echo precious >result
	fails "$command: no such command" 127 "'no-such-command'" "$@" -- no-such-command
	fails "$command: not executable" 126 "Permission denied" "$@" -- ./data
	fails "$command: a directory" 126 "directory" "$@" -- /tmp
	ktap_equal "$command: a mistyped command costs no file" "$(cat result)" precious
done
fails "no empty table for a command that never ran" 127 orphan uncadapt stat -I 1s -- ./orphan

inherited() {
	for probe in "grep -E ^Sig(Blk|Ign) /proc/self/status" "grep files /proc/self/limits" \
		"ls /proc/self/fd"; do
		# shellcheck disable=SC2086
		prlimit --nofile=8:512 env --ignore-signal=USR1,CHLD --block-signal=USR2 "$@" $probe
	done 2>/dev/null 5</dev/null <&-
}
ktap_equal "the command inherits what we were given, and no more" \
	"$(inherited uncadapt record -o result --)" "$(inherited)"

# start ARGUMENT...: in the background, with SIGINT as a terminal would leave it.
start() {
	rm -f ready run.unc
	env --default-signal uncadapt "$@" >"$out" 2>"$err" &
	pid=$!
}

# finish SIGNAL
finish() {
	kill -s "$1" "$pid"
	wait "$pid" && status=0 || status=$?
}

for signal in INT TERM HUP; do
	start record -e power.package -o run.unc -- sh -c \
		'trap "sleep 2; exit 7" INT TERM HUP; touch ready; while :; do sleep 0.01; done'
	await test -e ready
	finish "$signal"
	ktap_equal "SIG$signal is forwarded" "$status" 7
	uncadapt report run.unc --json >"$out"
	ktap_ok "after SIG$signal, the command's end is recorded" \
		jq -e '.complete and .duration_s > 2' "$out"

	start stat -e power.package --csv
	sleep 2
	finish "$signal"
	cp "$out" "$csv"
	ktap_equal "SIG$signal ends a run without a command" "$status" 0
	context=SIG$signal reads node0 power.package 100
done

start record -e power.package -o run.unc
sleep 1
finish INT
said "record without a command" 0 "wrote run.unc"

start stat -e power.package -- sh -c 'touch ready; exec sleep 1000'
await test -e ready
finish TERM
ktap_equal "a command that the signal kills still gets its table" \
	"$status $(grep -c ^node "$err")" "143 2"

nohup uncadapt stat -e power.package >"$out" 2>&1 &
pid=$!
sleep 1
kill -HUP "$pid"
sleep 1
ktap_equal "nohup is honoured" "$(cat "$out")" ""
finish TERM

start stat -e power.package
sleep 1
switches() {
	awk '/^voluntary_ctxt/ { print $2 }' "/proc/$pid/status"
}
before=$(switches)
sleep 60
ktap_ok "stat hardly wakes in a minute" test $(($(switches) - before)) -le 6
finish TERM

# uncadapt is held while the command takes its Ctrl-C, so that a second one cannot merge with it.
cat >counter <<'END'
trap 'echo >>interrupts' INT
echo $PPID >ready
until [ -e enough ]; do sleep 0.05; done
END
rm -f ready
{
	await test -s ready
	kill -STOP "$(cat ready)"
	printf '\003'
	await test -s interrupts
	kill -CONT "$(cat ready)"
	sleep 1
	touch enough
} | SHELL=/bin/sh script -qec 'trap : INT; uncadapt stat -e power.package -- sh counter; exit' \
	/dev/null >"$out"
ktap_equal "Ctrl-C reaches the command once" "$(wc -l <interrupts)" 1

ktap_done
