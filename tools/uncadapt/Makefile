# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. See Documentation/top.md.

NCURSES_CFLAGS ?=
NCURSES_LIBS ?= -lncursesw -ltinfo
ifndef WITH_NCURSES
WITH_NCURSES := $(shell $(CC) $(NCURSES_CFLAGS) -E -include curses.h -x c /dev/null >/dev/null 2>&1 && echo yes)
endif

# A test follows doctor's advice on signing.
GUEST_PACKAGES += libncurses-dev tmux openssl

TOP_SOURCES := $(wildcard tools/uncadapt/top/*.c)
TOP_OBJECTS := $(TOP_SOURCES:%.c=$(O)/obj/%.o)
TOP_COMMAND := $(O)/obj/tools/uncadapt/top.o
MANY_CPUS := $(O)/selftests/top/many-cpus

ifeq ($(WITH_NCURSES),yes)
$(TOP_COMMAND): override CPPFLAGS += -DWITH_NCURSES
$(TOP_OBJECTS): override CPPFLAGS += $(NCURSES_CFLAGS)
$(O)/bin/uncadapt: $(TOP_OBJECTS)
$(O)/bin/uncadapt: private USER_LIBS += $(NCURSES_LIBS)
TIDY_FLAGS += $(NCURSES_CFLAGS)
else
UNTIDY += $(TOP_SOURCES)
endif

# Rebuilds the tool when the choice changes.
$(TOP_COMMAND): $(O)/obj/ncurses.$(WITH_NCURSES)
$(O)/obj/ncurses.$(WITH_NCURSES):
	@mkdir -p $(@D) && rm -f $(@D)/ncurses.* && touch $@

fixtures: $(MANY_CPUS)

$(MANY_CPUS): selftests/top/many-cpus.c $(filter-out %/watch.o,$(TOP_OBJECTS)) \
		$(addprefix $(O)/obj/tools/uncadapt/,util.o quantity.o)
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) -iquote tools/uncadapt $(CFLAGS) $(LDFLAGS) -o $@ $^ $(NCURSES_LIBS) -lm

-include $(TOP_OBJECTS:.o=.d)
