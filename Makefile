# SPDX-License-Identifier: BSD-3-Clause
VERSION := 0.1.0
SOVERSION := 1
GCC_VERSION := 16

O ?= build
KDIR ?= /lib/modules/$(shell uname -r)/build
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

CFLAGS ?= -O2 -g
override CFLAGS += -std=gnu23 -Wall -Wextra -Wshadow -Wformat=2 -Wno-missing-field-initializers
override CPPFLAGS += -D_GNU_SOURCE -Ilibuser -Ikmod/uapi
USER_LIBS := -ljson-c -lmnl -lz -lm -ldl -pthread

BUILD_PACKAGES := gcc libc6-dev libjson-c-dev libmnl-dev libpfm4-dev zlib1g-dev pkgconf kmod

LIB_SOURCES := $(wildcard libuser/*.c)
LIB_OBJECTS := $(LIB_SOURCES:%.c=$(O)/obj/%.o)
TOOL_SOURCES := $(wildcard tools/uncadapt/*.c)
TOOL_OBJECTS := $(TOOL_SOURCES:%.c=$(O)/obj/%.o)
SHARED := libuncadapt.so.$(VERSION)

# Debian's kernel.release lacks the ABI name that uname reports; this header has it.
KERNEL_RELEASE = $(or $(shell cut -d'"' -f2 $(KDIR)/include/generated/utsrelease.h 2>/dev/null), \
	$(error no kernel headers in $(KDIR): install linux-headers-$(shell uname -r), or set KDIR))
MODULE_DIR = $(abspath $(O))/kmod/$(KERNEL_RELEASE)

# O means something else to Kbuild.
MAKEOVERRIDES := $(filter-out O=%,$(MAKEOVERRIDES))

.PHONY: all user module clean compiler
.DELETE_ON_ERROR:

all: user module

user: $(O)/bin/uncadapt $(O)/lib/libuncadapt.a $(O)/lib/libuncadapt.so

$(LIB_OBJECTS): override CFLAGS += -fPIC -fno-semantic-interposition
$(LIB_OBJECTS): override CPPFLAGS += -DUNCADAPT_VERSION='"$(VERSION)"'

# The module needs no such check: Kbuild uses the compiler that built the kernel.
compiler:
	@[ "$$($(CC) -dumpversion | cut -d. -f1)" -ge $(GCC_VERSION) ] || { \
		echo "$(CC) is too old: set CC to GCC $(GCC_VERSION) or later" >&2; exit 1; }

$(O)/obj/%.o: %.c Makefile | compiler
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# One object with only the public names global, so that a program's own names cannot clash.
$(O)/lib/libuncadapt.a: $(LIB_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -r -nostdlib -o $(O)/obj/libuncadapt.o $^
	objcopy --wildcard --keep-global-symbol='uncadapt_*' $(O)/obj/libuncadapt.o
	$(AR) rcs $@ $(O)/obj/libuncadapt.o

$(O)/lib/libuncadapt.so: $(LIB_OBJECTS) libuser/libuncadapt.map
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,libuncadapt.so.$(SOVERSION) -Wl,-z,defs \
		-Wl,--version-script=libuser/libuncadapt.map -o $(@D)/$(SHARED) $(LIB_OBJECTS) $(USER_LIBS)
	ln -sf $(SHARED) $@.$(SOVERSION)
	ln -sf $(SHARED) $@

# Static, so that the tool runs from any prefix.
$(O)/bin/uncadapt: $(TOOL_OBJECTS) $(O)/lib/libuncadapt.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(USER_LIBS)

# Kbuild before Linux 6.13 builds beside the source, so give each kernel a tree of links.
module:
	@mkdir -p $(MODULE_DIR)
	@find $(MODULE_DIR) -xtype l -delete
	@cp -rsf $(CURDIR)/Kbuild $(CURDIR)/kmod $(MODULE_DIR)/
	$(MAKE) -C $(KDIR) M=$(MODULE_DIR) modules

clean:
	rm -rf $(filter-out $(O)/kernels,$(wildcard $(O)/*))

-include $(LIB_OBJECTS:.o=.d) $(TOOL_OBJECTS:.o=.d)
include $(wildcard tools/*/Makefile)
include selftests/Makefile selftests/lint.mk tools/install.mk
