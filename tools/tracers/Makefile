# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. See Documentation/scorep.md and vampirtrace.md.

TRACER_PLUGINS := upe pcstates
SCOREP_LIBRARIES := $(TRACER_PLUGINS:%=$(O)/lib/lib%_plugin.so)
VAMPIRTRACE_LIBRARIES := $(TRACER_PLUGINS:%=$(O)/lib/lib%.so)
TRACER_LIBRARIES := $(SCOREP_LIBRARIES) $(VAMPIRTRACE_LIBRARIES)

tracer_objects = $(1:%=$(O)/obj/tools/tracers/%.o)
TRACER_OBJECTS := $(patsubst %.c,$(O)/obj/%.o,$(wildcard tools/tracers/*.c))

.PHONY: install-tracers uninstall-tracers

user: $(TRACER_LIBRARIES)

$(TRACER_OBJECTS): override CFLAGS += -fPIC -fno-semantic-interposition

$(SCOREP_LIBRARIES): $(O)/lib/lib%_plugin.so: $(call tracer_objects,% scorep)
$(SCOREP_LIBRARIES): ENTRY = SCOREP_MetricPlugin_$(@F:lib%.so=%)_get_info
$(SCOREP_LIBRARIES): ALIAS = -Wl,--defsym=$(ENTRY)=scorep_get_info

$(VAMPIRTRACE_LIBRARIES): $(O)/lib/lib%.so: $(call tracer_objects,% vampirtrace)
$(VAMPIRTRACE_LIBRARIES): ENTRY = get_info

$(O)/lib/libupe_plugin.so $(O)/lib/libupe.so: $(call tracer_objects,recorder group timebase)
$(O)/lib/libupe_plugin.so $(O)/lib/libupe.so: PLUGIN_LIBS = -lpfm

# With the library inside, so that a plugin works wherever it is copied to.
$(TRACER_LIBRARIES): $(call tracer_objects,plugin text follower) $(O)/lib/libuncadapt.a
	echo '{ global: $(ENTRY); local: *; };' >$(O)/obj/tools/tracers/$(@F).map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,defs $(ALIAS) -o $@ \
		-Wl,--version-script=$(O)/obj/tools/tracers/$(@F).map \
		$(filter %.o,$^) $(O)/lib/libuncadapt.a $(USER_LIBS) $(PLUGIN_LIBS)

install-user: install-tracers
install-tracers: $(TRACER_LIBRARIES)
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $^

uninstall-user: uninstall-tracers
uninstall-tracers:
	rm -f $(patsubst %,"$(DESTDIR)$(LIBDIR)/%",$(notdir $(TRACER_LIBRARIES)))

-include $(TRACER_OBJECTS:.o=.d)
