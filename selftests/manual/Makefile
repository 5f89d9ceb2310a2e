# SPDX-License-Identifier: BSD-3-Clause
# Included by selftests/Makefile. PAGES='README tuning' runs only those pages' examples.

MANUAL_ROOT := $(abspath $(O))/manual
MANUAL_GUEST = O='$(O)' selftests/vm/run.sh -k $(lastword $(KERNELS)) -t 1200

.PHONY: check-manual

# Not part of "make check": compilers and MPI are slow under emulation.
check-manual: guest
	rm -rf $(MANUAL_ROOT)
	$(MAKE) -s install-user install-site PREFIX=/usr/local DESTDIR=$(MANUAL_ROOT)
	$(MANUAL_GUEST) -m haswell -- selftests/manual/run.sh $(PAGES)
	$(MANUAL_GUEST) -m skylake -- selftests/manual/run.sh $(PAGES)
