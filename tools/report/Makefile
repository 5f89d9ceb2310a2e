# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. See Documentation/report.md.

NPM_DIR := build/npm
UPLOT_DIR ?= $(NPM_DIR)/node_modules/uplot
WITH_UPLOT ?= $(if $(wildcard $(UPLOT_DIR)/dist/uPlot.iife.min.js),yes,no)

ifndef WITH_OTF2
WITH_OTF2 := $(shell pkg-config --exists 'otf2 >= 3' 2>/dev/null && echo yes)
endif
ifeq ($(WITH_OTF2),yes)
OTF2_CFLAGS ?= $(shell pkg-config --cflags otf2)
# Static where it can be, so that the tool starts as fast, and on nodes that lack the library.
OTF2_LIBS ?= $(foreach flag,$(shell pkg-config --libs otf2),$(or $(wildcard \
	$(flag:-l%=$(shell pkg-config --variable=libdir otf2-backend)/lib%.a)),$(flag)))
endif

GUEST_PACKAGES += libopen-trace-format2-dev otf2-tools

REPORT_PARTS := lanes perfetto $(if $(filter yes,$(WITH_OTF2)),otf2) \
	$(if $(filter yes,$(WITH_UPLOT)),html outline page)
REPORT_OBJECTS := $(REPORT_PARTS:%=$(O)/obj/tools/report/%.o)
REPORT_CHOICE := $(O)/obj/report.$(WITH_OTF2)-$(WITH_UPLOT)
UNTIDY += $(filter-out $(REPORT_PARTS:%=tools/report/%.c),tools/report/otf2.c tools/report/page.c)
TIDY_FLAGS += $(OTF2_CFLAGS) --embed-dir=$(UPLOT_DIR)

$(REPORT_OBJECTS): override CPPFLAGS += $(OTF2_CFLAGS) --embed-dir=$(UPLOT_DIR)
$(O)/bin/uncadapt: $(REPORT_OBJECTS)
$(O)/bin/uncadapt: private USER_LIBS += $(OTF2_LIBS)

# Links the tool again when the choice changes.
$(O)/obj/tools/report/lanes.o: $(REPORT_CHOICE)
$(REPORT_CHOICE):
	@mkdir -p $(@D) && rm -f $(@D)/report.* && touch $@

.PHONY: uplot check-report

# npm_ci DIRECTORY, FLAGS
npm_ci = mkdir -p $(1) && cp tools/report/package*.json $(1) && \
	npm ci --prefix $(1) --ignore-scripts --no-audit --no-fund --loglevel=error $(2) && touch $@

uplot: $(NPM_DIR)/installed
$(NPM_DIR)/installed: tools/report/package-lock.json
	$(call npm_ci,$(@D),--omit=dev)
$(NPM_DIR)/test/installed: tools/report/package-lock.json
	$(call npm_ci,$(@D),--include=dev)

guest: $(if $(shell command -v npm),uplot)

RECORDING_MAKER := $(O)/selftests/report/make-recording
fixtures: $(RECORDING_MAKER)

# It writes with the library's own coder, which is not public.
$(RECORDING_MAKER): selftests/report/make-recording.c $(O)/obj/libuser/codec.o $(O)/obj/libuser/arena.o
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ -ljson-c -lz

check-report: uplot $(NPM_DIR)/test/installed
	@selftests/vm/packages.sh $(BUILD_PACKAGES) chromium fonts-dejavu-core
	$(MAKE) user $(RECORDING_MAKER)
	$(NPM_DIR)/test/node_modules/.bin/tsc -p tools/report
	NODE_PATH=$(NPM_DIR)/test/node_modules O='$(O)' node --test selftests/report/page.cjs

-include $(REPORT_OBJECTS:.o=.d)
