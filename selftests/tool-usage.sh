#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Help, and mistakes on the command line, which need no module.
# machines: host
. selftests/lib/ktap.sh
. selftests/lib/tool.sh

run uncadapt --version
shows "--version" "^uncadapt [0-9]+\.[0-9]+\.[0-9]+$"

for command in list read write reset stat record report export policy top doctor; do
	run uncadapt --help
	shows "--help has an example of $command" "^  uncadapt $command ."
	run uncadapt "$command" --help
	shows "$command --help has an example" "^  uncadapt $command ."
	ktap_equal "$command --help succeeds and fits 80 columns" "$status $(grep -E '.{81}' "$out")" "0 "
	fails "$command with an unknown option" 2 "'--nonsense'.*$command --help" \
		uncadapt "$command" --nonsense
done

fails "no command" 2 "--help" uncadapt
fails "an unknown command" 2 "'stats'.*--help" uncadapt stats
fails "a line break in the cause" 2 "'a\?b'" uncadapt "$(printf 'a\nb')"
fails "another command's option" 2 "'-e'" uncadapt list -e power.package
fails "a format for record" 2 "'--csv'" uncadapt record --csv -o x
fails "an option without its value" 2 "-e needs a value" uncadapt stat -e
fails "two formats" 2 "--json" uncadapt stat --csv --json
fails "read without a name" 2 "needs a name" uncadapt read -d node0
fails "write without a setting" 2 "needs NAME=VALUE" uncadapt write -d node0 -- true
fails "write with an empty command" 2 "followed by a command" uncadapt write turbo=off --
fails "reset with a name" 2 "unexpected argument 'turbo'" uncadapt reset turbo
fails "record without -o" 2 "-o FILE" uncadapt record -- true
fails "report without a file" 2 "needs a recording" uncadapt report --csv
fails "two patterns" 2 "unexpected argument 'b'" uncadapt list a b
for period in 0 0ms 10 -1s 1h ms ''; do
	fails "a period of '$period'" 2 "period" uncadapt stat -I "$period" -- true
done
fails "an unknown % in -o" 2 "'%x'" uncadapt record -o %x -- true
fails "a last % in -o" 2 "'%'" uncadapt record -o x% -- true
fails "%j outside a job" 2 "SLURM_JOB_ID" env -i "PATH=$PATH" uncadapt record -o %j -- true
fails "%r outside a job" 2 "rank" env -i "PATH=$PATH" PMI_RANK= uncadapt record -o %r -- true
fails "help to a full disk" 1 "No space left" sh -c 'uncadapt --help >/dev/full'
fails "help to a closed descriptor" 1 "standard output" sh -c 'uncadapt --help >&-'

ktap_done
