# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. See Documentation/ldms.md.

LDMS_MARK := include/ldms/sampler/sampler_base.h
LDMS_PREFIX ?= $(patsubst %/$(LDMS_MARK),%,$(firstword \
	$(wildcard $(addsuffix /$(LDMS_MARK),$(PREFIX) /usr/local /opt/ovis /usr))))
LDMS_PLUGINDIR ?= $(LIBDIR)/ovis-ldms

LDMS_PLUGIN := $(O)/lib/ovis-ldms/libuncadapt_sampler.so
LDMS_GLUE := $(O)/obj/tools/ldms/plugin.o
LDMS_LOGIC := $(filter-out $(LDMS_GLUE),$(patsubst %.c,$(O)/obj/%.o,$(wildcard tools/ldms/*.c)))
LDMS_TESTS := $(patsubst %.c,$(O)/%,$(wildcard selftests/ldms-*.c))

# For the table of presets.
GUEST_PACKAGES += libpapi-dev

.PHONY: install-ldms uninstall-ldms check-ldms ldms-headers

# The logic is built everywhere, so that it cannot rot where LDMS is absent.
user: $(LDMS_LOGIC)
$(LDMS_LOGIC) $(LDMS_GLUE): override CFLAGS += -fPIC -fvisibility=hidden

$(LDMS_TESTS): $(LDMS_LOGIC)
$(LDMS_TESTS): private USER_LIBS := $(LDMS_LOGIC) $(O)/lib/libuncadapt.a $(USER_LIBS)

uninstall-user: uninstall-ldms
uninstall-ldms:
	rm -f "$(DESTDIR)$(LDMS_PLUGINDIR)/$(notdir $(LDMS_PLUGIN))"
	$(call remove_if_empty,$(DESTDIR)$(LDMS_PLUGINDIR))

ldms-headers:
	@$(if $(wildcard $(LDMS_PREFIX)/$(LDMS_MARK)),:,$(error there is no $(LDMS_MARK) under \
		'$(LDMS_PREFIX)': set LDMS_PREFIX to where LDMS 4.4 or 4.5 is installed))

check-ldms: ldms-headers guest
	for machine in haswell knl; do \
		O='$(O)' selftests/vm/run.sh -k $(lastword $(KERNELS)) -m $$machine -t 900 -- \
			selftests/ldms/real-ldmsd.sh $(abspath $(LDMS_PREFIX)) || exit; \
	done

ifeq ($(LDMS_PREFIX),)
UNTIDY += tools/ldms/plugin.c
else
# LDMS's headers include each other by their bare names.
LDMS_CPPFLAGS := $(addprefix -isystem $(LDMS_PREFIX)/include,$(if $(filter /usr,$(LDMS_PREFIX)),,/) /ldms)
TIDY_FLAGS += $(LDMS_CPPFLAGS)

user: $(LDMS_PLUGIN)
install-user: install-ldms

# Changes with the LDMS that is built for, whose headers may be older than our objects.
$(O)/obj/tools/ldms/host: ldms-headers
	@mkdir -p $(@D)
	@cksum $(LDMS_PREFIX)/include/ldms/ldmsd.h | cmp -s - $@ || \
		cksum $(LDMS_PREFIX)/include/ldms/ldmsd.h >$@

$(LDMS_GLUE): $(O)/obj/tools/ldms/host
$(LDMS_GLUE): private override CPPFLAGS += $(LDMS_CPPFLAGS)

# ldmsd itself has the rest of LDMS's symbols.
$(LDMS_PLUGIN): $(LDMS_GLUE) $(LDMS_LOGIC) $(O)/lib/libuncadapt.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--exclude-libs,ALL -o $@ $^ $(USER_LIBS) \
		$(foreach dir,$(abspath $(dir $(wildcard $(LDMS_PREFIX)/lib*/libsampler_base.so))), \
			-L$(dir) -Xlinker -rpath=$(dir)) -lsampler_base

install-ldms: $(LDMS_PLUGIN)
	install -D -m 644 -t "$(DESTDIR)$(LDMS_PLUGINDIR)" $<
endif

-include $(LDMS_LOGIC:.o=.d) $(LDMS_GLUE:.o=.d)
