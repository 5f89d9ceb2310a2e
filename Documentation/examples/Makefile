# SPDX-License-Identifier: BSD-3-Clause
# Included by selftests/Makefile. Only "make check" and "make examples" need a Fortran compiler.

ifeq ($(origin FC),default)
FC := gfortran
endif
FFLAGS ?= -O2 -g -std=f2018 -Wall -Wextra
JULIA ?= julia

C_EXAMPLES := $(O)/examples/matmul-c $(O)/examples/solver-c
FORTRAN_EXAMPLES := $(C_EXAMPLES:-c=-fortran)
FORTRAN_TEST := $(O)/selftests/region-fortran
FORTRAN_MODULE := $(O)/examples/uncadapt.o

.PHONY: examples check-julia
examples: $(C_EXAMPLES) $(FORTRAN_EXAMPLES) $(O)/lib/libuncadapt.so

$(C_EXAMPLES): $(O)/examples/%-c: Documentation/examples/%.c $(O)/lib/libuncadapt.a
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(USER_LIBS)

$(FORTRAN_MODULE): libuser/fortran/uncadapt.f90
	@mkdir -p $(@D)
	$(FC) $(FFLAGS) -J$(@D) -c -o $@ $<

$(FORTRAN_EXAMPLES): $(O)/examples/%-fortran: Documentation/examples/%.f90
$(FORTRAN_TEST): selftests/region-fortran.f90
$(FORTRAN_EXAMPLES) $(FORTRAN_TEST): $(FORTRAN_MODULE) $(O)/lib/libuncadapt.a
	@mkdir -p $(@D)
	$(FC) $(FFLAGS) $(LDFLAGS) -J$(O)/examples -o $@ $(filter %.f90,$^) $(filter-out %.f90,$^) \
		$(USER_LIBS)

# Not part of "make check": Debian 12 has no Julia, and it is slow to start under emulation.
check-julia:
	@command -v '$(JULIA)' >/dev/null || { echo "no $(JULIA) on PATH; set JULIA" >&2; exit 1; }
	$(MAKE) KERNELS=$(lastword $(KERNELS)) guest
	O='$(O)' selftests/vm/run.sh -k $(lastword $(KERNELS)) -m skylake -t 1800 -- \
		sh -c 'insmod "$$UNCADAPT_MODULE" && selftests/region-examples.sh "$$0"' \
		"$$(command -v '$(JULIA)')"
