# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. The -user targets need neither kernel headers nor root.

PKGCONFIGDIR ?= $(LIBDIR)/pkgconfig
DOCDIR ?= $(DATADIR)/doc/uncadapt
MODULE_INSTALL_DIR ?= /lib/modules/$(KERNEL_RELEASE)/extra

# The Fortran module is source: a compiled one suits only the compiler that made it.
HEADERS := libuser/uncadapt.h kmod/uapi/uncore_adapt.h libuser/fortran/uncadapt.f90
LIBRARY_LINKS := libuncadapt.so.$(SOVERSION) libuncadapt.so
DOCUMENTS := $(wildcard README.md Documentation/*.md)
EXAMPLE_SOURCES := $(wildcard Documentation/examples/*.*)

# The running system's caches are none of a staged install's business. su may leave sbin off PATH.
system_tool = $(if $(DESTDIR),,PATH="$$PATH:/usr/sbin:/sbin" $(1))
LDCONFIG = $(if $(filter 0,$(shell id -u)),$(call system_tool,ldconfig))
DEPMOD = $(call system_tool,depmod $(KERNEL_RELEASE))

# Written in terms of ${prefix}, so that pkg-config can relocate it.
from_prefix = $(patsubst $(PREFIX)/%,$${prefix}/%,$(1))
remove_if_empty = [ ! -d "$(1)" ] || rmdir --ignore-fail-on-non-empty "$(1)"

.PHONY: install install-user install-module uninstall uninstall-user uninstall-module

install: install-user install-module
uninstall: uninstall-user uninstall-module

install-user: user
	install -D -m 755 -t "$(DESTDIR)$(BINDIR)" $(O)/bin/uncadapt
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(O)/lib/$(SHARED) $(O)/lib/libuncadapt.a
	for link in $(LIBRARY_LINKS); do ln -sf $(SHARED) "$(DESTDIR)$(LIBDIR)/$$link" || exit; done
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" $(HEADERS)
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)" $(DOCUMENTS)
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)/examples" $(EXAMPLE_SOURCES)
	install -D -m 644 libuser/uncadapt.pc.in "$(DESTDIR)$(PKGCONFIGDIR)/uncadapt.pc"
	sed -i -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(call from_prefix,$(LIBDIR))|' \
		-e 's|@INCLUDEDIR@|$(call from_prefix,$(INCLUDEDIR))|' -e 's|@VERSION@|$(VERSION)|' \
		-e 's|@LIBS@|$(USER_LIBS)|' "$(DESTDIR)$(PKGCONFIGDIR)/uncadapt.pc"
	$(LDCONFIG)

install-module: module
	install -D -m 644 -t "$(DESTDIR)$(MODULE_INSTALL_DIR)" $(MODULE_DIR)/uncore_adapt.ko
	$(DEPMOD)

uninstall-user:
	rm -f "$(DESTDIR)$(BINDIR)/uncadapt" "$(DESTDIR)$(PKGCONFIGDIR)/uncadapt.pc" \
		$(patsubst %,"$(DESTDIR)$(LIBDIR)/%",$(SHARED) $(LIBRARY_LINKS) libuncadapt.a) \
		$(patsubst %,"$(DESTDIR)$(INCLUDEDIR)/%",$(notdir $(HEADERS))) \
		$(patsubst %,"$(DESTDIR)$(DOCDIR)/%",$(notdir $(DOCUMENTS))) \
		$(patsubst %,"$(DESTDIR)$(DOCDIR)/examples/%",$(notdir $(EXAMPLE_SOURCES)))
	$(call remove_if_empty,$(DESTDIR)$(DOCDIR)/examples)
	$(call remove_if_empty,$(DESTDIR)$(DOCDIR))
	$(LDCONFIG)

uninstall-module:
	rm -f "$(DESTDIR)$(MODULE_INSTALL_DIR)/uncore_adapt.ko"
	$(call remove_if_empty,$(DESTDIR)$(MODULE_INSTALL_DIR))
	$(DEPMOD)

include selftests/demo/Makefile
