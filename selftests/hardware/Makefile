# SPDX-License-Identifier: BSD-3-Clause
# Included by selftests/Makefile.

CHECK_HARDWARE := $(O)/selftests/hardware/check-hardware
CHECK_HARDWARE_OBJECTS := $(patsubst %.c,$(O)/obj/%.o,$(wildcard selftests/hardware/*.c))

$(CHECK_HARDWARE): $(CHECK_HARDWARE_OBJECTS) $(O)/lib/libuncadapt.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(USER_LIBS)

# Built quietly, so that all of the output is the report.
.PHONY: check-hardware
check-hardware:
	@$(MAKE) -s --no-print-directory $(CHECK_HARDWARE)
	@$(CHECK_HARDWARE) $(ARGS)

-include $(CHECK_HARDWARE_OBJECTS:.o=.d)
