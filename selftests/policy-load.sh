#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# What uncadapt policy puts into the module and gets back, and who may ask.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/tool.sh

data=$PWD/selftests/data
cd "$TMPDIR" || exit

# shellcheck disable=SC2317 # called through run
as_nobody() {
	setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

# The policy without its comments and blank lines.
shown() {
	uncadapt policy show | grep -v '^\(#\|$\)'
}

# holds NAME TEXT: the policy, with "; " between its lines.
holds() {
	ktap_equal "$1" "$(shown | awk '{ $1 = $1; printf "%s%s", (NR > 1 ? "; " : ""), $0 }')" "$2"
}

reload_module() {
	rmmod uncore_adapt && insmod "$UNCADAPT_MODULE"
}

# round_trip NAME: what show prints gives a fresh module the same policy.
round_trip() {
	uncadapt policy show >before
	reload_module
	uncadapt policy load before 2>/dev/null
	uncadapt policy show >after
	ktap_ok "show, load, show: $1" cmp before after
	reload_module
}

run as_nobody uncadapt policy show
ktap_equal "anyone may show, and the built-in rules are a comment" "$status $(cut -c1 "$out" | uniq)" "0 #"

run uncadapt policy load "$data/format-1.policy"
ktap_equal "the first release's format loads in silence" "$status $(cat "$out" "$err")" "0 "
ktap_equal "and means what it did" "$(shown)" "$(cat "$data/format-1.shown")"
round_trip "every form"

# Names, and who gets what
echo 'read TSC' >a.policy
echo 'read APERF' >b.v2.txt
printf 'read MPERF\nfor user 54321 cpus 1-2\nread TSC\nfor group 54322 cpus 3\nread TSC\n' >c
uncadapt policy load "$PWD/b.v2.txt" a.policy
holds "a set for each file" "set a; for privileged; read TSC; set b.v2; for privileged; read APERF"
uncadapt policy load --name a b.v2.txt a.policy
uncadapt policy drop b.v2
holds "--name joins files and replaces a set, and drop removes one" \
	"set a; for privileged; read APERF; for privileged; read TSC"
fails "dropping it again" 1 "no rule set 'b.v2'" uncadapt policy drop b.v2
run uncadapt policy load --name a --user root --user 54323,54324 --group 54325 --cpus 0-1 c
said "a section that --cpus empties is remarked on" 0 "c:4: .*left out"
holds "--user and --group widen no section, and --cpus narrows all" \
	"set a; for privileged user root,54323,54324 group 54325 cpus 0-1; read MPERF; for user 54321 cpus 1; read TSC"
printf 'for user 54321\nread TSC\nset b\nread APERF\n' >a.policy
uncadapt policy load a.policy
old="set a; for user 54321; read TSC; set b; for privileged; read APERF"
holds "a set line ends a section" "$old"

# All or nothing
echo 'read MPERF' >a.policy
while IFS='|' read -r line regex; do
	printf 'for user 1,2 cpus 0-70\nread TSC\n\n%s\nread APERF\n' "$line" >b.policy
	fails "load: $line" 1 "b.policy:4: .*$regex" uncadapt policy load a.policy b.policy
	fails "check: $line" 1 "b.policy:4: .*$regex" as_nobody uncadapt policy check a.policy b.policy
done <<-END
	read 0xc0000082|control flow
	event kprobe|only PMUs that just count
	read 0x1a6 every 1s|floor
	read PKG_ENERGY_STATUSS|did you mean PKG_ENERGY_STATUS
	read CORE_ENERGY_STATUS|Haswell
END
echo 'read CORE_ENERGY_STATUS optional' >b.policy
fails "a file with nothing for this chip" 1 "b.policy: none of its rules" uncadapt policy load b.policy
run as_nobody uncadapt policy check a.policy monitor
ktap_equal "anyone may check" "$status $(cat "$out" "$err")" "0 "
fails "an ordinary user may not load" 1 "host's root" as_nobody uncadapt policy load a.policy
fails "nor drop" 1 "host's root" as_nobody uncadapt policy drop a
fails "nor may root of a user namespace" 1 "host's root" \
	as_nobody unshare -r uncadapt policy load a.policy
fails "another network namespace" 1 "network namespace" unshare -n uncadapt policy load a.policy
holds "none of that changed the policy" "$old"
reload_module

# msr-safe's lists
printf '\357\273\277## MSR\t# Write Mask\r\n0x00000010\t0x0000000000000000\t# "TSC (Table: 2-20)"\r\n' >al_06_3F
printf '\r\n# 0x0000003A 0x0\r\n  0X00000186 0x00000000FFFFFFFF # "SEL0"\r\n0x38d 0xbbb' >>al_06_3F
run uncadapt policy load --group 54322 al_06_3F
said "interrupt-enable bits are remarked on" 0 "al_06_3F:5 and 1 more: interrupt-enable"
holds "a list as a site saves it" \
	"set al_06_3F; for privileged group 54322; read TSC; 0x186 0x00000000ffefffff; 0x38d 0x0000000000000333"
printf '0x10 0x0\n0x3F1 0xf\n' >al_06_3F
run uncadapt policy load al_06_3F
said "PEBS_ENABLE is remarked on" 0 "al_06_3F:2: PEBS_ENABLE is left out"
holds "and left out" "set al_06_3F; for privileged; read TSC"
printf '16 0\n0350 00\n' >al_06_3F
run uncadapt policy load al_06_3F
said "numbers with no 0x are remarked on" 0 "al_06_3F:1 and 1 more: .*not hex"
holds "and are read as msr-safe does" "set al_06_3F; for privileged; read TSC; read APERF"
reload_module

# Profiles
echo 'read APERF' >monitor
run uncadapt policy load --group 54322 monitor
ktap_equal "monitor earns no remark" "$status $(cat "$err")" "0 "
shown >direct
ktap_match "a file does not hide a profile" "$(cat direct)" "PKG_ENERGY_STATUS every 100ms"
printf 'for privileged group 54322\nprofile MONITOR\n' >monitor
uncadapt policy load ./monitor
ktap_equal "a profile line gives the same" "$(shown)" "$(cat direct)"
run uncadapt policy load --user 54321 profile
said "fast energy for users is remarked on" 0 "profile: .*energy with no floor"
run uncadapt policy check profile
ktap_equal "but not for privileged callers" "$status $(cat "$err")" "0 "
round_trip "the profiles"

# Accounts whose names a file could not hold, or that would come back as another's
printf 'a b:x:54321:\n7:x:54322:\ntwin:x:54323:\ntwin:x:54324:\n' >groups
printf 'crowd:x:54325:%s\n' "$(seq -s, -f member%g 5000)" >>groups
mount --bind groups /etc/group
uncadapt policy load --group 'a b,54322,54323,54324,crowd' a.policy
holds "odd names are shown as ids" "set a; for privileged group 54321,54322,twin,54324,crowd; read MPERF"
umount /etc/group
reload_module

# Sizes
rules() {
	awk -v count="$1" 'BEGIN { while (count--) printf "0x%x 0x1\n", 65536 + count }' >many
}

for count in 1000 4096; do
	rules $count
	uncadapt policy load many
	ktap_equal "$count rules" "$(shown | grep -c 0x)" $count
done
round_trip "4096 rules"
fails "4096 rules from an ordinary user" 1 "host's root" as_nobody uncadapt policy load many
sed -i '$s/.*/0x600 0x0/' many
fails "the last of 4096 is blamed" 1 "many:4096: .*memory" uncadapt policy load many
rules 4097
fails "one rule too many" 1 "many:4097: .*at most 4096" uncadapt policy load many

rmmod uncore_adapt
run as_nobody uncadapt policy check "$data/format-1.policy" monitor profile
said "check with no module says what it left out" 0 "not checked: registers' names"
for arguments in "load monitor" "load al_06_3F" show "drop a"; do
	# shellcheck disable=SC2086
	fails "$arguments with no module" 1 "not loaded.*modprobe" uncadapt policy $arguments
done

ktap_done
