# SPDX-License-Identifier: BSD-3-Clause
# Included by tools/mpi/Makefile. The test programs, built for each of Debian's two libraries.

GUEST_PACKAGES += libopenmpi-dev libmpich-dev netpipe-openmpi netpipe-mpich2 iproute2

MPI_TESTS := $(O)/selftests/mpi
for_both_mpis = $(foreach mpi,openmpi mpich,$(addprefix $(MPI_TESTS)/$(mpi)/,$(1)))

.PHONY: check-mpi
fixtures: $(call for_both_mpis,traffic bindings around)
fixtures: $(addprefix $(MPI_TESTS)/openmpi/,variables ring around.so)

# MPICH's MPI_STATUSES_IGNORE looks to GCC like an array of no elements.
define mpi_test_program
@mkdir -p $(@D)
$(MPI_ENV) mpicc.$* $(CPPFLAGS) $(CFLAGS) -O0 -Wno-stringop-overflow $(LDFLAGS) \
	-o $@ $(filter %.c,$^) $(1)
endef

MPI_EXPECT := selftests/mpi/expect.c selftests/mpi/expect.h $(O)/lib/libuncadapt.so
MPI_EXPECT_LIBS := -L$(O)/lib -Wl,-rpath,$(abspath $(O))/lib -luncadapt

$(MPI_TESTS)/%/traffic: selftests/mpi/traffic.c $(MPI_EXPECT)
	$(call mpi_test_program,$(MPI_EXPECT_LIBS))

$(MPI_TESTS)/%/variables: selftests/mpi/variables.c $(MPI_EXPECT)
	$(call mpi_test_program,$(MPI_EXPECT_LIBS))

$(MPI_TESTS)/%/ring: Documentation/examples/ring.c
	$(call mpi_test_program)

$(MPI_TESTS)/%/around: selftests/mpi/around.c
	$(call mpi_test_program)

$(MPI_TESTS)/%/around.so: selftests/mpi/around.c
	$(call mpi_test_program,-shared -fPIC)

$(MPI_TESTS)/%/ping-pong: selftests/mpi/ping-pong.c
	$(call mpi_test_program,-O2)

# mpif.h has no interfaces, so gfortran objects to one routine's buffers of different shapes.
$(MPI_TESTS)/%/bindings: selftests/mpi/bindings.F90
	@mkdir -p $(@D)
	mpif90.$* -O0 -fallow-argument-mismatch -w -o $@ $<

# Not part of "make check": launching jobs under emulation is slow.
check-mpi: guest
	O='$(O)' selftests/vm/run.sh -k $(lastword $(KERNELS)) -m zen2 -- selftests/mpi/estimate.sh
	O='$(O)' selftests/vm/run.sh -k $(lastword $(KERNELS)) -c real -t 900 -- selftests/mpi/two-hosts.sh

bench-programs: $(call for_both_mpis,ping-pong)
