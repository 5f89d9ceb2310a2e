# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. See Documentation/prometheus.md.

.PHONY: install-prometheus uninstall-prometheus

install-site: install-prometheus
uninstall-site: uninstall-prometheus

install-prometheus:
	$(call install_site,644,../prometheus/uncadapt-export.service,$(UNITDIR)/uncadapt-export.service)

uninstall-prometheus:
	rm -f "$(DESTDIR)$(UNITDIR)/uncadapt-export.service"

GUEST_PACKAGES += curl

# Unpacked, since installing them would start daemons on the host. All build directories share them.
fixtures: build/kernels/prometheus

build/kernels/prometheus:
	rm -rf $@.new
	mkdir -p $@.new
	cd $@.new && apt-get -qq -o APT::Sandbox::User="$$(id -un)" download prometheus \
		prometheus-node-exporter
	cd $@.new && for deb in *.deb; do \
		dpkg-deb --fsys-tarfile $$deb | tar -x --strip-components=3 --wildcards \
			--exclude=prometheus './usr/bin/prom*' && rm $$deb || exit; \
	done
	mv $@.new $@
