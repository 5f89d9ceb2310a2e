# SPDX-License-Identifier: BSD-3-Clause
# Included by tools/install.mk.

DEMO_KERNEL = $(lastword $(KERNELS))

.PHONY: demo
demo: guest-packages
	@mkdir -p $(O)
	@echo "Building for Linux $(DEMO_KERNEL), which is downloaded the first time (log: $(O)/demo.log)"
	@$(MAKE) KERNELS=$(DEMO_KERNEL) guest >$(O)/demo.log 2>&1 || { tail -n 30 $(O)/demo.log; exit 1; }
	@echo "Booting a virtual machine"
	@O='$(O)' selftests/vm/run.sh -k $(DEMO_KERNEL) -m haswell -- selftests/demo/tour.sh
