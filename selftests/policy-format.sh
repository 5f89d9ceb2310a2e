#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Mistakes in policy files and on the command line, which check finds with no module.
# machines: host
. selftests/lib/ktap.sh
. selftests/lib/tool.sh

file=$TMPDIR/site.policy

# wrong LINE REGEX: as a file's third line.
wrong() {
	printf '# A comment\r\nread 0x10\r\n%s\r\nread 0xe7\r\n' "$1" >"$file"
	fails "$1" 1 "site.policy:3: .*($2)" uncadapt policy check "$file"
}

wrong 'allow 0x10' "'allow'; a line starts with"
wrong 'read' "must follow 'read'"
wrong 'read :3:0' 'missing'
wrong 'read 611' "'611' is not a hex"
wrong 'read 0x10 0x11' "unexpected '0x11'"
wrong 'read 0x10 values 1' "'read' takes mask, every and optional"
wrong 'read 0x10 mask 0x1 mask 0x2' 'twice'
wrong 'read 0x10 mask 0x10000000000000000' '64 bits'
wrong 'read 0x10 mask 0' 'some bits'
wrong 'read 0x10 optional' 'name can be optional'
wrong 'read 0x10:3:0 mask 0xf' 'not both'
wrong 'read 0x10:0:3' 'not a field'
wrong 'read 0x10:64:0' 'not a field'
wrong 'read 0x0' 'from 0x1'
wrong 'read 0x100000010' 'from 0x1'
wrong 'read 0x611 every 100' 'not a period'
wrong 'read 0x611 every 0s' 'period is 0'
wrong 'read 0x611 every 11s' 'at most 10s'
wrong 'read 0xc0000082' 'control flow'
wrong 'write 0x150' 'voltage'
wrong 'write 0x186 mask 0xffffffff' 'interrupt-enable'
wrong 'write 0x1b0:3:0 values 16' 'do not fit'
wrong 'write 0x1b0:3:0 values 9-5' 'wrong order'
wrong 'write 0x1b0:3:0 values 1,,2' 'not a value'
wrong 'write 0x1b0 mask 0x5 values 1' 'one run of bits'
wrong 'write turbo mask 0x1' 'takes no mask'
wrong 'write 0x610:63:63' 'lock bit'
wrong 'event tracepoint' 'only PMUs that just count'
wrong 'event *' 'only PMUs that just count'
wrong 'event uncore_*_0' 'may end in'
wrong 'event uncore_0123456789012345678901234' 'at most 31'
wrong 'event cpu mask 0xff' 'needs a config'
wrong 'event cpu config 0x1c0 mask 0xff' 'outside its mask'
wrong 'event power every 100ms' 'cannot hold'
wrong 'for' 'nobody'
wrong 'for cpus 0' 'nobody'
wrong 'for root' "'for' takes"
wrong 'for user' "must follow 'user'"
wrong 'for user no-such-user' "no user 'no-such-user'"
wrong 'for group no-such-group' "no group 'no-such-group'"
wrong 'for user 4294967295' 'too large'
wrong 'for user 1 cpus 3-1' "'3-1' is not a CPU"
wrong 'for user 1 cpus 8192' 'below 8192'
wrong 'set a b' "unexpected 'b'"
wrong 'set a/b' 'only letters'
wrong 'profile fast' 'only monitor, profile, tune and direct'
wrong '0x611' 'write mask must follow'
wrong '0x611 0x0 0xff' "unexpected '0xff'"
wrong '1A0 0' 'hex starts with 0x'
wrong 'read 0x3f1' 'write to memory'
wrong '0x1d9 0x0' 'write to memory'
wrong '0x10 0xffffffff' 'relies on it'
wrong '0x186 0x100000' 'interrupt-enable'

# refused NAME REGEX TEXT [ARGUMENT...]: a file with that text.
refused() {
	printf '%b' "$3" >"$file"
	name=$1 regex=$2
	shift 3
	fails "$name" 1 "$regex" uncadapt policy check "$file" "$@"
}

refused "an empty file" "site.policy: .*no live entry" ''
refused "a list that is commented out" "site.policy: .*no live entry" '# 0x10 0x0\n\n#0xe7 0x0'
refused "a file of only headings" "no live entry" 'for user 1\n'
refused "UTF-16" "UTF-8" '\0377\0376r\0000e\0000'
refused "several refused entries" ":1: .*also refused: .*:3, .*:4$" '0x1d9 0\n0x10 0\n0x600 0\n0 0'
refused "a set with no rule" ":1: the set 'a' has no rule" 'set a\nset b\nread 0x10'
refused "a last set with no rule" ":2: the set 'a' has no rule" 'read 0x10\nset a'
refused "one name twice in a file" "two rule sets 'site'" 'read 0x10\nset site\nread 0x10'
refused "one file twice" "two rule sets 'site'" 'read 0x10' "$file"
refused "--group with nothing to apply to" "apply to nothing" 'for user 1\nread 0x10' --group 1
refused "--cpus that leave nothing" "none of its rules" 'for user 1 cpus 0\nread 0x10' --cpus 1
refused "too many users" ":1: .*at most 256" "for user $(seq -s, 257)\\nread 0x10"
refused "too many sets" "at most 2048" "$(seq -f 'set s%g\nread 0x10' 2049)"
refused "an empty --user" "empty name" 'read 0x10' --user ''
refused "an empty --cpus" "empty name" 'read 0x10' --cpus ''
refused "a --name that is too long" "1 to 63" 'read 0x10' --name "$(printf %064d 0)"
cp "$file" "$TMPDIR/my site.policy"
fails "a file whose name is no set's" 1 "'my site'.*--name" \
	uncadapt policy check "$TMPDIR/my site.policy"
ktap_ok "the same with --name" uncadapt policy check --name a "$TMPDIR/my site.policy"
fails "a misspelt profile" 1 "moniter: .*No such file.*monitor, profile, tune" \
	uncadapt policy check moniter
fails "a directory" 1 "regular file" uncadapt policy check "$TMPDIR"

fails "no action" 2 "load, check, show or drop" uncadapt policy
fails "an unknown action" 2 "'list'" uncadapt policy list
fails "load with no file" 2 "needs a file" uncadapt policy load --group 1
fails "drop with no name" 2 "needs the name" uncadapt policy drop
fails "drop with two names" 2 "unexpected argument 'b'" uncadapt policy drop a b
fails "show with a name" 2 "unexpected argument 'a'" uncadapt policy show a
fails "drop with --user" 2 "no options" uncadapt policy drop --user 1 a
fails "--user with no value" 2 "--user needs a value" uncadapt policy load monitor --user
fails "two --name" 2 "second --name" uncadapt policy load --name a --name b monitor
fails "--user for another command" 2 "'--user'" uncadapt stat --user 1

ktap_done
