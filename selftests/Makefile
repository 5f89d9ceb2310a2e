# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. See Documentation/testing.md.

KERNELS ?= 6.1 6.12
TESTS ?=

GUEST_PACKAGES += qemu-system-x86 busybox-static cpio xz-utils zstd libelf1 linux-perf jq
GUEST_PACKAGES += gfortran python3
GUEST_PACKAGES += hwloc-nox systemd udev
TEST_PROGRAMS := $(patsubst %.c,$(O)/%,$(wildcard selftests/*.c) selftests/software/actor.c \
	Documentation/examples/tracer.c)

include Documentation/examples/Makefile selftests/hardware/Makefile

.PHONY: guest-packages rig fixtures guest check

guest-packages:
	@selftests/vm/packages.sh $(BUILD_PACKAGES) $(GUEST_PACKAGES)

# All build directories share the kernels.
.PRECIOUS: build/kernels/%/release $(O)/vm/%/initramfs
build/kernels/%/release: | guest-packages
	selftests/vm/kernel.sh $* $(@D)

$(O)/vm/%/initramfs: build/kernels/%/release selftests/vm/initramfs.sh selftests/vm/init.sh
	@mkdir -p $(@D)
	selftests/vm/initramfs.sh $(<D) $@

.PHONY: $(KERNELS:%=rig-%) $(KERNELS:%=module-%)
$(KERNELS:%=rig-%): rig-%: $(O)/vm/%/initramfs
	@find $(O)/vm/$* -xtype l -delete
	@cp -rsf $(CURDIR)/selftests/sim/. $(O)/vm/$*/
	$(MAKE) -C build/kernels/$*/build M=$(abspath $(O))/vm/$* modules

$(KERNELS:%=module-%): module-%: build/kernels/%/release
	$(MAKE) KDIR=$(CURDIR)/build/kernels/$*/build module

$(TEST_PROGRAMS): $(O)/%: %.c $(O)/lib/libuncadapt.a
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) -Iselftests/lib $(CFLAGS) $(LDFLAGS) -MMD -MP -o $@ $< \
		$(O)/lib/libuncadapt.a $(USER_LIBS)

# The machines alone, which boot even when the product does not build.
rig: $(KERNELS:%=rig-%)

# Each adapter's Makefile adds what its tests run.
fixtures:

# A second make, so that nothing is compiled before its packages are there.
guest: guest-packages
	$(MAKE) rig $(KERNELS:%=module-%) user $(TEST_PROGRAMS) \
		examples fixtures $(FORTRAN_TEST) $(CHECK_HARDWARE) staged-site

check: guest
	@O='$(O)' KERNELS='$(KERNELS)' TESTS='$(TESTS)' selftests/run.sh

include selftests/site/Makefile
-include $(TEST_PROGRAMS:=.d)
include selftests/bench/Makefile
include selftests/manual/Makefile
