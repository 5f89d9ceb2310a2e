# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. See Documentation/papi.md.

# For a PAPI outside the compiler's paths: -IDIR/include, and -LDIR/lib -Wl,-rpath,DIR/lib.
PAPI_CFLAGS ?=
PAPI_LDFLAGS ?=
WITH_PAPI ?= $(shell $(CC) $(PAPI_CFLAGS) -E -include sde_lib.h -x c /dev/null >/dev/null 2>&1 && echo yes)

GUEST_PACKAGES += libpapi-dev papi-tools
TIDY_FLAGS += $(PAPI_CFLAGS)

PAPI_ADAPTER := $(O)/lib/libuncadapt_papi.so
PAPI_OBJECTS := $(patsubst %.c,$(O)/obj/%.o,$(wildcard tools/papi/*.c))

.PHONY: install-papi uninstall-papi

ifeq ($(WITH_PAPI),yes)
user: $(PAPI_ADAPTER)
install-user: install-papi
else
UNTIDY += $(wildcard tools/papi/*.c)
endif
uninstall-user: uninstall-papi

$(PAPI_OBJECTS): override CFLAGS += -fPIC -fvisibility=hidden $(PAPI_CFLAGS)

# Never unloaded, since libsde keeps pointers into it.
$(PAPI_ADAPTER): $(PAPI_OBJECTS) $(O)/lib/libuncadapt.so
	$(CC) $(CFLAGS) $(LDFLAGS) $(PAPI_LDFLAGS) -shared -Wl,-soname,$(@F) -Wl,-z,defs,-z,nodelete \
		-Wl,-rpath,'$$ORIGIN' -o $@ $^ -lsde -lm -ldl -pthread

install-papi: $(PAPI_ADAPTER)
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $<

uninstall-papi:
	rm -f "$(DESTDIR)$(LIBDIR)/$(notdir $(PAPI_ADAPTER))"

PAPI_FIXTURES := $(addprefix $(O)/selftests/papi/,example hardware software)
fixtures: $(PAPI_FIXTURES)

$(O)/selftests/papi/example: Documentation/examples/papi.c
$(O)/selftests/papi/hardware: selftests/papi/hardware.c
$(O)/selftests/papi/software: selftests/papi/software.c $(O)/lib/libuncadapt.so

# Without CPPFLAGS, since libuser has a papi.h of its own.
$(PAPI_FIXTURES):
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE -Iselftests/lib -idirafter libuser $(CFLAGS) $(PAPI_CFLAGS) $(LDFLAGS) $(PAPI_LDFLAGS) \
		-MMD -MP -o $@ $(filter %.c %.so,$^) -Wl,-rpath,$(abspath $(O))/lib -lpapi -lsde -lm -pthread

-include $(PAPI_OBJECTS:.o=.d) $(PAPI_FIXTURES:=.d)
