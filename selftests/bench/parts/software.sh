# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC2154
# Software counters and regions, in instructions.
# guest: bench virtual

measure alone update-cost 1 2000
measure recorded uncadapt stat -e 'sw:*' -- update-cost 1 2000
for way in add set raise timer region papi; do
	figure "$way" "int($(value "alone.$way") - $(value alone.loop) + 0.5)"
done
figure recorded-region "$(value recorded.region) - $(value recorded.loop)"

# A job of many processes, and one ten times its size.
actor=$UNCADAPT_BUILD/selftests/software/actor
for processes in 20 200; do
	measure "record$processes" run-cost 1 uncadapt record -e "$eight_counters" -o /tmp/run.unc -- \
		"$actor" declare 50 repeat "$processes" forks 1 add c1 1 sleep 30 next next
	measure "report$processes" run-cost 1 uncadapt report /tmp/run.unc --csv
done
