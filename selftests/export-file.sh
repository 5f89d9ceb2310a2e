#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The life of the file that "uncadapt export" keeps, what it leaves out, and what it refuses.
# machines: haswell
# kernels: newest
# timeout: 300
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/export.sh

second_package() {
	echo "$1" | tee /sys/devices/system/cpu/cpu[23]/online >/dev/null
}

# Takes an interval that began after this call.
look() {
	next_version
	next_version
	cp "$file" "$out"
}

start() {
	uncadapt export -e power.package,temp.package -I 1s -o "$file" 2>"$TMPDIR/log" &
	exporter=$!
}

start
next_version
exec 3<"$file"
cp /dev/fd/3 "$TMPDIR/first"
next_version
ktap_ok "a reader keeps the version that it opened" cmp /dev/fd/3 "$TMPDIR/first"
exec 3<&-
fails "a second exporter" 1 "in use" uncadapt export -e power.package -o "$file"
before=$(metric 'power_package_joules_total{node="1"}')

second_package 0
sim msr node0 0x1b1 fault
look
ktap_equal "a package that is offline has no lines" "$(grep 'node="1"' "$out")" ""
ktap_equal "nor has a register that faults" "$(grep temp_package "$out")" ""
has 'power_package_peak_watts{node="0"}' 100 2
second_package 1
sim msr node0 0x1b1 ok
look
has 'temp_package_celsius{node="0"}' 60
ktap_ok "the package's total goes on" awk \
	"BEGIN { exit !($(metric 'power_package_joules_total{node="1"}') > $before + 100) }"

kill -KILL $exporter
finish
start
next_version
kill $exporter
finish
ktap_equal "it takes over from a killed exporter, and SIGTERM removes the file" \
	"$status $(find "$TMPDIR" -name '*.prom*')" "0 "

echo kept >"$TMPDIR/target"
ln -s target "$file"
fails "a link" 1 "not a plain file" uncadapt export -e power.package -o "$file"
ktap_equal "is not followed" "$(cat "$TMPDIR/target")" kept
fails "a directory" 1 "not a plain file" uncadapt export -e power.package -o "$TMPDIR"
fails "a directory that is absent" 1 "No such file" \
	uncadapt export -e power.package -o "$TMPDIR/absent/a.prom"

mkdir "$TMPDIR/small"
mount -t tmpfs -o size=4k none "$TMPDIR/small"
echo full >"$TMPDIR/small/filler"
fails "a full disk" 1 "No space" uncadapt export -e power.package -o "$TMPDIR/small/a.prom"
ktap_equal "leaves no part of a file" "$(ls "$TMPDIR/small")" filler
umount "$TMPDIR/small"

export UNCADAPT_METRICS="$TMPDIR/site.metrics"
printf '[heat]\nformula = power.dram\nunit = BTU/h\n' >"$UNCADAPT_METRICS"
run uncadapt export -e heat -d node0
has 'heat{unit="BTU/h",node="0"}' 20 2
run uncadapt export -e mem.read -d node0 -I 50us
ktap_equal "a short period needs no large ring" "$status $(cat "$err")" "0 "
fails "two events with one name" 1 "both be exported" \
	uncadapt export -e cycles/name=work/,instructions/name=work/
fails "a name that is not UTF-8" 1 "UTF-8" uncadapt export -e "cycles/name=$(printf 'a\351')/"

ktap_done
