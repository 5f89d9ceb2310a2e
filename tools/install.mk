# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. The -user targets need neither kernel headers nor root.

PKGCONFIGDIR ?= $(LIBDIR)/pkgconfig
DOCDIR ?= $(DATADIR)/doc/uncadapt
SITEDIR ?= $(PREFIX)/libexec/uncadapt
UNITDIR ?= $(PREFIX)/lib/systemd/system
UDEVRULESDIR ?= $(PREFIX)/lib/udev/rules.d
MODULE_INSTALL_DIR ?= /lib/modules/$(KERNEL_RELEASE)/extra

# The Fortran module is source: a compiled one suits only the compiler that made it.
HEADERS := libuser/uncadapt.h kmod/uapi/uncore_adapt.h libuser/fortran/uncadapt.f90
LIBRARY_LINKS := libuncadapt.so.$(SOVERSION) libuncadapt.so
DOCUMENTS := $(wildcard README.md Documentation/*.md)
EXAMPLE_SOURCES := $(wildcard Documentation/examples/*.*)
SITE_SCRIPTS := boot-policy slurm-cpus slurm-job
SITE_HOOKS := slurm-prolog slurm-epilog
SITE_DATA := common.sh job.metrics lists.awk scope.awk slurm-cpus.awk totals.awk

# The running system's caches are none of a staged install's business. su may leave sbin off PATH.
system_tool = $(if $(DESTDIR),,PATH="$$PATH:/usr/sbin:/sbin" $(1))
LDCONFIG = $(if $(filter 0,$(shell id -u)),$(call system_tool,ldconfig))
DEPMOD = $(call system_tool,depmod $(KERNEL_RELEASE))

# Written in terms of ${prefix}, so that pkg-config can relocate it.
from_prefix = $(patsubst $(PREFIX)/%,$${prefix}/%,$(1))
# relative_path FROM, TO
relative_path = $(shell realpath -ms --relative-to='$(1)' '$(2)')
# pkg-config leaves out the system's directories only if they are spelt plainly.
PC_PREFIX = $(if $(filter /usr /usr/local,$(PREFIX)),$(PREFIX),$${pcfiledir}/$(call relative_path,$(PKGCONFIGDIR),$(PREFIX)))
remove_if_empty = [ ! -d "$(1)" ] || rmdir --ignore-fail-on-non-empty "$(1)"
# install_site MODE, SOURCE, TARGET
install_site = install -D -m $(1) tools/site/$(2) "$(DESTDIR)$(3)" && sed -i \
	-e 's|@SITEDIR_TO_BINDIR@|$(call relative_path,$(SITEDIR),$(BINDIR))|' \
	-e 's|@BINDIR@|$(BINDIR)|' -e 's|@SITEDIR@|$(SITEDIR)|g' -e 's|@DOCDIR@|$(DOCDIR)|' "$(DESTDIR)$(3)"

.PHONY: install install-user install-site install-module
.PHONY: uninstall uninstall-user uninstall-site uninstall-module

install: install-user install-site install-module
uninstall: uninstall-user uninstall-site uninstall-module

install-user: user
	install -D -m 755 -t "$(DESTDIR)$(BINDIR)" $(O)/bin/uncadapt
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(O)/lib/$(SHARED) $(O)/lib/libuncadapt.a
	for link in $(LIBRARY_LINKS); do ln -sf $(SHARED) "$(DESTDIR)$(LIBDIR)/$$link" || exit; done
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" $(HEADERS)
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)" $(DOCUMENTS)
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)/examples" $(EXAMPLE_SOURCES)
	install -D -m 644 libuser/uncadapt.pc.in "$(DESTDIR)$(PKGCONFIGDIR)/uncadapt.pc"
	sed -i -e 's|@PREFIX@|$(PC_PREFIX)|' -e 's|@LIBDIR@|$(call from_prefix,$(LIBDIR))|' \
		-e 's|@INCLUDEDIR@|$(call from_prefix,$(INCLUDEDIR))|' -e 's|@VERSION@|$(VERSION)|' \
		-e 's|@LIBS@|$(USER_LIBS)|' "$(DESTDIR)$(PKGCONFIGDIR)/uncadapt.pc"
	$(LDCONFIG)

install-site:
	for f in $(SITE_SCRIPTS); do $(call install_site,755,$$f.sh,$(SITEDIR)/$$f) || exit; done
	for f in $(SITE_HOOKS); do $(call install_site,755,slurm-hook.sh,$(SITEDIR)/$$f) || exit; done
	for f in $(SITE_DATA); do $(call install_site,644,$$f,$(SITEDIR)/$$f) || exit; done
	$(call install_site,644,uncadapt-policy.service,$(UNITDIR)/uncadapt-policy.service)
	$(call install_site,644,60-uncadapt.rules,$(UDEVRULESDIR)/60-uncadapt.rules)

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

uninstall-site:
	rm -f $(patsubst %,"$(DESTDIR)$(SITEDIR)/%",$(SITE_SCRIPTS) $(SITE_HOOKS) $(SITE_DATA)) \
		"$(DESTDIR)$(UNITDIR)/uncadapt-policy.service" "$(DESTDIR)$(UDEVRULESDIR)/60-uncadapt.rules"
	$(call remove_if_empty,$(DESTDIR)$(SITEDIR))

uninstall-module:
	rm -f "$(DESTDIR)$(MODULE_INSTALL_DIR)/uncore_adapt.ko"
	$(call remove_if_empty,$(DESTDIR)$(MODULE_INSTALL_DIR))
	$(DEPMOD)

include selftests/demo/Makefile
