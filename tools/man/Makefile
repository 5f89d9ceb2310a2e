# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. The pages are made from --help and from uncadapt.h.

MANDIR ?= $(DATADIR)/man

MAN_BUILD := $(O)/share/man
man_writer = awk -v version=$(VERSION) -v directory=$(@D) \
	-v date="$$(date -u -d @"$${SOURCE_DATE_EPOCH:-$$(date +%s)}" +%F)" $(patsubst %,-f %,$(filter %.awk,$^))

GUEST_PACKAGES += mandoc

.PHONY: install-man uninstall-man

user: $(MAN_BUILD)/man1/uncadapt.1 $(MAN_BUILD)/man3/libuncadapt.3
install-user: install-man
uninstall-user: uninstall-man

$(MAN_BUILD)/man1/uncadapt.1: tools/man/roff.awk tools/man/commands.awk $(O)/bin/uncadapt
	@rm -rf $(@D) && mkdir -p $(@D)
	$(man_writer) -v tool=$(O)/bin/uncadapt

$(MAN_BUILD)/man3/libuncadapt.3: tools/man/roff.awk tools/man/header.awk tools/man/functions.awk \
		libuser/uncadapt.h
	@rm -rf $(@D) && mkdir -p $(@D)
	$(man_writer) libuser/uncadapt.h

install-man: $(MAN_BUILD)/man1/uncadapt.1 $(MAN_BUILD)/man3/libuncadapt.3
	install -D -m 644 -t "$(DESTDIR)$(MANDIR)/man1" $(MAN_BUILD)/man1/*.1
	install -D -m 644 -t "$(DESTDIR)$(MANDIR)/man3" $(MAN_BUILD)/man3/*.3

uninstall-man:
	rm -f "$(DESTDIR)$(MANDIR)"/man1/uncadapt.1 "$(DESTDIR)$(MANDIR)"/man1/uncadapt-*.1 \
		"$(DESTDIR)$(MANDIR)"/man3/libuncadapt.3 "$(DESTDIR)$(MANDIR)"/man3/uncadapt_*.3
