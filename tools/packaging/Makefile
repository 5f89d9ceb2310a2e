# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile. See Documentation/install.md.

MAINTAINER ?= The uncore_adapt contributors <root@localhost>
PACKAGE_RELEASE ?= 1

DIST := uncore-adapt-$(VERSION)
DKMS_DIR ?= /usr/src/$(DIST)
PACKAGE_DIR := $(abspath $(O))/packages
DIST_DIR := $(PACKAGE_DIR)/$(DIST)
OTF2_LICENSE ?= /usr/share/doc/libopen-trace-format2-dev/copyright
DIST_UPLOT_DIR = $(DIST_DIR)/$(NPM_DIR)/node_modules/uplot
DIST_FILES := CHANGELOG.md Documentation Kbuild LICENSE Makefile README.md kmod libuser selftests tools

fill_in = sed -i -e 's|@VERSION@|$(VERSION)|' -e 's|@RELEASE@|$(PACKAGE_RELEASE)|' \
	-e 's|@MAINTAINER@|$(MAINTAINER)|' -e "s|@DATE@|$$(date -R)|" \
	-e '/@UNLOAD@/{r tools/packaging/unload.sh' -e 'd}'
afresh := env -u MAKEFLAGS -u O -u UPLOT_DIR

.PHONY: install-dkms uninstall-dkms dist deb rpm

install-dkms:
	find Kbuild kmod -type f -exec install -D -m 644 {} "$(DESTDIR)$(DKMS_DIR)/{}" \;
	install -m 644 tools/packaging/dkms.conf "$(DESTDIR)$(DKMS_DIR)"
	$(fill_in) "$(DESTDIR)$(DKMS_DIR)/dkms.conf"

uninstall-dkms:
	cd "$(DESTDIR)$(DKMS_DIR)" && rm -rf Kbuild kmod dkms.conf
	rmdir "$(DESTDIR)$(DKMS_DIR)"

# The source, with debian/ and the spec where dpkg-buildpackage and rpmbuild look for them. It
# holds uPlot too, since a build service has no network.
dist: $(if $(filter command environment,$(origin UPLOT_DIR) $(origin WITH_UPLOT)),,$(if $(shell command -v npm),uplot))
	rm -rf $(DIST_DIR)
	mkdir -p $(DIST_DIR)
	cp -r $(DIST_FILES) tools/packaging/debian $(DIST_DIR)
	if [ -d $(UPLOT_DIR) ]; then \
		mkdir -p $(DIST_UPLOT_DIR) && cp -r $(UPLOT_DIR)/. $(DIST_UPLOT_DIR) && \
		{ printf '\nuPlot, in uncadapt report --html:\n\n' && cat $(UPLOT_DIR)/LICENSE; } \
			>>$(DIST_DIR)/LICENSE; \
	else \
		echo "There is no uPlot in $(UPLOT_DIR), so the packages will lack report --html" >&2; \
	fi
	if [ '$(WITH_OTF2)' = yes ] && [ -e $(OTF2_LICENSE) ]; then \
		{ printf '\nlibotf2, in uncadapt report --otf2:\n\n' && cat $(OTF2_LICENSE); } \
			>>$(DIST_DIR)/LICENSE; \
	fi
	cp $(DIST_DIR)/LICENSE $(DIST_DIR)/debian/copyright
	cp tools/packaging/uncore-adapt.spec.in $(DIST_DIR)/uncore-adapt.spec
	$(fill_in) $(addprefix $(DIST_DIR)/,uncore-adapt.spec \
		debian/changelog debian/control debian/uncore-adapt-dkms.prerm)
	tar -C $(PACKAGE_DIR) --owner=0 --group=0 -czf $(DIST_DIR).tar.gz $(DIST)

# Both build afresh. Variables such as CC and WITH_PAPI reach them through the environment.
deb: dist
	rm -f $(PACKAGE_DIR)/*.deb
	cd $(DIST_DIR) && $(afresh) dpkg-buildpackage --build=binary --no-sign

# On Debian, rpm's database knows none of the installed packages.
rpm: dist
	rm -f $(PACKAGE_DIR)/*.rpm
	$(afresh) rpmbuild -tb $(if $(wildcard /etc/debian_version),--nodeps) \
		--define '_topdir $(PACKAGE_DIR)/rpmbuild' --define '_rpmdir $(PACKAGE_DIR)' \
		--define '_build_name_fmt %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm' \
		$(DIST_DIR).tar.gz

include selftests/packages/Makefile
