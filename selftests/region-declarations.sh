#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The Fortran module and the Python and Julia examples declare what <uncadapt.h> does.
# machines: host
. selftests/lib/ktap.sh

for language in c fortran python julia; do
	python3 -B selftests/region-declarations.py $language >"$TMPDIR/$language" ||
		ktap_fail "reading the declarations in $language"
done

ktap_ok "Fortran has every structure and function" diff "$TMPDIR/c" "$TMPDIR/fortran"
for language in python julia; do
	ktap_equal "$language has two structures and six functions" "$(wc -l <"$TMPDIR/$language")" 8
	ktap_equal "$language has nothing that C has not" \
		"$(grep -vxFf "$TMPDIR/c" "$TMPDIR/$language")" ""
done

# The program compiles only if each name is public. Tables become arrays, and need no calls.
{
	echo 'use uncadapt'
	sed -nE '/^uncadapt_table_/d; s/^(uncadapt_\w+)\(.*/use uncadapt, only: \1/p' "$TMPDIR/c"
	echo 'implicit none'
	python3 -B selftests/region-declarations.py constants |
		awk '{ print "if (" $1 " /= " $2 ") error stop \"" $1 "\"" }'
	echo 'end'
} >"$TMPDIR/names.f90"
ktap_ok "the Fortran module offers every call and constant" \
	gfortran -J"$TMPDIR" -o "$TMPDIR/names" libuser/fortran/uncadapt.f90 "$TMPDIR/names.f90" \
	-L"$UNCADAPT_BUILD/lib" -Wl,-rpath,"$UNCADAPT_BUILD/lib" -luncadapt
ktap_ok "its constants have C's values" "$TMPDIR/names"
ktap_ok "the C example is under 40 lines" test "$(wc -l <Documentation/examples/matmul.c)" -lt 40

ktap_done
