#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Bash's completion: of commands and options on a host without the module, and of names with it.
# machines: host haswell
# kernels: newest
. selftests/lib/ktap.sh
# shellcheck source=/dev/null
. /usr/share/bash-completion/bash_completion
# shellcheck source=/dev/null
. "$UNCADAPT_BUILD/share/bash-completion/completions/uncadapt"

# offers LINE EXPECTED: for a tab at the end of the line, which is split as bash would.
offers() {
	local split=${1//:/ : }

	COMP_LINE="uncadapt $1" COMPREPLY=()
	COMP_POINT=${#COMP_LINE}
	read -ra COMP_WORDS <<<"uncadapt $split"
	[[ $1 != *' ' ]] || COMP_WORDS+=('')
	COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
	_uncadapt 2>/dev/null
	ktap_equal "uncadapt $1" "${COMPREPLY[*]}" "$2"
}

cd "$TMPDIR" || exit
if [ "$UNCADAPT_MACHINE" = host ]; then
	touch run.unc
	offers "rec" "record"
	offers "stat --cs" "--csv"
	offers "record --cs" ""
	offers "stat -e ipc,mem.w" "ipc,mem.write"
	offers "stat -I 100u" "100us"
	offers "record -o ru" "run.unc"
	offers "report --csv ru" "run.unc"
	offers "policy " "load check show drop"
	offers "policy load --group root mon" "monitor"
	offers "policy load --user roo" "root"
	offers "stat -e msr:0x10 -- uncadapt doc" "doctor"
	offers "nonsense -" ""
else
	offers "stat -e ipc,power." "ipc,power.package ipc,power.dram"
	offers "stat -e uncore_imc/cas_count_r" "uncore_imc/cas_count_read/"
	offers "write uncore.ma" "uncore.max="
fi

ktap_done
