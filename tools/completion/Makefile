# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile.

COMPLETIONDIR ?= $(DATADIR)/bash-completion/completions

COMPLETION := $(O)/share/bash-completion/completions/uncadapt

GUEST_PACKAGES += bash-completion

.PHONY: install-completion uninstall-completion

user: $(COMPLETION)
install-user: install-completion
uninstall-user: uninstall-completion

$(COMPLETION): tools/completion/uncadapt.sh libuser/builtin.c $(wildcard tools/site/profiles/*)
	@mkdir -p $(@D)
	metrics=$$(sed -n '/builtin_metrics\[\] =/,/^}/s/^\t{ "\([^"]*\)".*/\1/p' libuser/builtin.c | xargs) && \
		sed -e "s/@METRICS@/$$metrics/" \
			-e 's/@PROFILES@/$(basename $(notdir $(filter %.policy,$^)))/' $< >$@

install-completion: $(COMPLETION)
	install -D -m 644 -t "$(DESTDIR)$(COMPLETIONDIR)" $<

uninstall-completion:
	rm -f "$(DESTDIR)$(COMPLETIONDIR)/uncadapt"
