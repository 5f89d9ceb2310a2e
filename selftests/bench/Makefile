# SPDX-License-Identifier: BSD-3-Clause
# Included by selftests/Makefile. See Documentation/performance.md.

BENCH_KERNEL ?= 6.12
PARTS ?=

BENCH_DIR := $(O)/selftests/bench
BENCH_PROGRAMS := $(patsubst %.c,$(O)/%,$(wildcard selftests/bench/*-cost.c))
BENCH_OBJECTS := $(patsubst %.c,$(O)/obj/%.o,$(wildcard selftests/bench/*.c))

.PHONY: bench bench-module bench-programs

$(BENCH_DIR)/tick-cost $(BENCH_DIR)/pause-cost: $(O)/obj/selftests/bench/samplers.o
$(BENCH_PROGRAMS): $(O)/%: $(O)/obj/%.o $(O)/obj/selftests/bench/counters.o $(O)/lib/libuncadapt.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(O)/lib/libuncadapt.a $(USER_LIBS)

$(BENCH_DIR)/update-cost: private USER_LIBS += -lsde

bench-programs: $(BENCH_PROGRAMS) $(O)/selftests/software/actor

bench-module: build/kernels/$(BENCH_KERNEL)/release
	@mkdir -p $(BENCH_DIR)/$(BENCH_KERNEL)
	@cp -rsf $(CURDIR)/selftests/bench/module/. $(BENCH_DIR)/$(BENCH_KERNEL)/
	$(MAKE) -C $(<D)/build M=$(abspath $(BENCH_DIR))/$(BENCH_KERNEL) modules

bench: guest-packages
	$(MAKE) KERNELS=$(BENCH_KERNEL) rig module-$(BENCH_KERNEL) user bench-programs bench-module
	@O='$(O)' selftests/bench/run.sh $(BENCH_KERNEL) $(PARTS)

-include $(BENCH_OBJECTS:.o=.d)
