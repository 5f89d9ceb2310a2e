#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# "make install" from nothing built, a program against what it installed, and "make uninstall".
# machines: host
# timeout: 600
. selftests/lib/ktap.sh

root=$TMPDIR/root
prefix=/opt/uncadapt
lib=$root$prefix/lib
for release_file in "$PWD"/build/kernels/*/release; do
	kernel=${release_file%/*}
done

# shellcheck disable=SC2317
staged_make() {
	CFLAGS=-O0 MAKEFLAGS='' make O="$TMPDIR/build" KDIR="$kernel/build" PREFIX="$prefix" DESTDIR="$root" "$@"
}

ktap_ok "make install" staged_make install
ktap_ok "the tool runs" "$root$prefix/bin/uncadapt" --version
release=$(cat "$kernel/release")
vermagic=$(PATH=$PATH:/usr/sbin:/sbin modinfo -F vermagic "$root/lib/modules/$release/extra/uncore_adapt.ko")
ktap_equal "the module is for KDIR's kernel" "${vermagic%% *}" "$release"
ktap_equal "depmod did not run" "$(ls "$root/lib/modules/$release")" extra
ktap_ok "the manual" test -s "$root$prefix/share/doc/uncadapt/tool.md"
ktap_ok "Slurm's hooks" test -x "$root$prefix/libexec/uncadapt/slurm-prolog" \
	-a -x "$root$prefix/libexec/uncadapt/slurm-epilog"
for plugin in upe_plugin pcstates_plugin upe pcstates; do
	ktap_match "lib$plugin.so exports its entry alone" \
		"$(nm -D --defined-only --format=just-symbols "$lib/lib$plugin.so" | xargs)" \
		"^(SCOREP_MetricPlugin_${plugin}_)?get_info\$"
done
ktap_ok "the udev rule" test -s "$root$prefix/lib/udev/rules.d/60-uncadapt.rules"
ktap_ok "the unit names its script by PREFIX" grep -qx "ExecStart=$prefix/libexec/uncadapt/boot-policy load" \
	"$root$prefix/lib/systemd/system/uncadapt-policy.service"
ktap_equal "no site file has DESTDIR or a placeholder" \
	"$(grep -rlE "$root|@[A-Z]+@" "$root$prefix/libexec" "$lib/systemd" "$lib/udev")" ""
ktap_equal "DESTDIR is not in the pkg-config file" "$(grep -F "$root" "$lib/pkgconfig/uncadapt.pc")" ""

cat >"$TMPDIR/program.c" <<'END'
#include <uncadapt.h>
#include <uncore_adapt.h>
#include <stdio.h>

int main(void)
{
	return uncadapt_replay(-1, NULL) || UAD_ABI_VERSION < 1 || puts(uncadapt_version()) < 0;
}
END

flags() {
	PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --define-variable=prefix="$root$prefix" "$@" uncadapt
}

program=$TMPDIR/program
for compiler in "cc -std=c99 -x c" "c++ -std=c++11 -x c++"; do
	for static in '' --static; do
		rm -f "$program"
		# shellcheck disable=SC2086
		options=$(flags --cflags --libs $static)
		# Debian has no static libmnl.
		[ -z "$static" ] || options=$(echo "$options" | sed s/-luncadapt/-l:libuncadapt.a/)
		# shellcheck disable=SC2086
		ktap_ok "$compiler $static builds" $compiler -Wall -Wextra -Werror \
			-o "$program" "$program.c" $options
		ktap_equal "$compiler $static runs" "$(if [ -n "$static" ]; then "$program"; else LD_LIBRARY_PATH=$lib "$program"; fi)" \
			"$(flags --modversion)"
		[ -n "$static" ] ||
			ktap_match "$compiler needs the soname" "$(readelf -d "$program")" 'libuncadapt\.so\.1\]'
	done
done

# shellcheck disable=SC2046
ktap_ok "the Fortran example builds on the installed module" gfortran -J"$TMPDIR" -o "$program" \
	"$(flags --variable=includedir)/uncadapt.f90" \
	"$root$prefix/share/doc/uncadapt/examples/matmul.f90" $(flags --libs)

declared=$(sed -nE '/^(typedef|static) /d; s/^[a-z].*\<(uncadapt_[a-z_]+)(\(| __attribute__).*/\1/p' \
	libuser/uncadapt.h | sort -u)
ktap_equal "the shared library exports the header's functions, versioned, and no more" \
	"$(nm -D --defined-only "$lib/libuncadapt.so" |
		awk '$2 != "A" { print sub(/@@UNCADAPT_.*/, "", $3) ? $3 : "unversioned " $3 }' | sort)" \
	"$declared"
ktap_equal "so does the static library" \
	"$(nm -g --defined-only "$lib/libuncadapt.a" | awk 'NF == 3 { print $3 }' | sort)" "$declared"

moved=$TMPDIR/moved
mv "$root$prefix" "$moved"
# shellcheck disable=SC2046
ktap_ok "moved: a program builds" cc -o "$program" "$program.c" -Wl,-rpath,"$moved/lib" \
	$(PKG_CONFIG_PATH=$moved/lib/pkgconfig pkg-config --cflags --libs uncadapt)
ktap_ok "moved: it runs" "$program"
ktap_equal "moved: the tool and the plugins find their libraries" \
	"$(find "$moved/bin" "$moved/lib" -type f \( -path '*/bin/*' -o -name '*.so*' \) -exec ldd {} + |
		grep -E "not found|libuncadapt.* => " | grep -vF "=> $moved/")" ""
ln -s "$moved/libexec/uncadapt/boot-policy" "$TMPDIR/link"
ktap_refused "moved: a site script runs through a link" "^usage: " "$TMPDIR/link"
# shellcheck disable=SC2016
ktap_equal "moved: it finds the tool" \
	"$(here=$moved/libexec/uncadapt sh -c '. "$here/common.sh"; realpath "$(command -v uncadapt)"')" \
	"$(realpath "$moved/bin/uncadapt")"
ktap_ok "moved: the man pages and the completion" test -s "$moved/share/man/man1/uncadapt-stat.1" \
	-a -s "$moved/share/man/man3/uncadapt_open.3" -a -s "$moved/share/bash-completion/completions/uncadapt"
mv "$moved" "$root$prefix"

ktap_ok "make uninstall" staged_make uninstall
ktap_equal "it leaves nothing" "$(find "$root" -mindepth 1 ! -type d; cd "$root$prefix" && find . -name '*uncadapt*')" ""

ktap_done
