# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=sh disable=SC2154
# Turning records into values and text. A short run is subtracted, to leave start-up out.
# guest: haswell virtual

measure drain drain-cost "$eight_moving_counters"
measure save drain-cost "$eight_moving_counters" /tmp/run.unc

# convert NAME COMMAND...: which prints a line for each value.
convert() {
	name=$1
	shift
	figure "$name.values" "$(quietly "$@" | wc -l)"
	measure "$name" run-cost 1 "$@"
}

for seconds in 0.1 1; do
	quietly uncadapt record -e "$eight_moving_counters" -d cpu0 -I 1ms -o /tmp/run.unc -- \
		sleep "$seconds"
	convert "report$seconds" uncadapt report /tmp/run.unc --csv
	perf_record 1000000 "$seconds" /tmp/perf.data
	convert "script$seconds" perf script -i /tmp/perf.data -F time,period,event
done

for tool in report script; do
	time="$(value "${tool}1.time") - $(value "${tool}0.1.time")"
	figure "$tool" "($time) / ($(value "${tool}1.values") - $(value "${tool}0.1.values"))"
done
