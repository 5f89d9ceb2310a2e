# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. Style is checked on all code, warnings on the product's alone.

LINT_PACKAGES := clang-format-22 clang-tidy-22 shellcheck sparse perl xz-utils
LINT_DIR := $(O)/lint
CHECKPATCH := build/kernels/checkpatch/checkpatch.pl

code_files = $(sort $(shell find kmod libuser tools selftests Documentation -name '$(1)'))
C_FILES = $(call code_files,*.[ch])
SHELL_FILES = $(call code_files,*.sh) .ci/run selftests/demo/job $(wildcard selftests/site/bin/*)
# An adapter's Makefile may add to TIDY_FLAGS, and to UNTIDY if its host's headers are absent.
USER_FILES = $(filter-out $(UNTIDY),$(filter libuser/% tools/%,$(C_FILES)))
KERNEL_SIDE = kmod/% selftests/sim/% selftests/bench/module/%

# What checkpatch knows of the kernel's own tree does not hold in userspace.
CHECKPATCH_FLAGS := --no-tree --file --terse --show-types --no-summary --max-line-length=100
USER_IGNORES := PREFER_DEFINED_ATTRIBUTE_MACRO,PREFER_KERNEL_TYPES,NEW_TYPEDEFS,ARRAY_SIZE,STRCPY
USER_IGNORES := $(USER_IGNORES),SSCANF_TO_KSTRTO,VOLATILE,ENOSYS,FUNCTION_ARGUMENTS
USER_IGNORES := $(USER_IGNORES),USE_NEGATIVE_ERRNO,EMBEDDED_FUNCTION_NAME,COMPLEX_MACRO

.PHONY: lint lint-format lint-checkpatch lint-shell lint-user lint-tidy lint-module

lint:
	@selftests/vm/packages.sh $(BUILD_PACKAGES) $(GUEST_PACKAGES) $(LINT_PACKAGES)
	$(MAKE) lint-format lint-checkpatch lint-shell lint-user lint-module lint-tidy

lint-format:
	@clang-format-22 --dry-run --Werror $(C_FILES)

$(CHECKPATCH):
	selftests/vm/checkpatch.sh $(lastword $(KERNELS)) $(@D)

lint-checkpatch: $(CHECKPATCH)
	@echo $(filter $(KERNEL_SIDE),$(C_FILES)) | xargs -n 16 -P 2 $< $(CHECKPATCH_FLAGS)
	@echo $(filter-out $(KERNEL_SIDE),$(C_FILES)) | \
		xargs -n 16 -P 2 $< $(CHECKPATCH_FLAGS) --ignore $(USER_IGNORES)

lint-shell:
	@shellcheck -x $(SHELL_FILES)

lint-user:
	$(MAKE) -s O=$(LINT_DIR) CFLAGS='-O2 -Werror' user

lint-module: $(KERNELS:%=build/kernels/%/release)
	for series in $(KERNELS); do \
		$(MAKE) -s O=$(LINT_DIR) KDIR=$(CURDIR)/build/kernels/$$series/build W=1 C=2 \
			KCFLAGS=-Werror CF=-Wsparse-error module || exit; \
	done

# The module is checked with the flags that Kbuild used, less those that only GCC knows.
KBUILD_COMMAND = $(LINT_DIR)/kmod/$(file <build/kernels/$(lastword $(KERNELS))/release)/kmod/.main.o.cmd

# These object to the kernel's own headers and macros.
KERNEL_TIDY_FLAGS := --checks=-clang-analyzer-core.uninitialized.Assign,-bugprone-branch-clone
KERNEL_TIDY_FLAGS := $(KERNEL_TIDY_FLAGS),-bugprone-casting-through-void,-misc-header-include-cycle
KERNEL_TIDY_FLAGS := $(KERNEL_TIDY_FLAGS),-clang-analyzer-security.ArrayBound

# A third of the analyser's usual depth, which keeps CI short.
TIDY := clang-tidy-22 --quiet $(addprefix --extra-arg=,-Xclang -analyzer-config -Xclang max-nodes=75000)

lint-tidy: lint-module
	@echo $(filter %.c,$(USER_FILES)) | xargs -n 8 -P 2 sh -c \
		'$(TIDY) "$$@" -- $(CPPFLAGS) $(TIDY_FLAGS) -std=gnu23 -DUNCADAPT_VERSION=\"0\" 2>/dev/null' -
	@flags=$$(head -n 1 $(KBUILD_COMMAND) | grep -oE ' (-include [^ ]+|-[ID][^ ]+)' | tr -d "\n'") && \
	cd build/kernels/$(lastword $(KERNELS))/build && \
	echo $(abspath $(filter-out kmod/probe.c,$(filter kmod/%.c,$(C_FILES)))) | xargs -n 4 -P 2 sh -c \
		'$(TIDY) $(KERNEL_TIDY_FLAGS) "$$@" -- $$0 -nostdinc -std=gnu11 -O2 -w 2>/dev/null' "$$flags"
