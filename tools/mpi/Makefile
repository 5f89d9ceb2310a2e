# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. MPICC lists the MPI libraries to serve; empty, it leaves them out.

# Otherwise mpicc would run the compiler that its library was built with.
MPI_ENV = OMPI_CC='$(CC)' MPICH_CC='$(CC)'
# Debian's launchers come with an mpicc, but without the header.
mpi_usable = $(shell for name in $(1); do \
	$(MPI_ENV) $$name -E -include mpi.h -x c /dev/null >/dev/null 2>&1 && command -v $$name; done)

# A site's own mpicc; or else Debian's two, of which its mpicc is one.
ifeq ($(origin MPICC),undefined)
MPICC := $(call mpi_usable,$(filter-out /usr/bin/% /bin/%,$(shell command -v mpicc)))
MPICC := $(or $(MPICC),$(call mpi_usable,mpicc.openmpi mpicc.mpich),$(call mpi_usable,mpicc))
endif

MPI_PRELOAD := $(O)/lib/libuncadapt_mpi.so
MPI_PRELOAD_OBJECTS := $(patsubst %,$(O)/obj/%.o,$(basename $(wildcard tools/mpi/preload/*.[cS])))
MPI_WRAPPER_SOURCES := $(wildcard tools/mpi/wrapper/*.c)
MPI_CFLAGS := -fPIC -fvisibility=hidden -fno-plt

$(MPI_PRELOAD_OBJECTS): override CFLAGS += $(MPI_CFLAGS)

$(O)/obj/tools/mpi/preload/stubs.o: tools/mpi/preload/stubs.S tools/mpi/calls.h | compiler
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(MPI_PRELOAD): $(MPI_PRELOAD_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) -Wl,-z,defs -o $@ $^

# mpi_wrapper COMPILER, DIRECTORY. The copy is named after the MPI library that it needs.
define mpi_wrapper
$(2)/%.o: tools/mpi/wrapper/%.c tools/mpi/Makefile | compiler
	@mkdir -p $$(@D)
	$$(MPI_ENV) $(1) $$(CPPFLAGS) $$(CFLAGS) $(MPI_CFLAGS) -MMD -MP -c -o $$@ $$<

$(2)/wrapper: $(MPI_WRAPPER_SOURCES:tools/mpi/wrapper/%.c=$(2)/%.o) $(O)/lib/libuncadapt.so
	$$(MPI_ENV) $(1) $$(CFLAGS) $$(LDFLAGS) -shared -Wl,-z,defs -Wl,--as-needed \
		-Wl,-rpath,'$$$$ORIGIN/..' -o $$@ $$^ -lm
	soname=$$$$(objdump -p $$@ | grep -om1 'libmpi[^ ]*\.so[.0-9]*$$$$') && \
		install -D -m 644 $$@ $(O)/lib/uncadapt-mpi/$$$$soname.wrapper

mpi: $(MPI_PRELOAD) $(2)/wrapper
-include $(wildcard $(2)/*.d)
endef

.PHONY: mpi install-mpi uninstall-mpi
$(foreach cc,$(MPICC),$(eval $(call mpi_wrapper,$(cc),$(O)/obj/mpi/$(subst /,_,$(cc)))))

mpi:
	$(if $(MPICC),,$(error no mpicc that has mpi.h is on PATH: set MPICC))

user: $(if $(MPICC),mpi)
install-user: $(if $(MPICC),install-mpi)
uninstall-user: uninstall-mpi

install-mpi: mpi
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(MPI_PRELOAD)
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)/uncadapt-mpi" $(O)/lib/uncadapt-mpi/*.wrapper

uninstall-mpi:
	rm -f "$(DESTDIR)$(LIBDIR)/$(notdir $(MPI_PRELOAD))" "$(DESTDIR)$(LIBDIR)"/uncadapt-mpi/*.wrapper
	$(call remove_if_empty,$(DESTDIR)$(LIBDIR)/uncadapt-mpi)

# MPICH's header is the one that has MPI 4's calls.
TIDY_FLAGS += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I mpich))

-include $(MPI_PRELOAD_OBJECTS:.o=.d)
include selftests/mpi/Makefile
