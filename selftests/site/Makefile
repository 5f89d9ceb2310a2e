# SPDX-License-Identifier: BSD-3-Clause
# Included by selftests/Makefile.

.PHONY: staged-site check-slurm check-systemd

# With the build directory as their prefix, the site files find the tool that was just built.
staged-site:
	@$(MAKE) -s install-site DESTDIR= PREFIX=$(abspath $(O))

# Only the guest unpacks these, so no daemon is installed on the host.
SLURM_PACKAGES := slurmctld slurmd slurm-client slurm-wlm-basic-plugins munge libmunge2

$(O)/slurm:
	rm -rf $@.new
	mkdir -p $@.new
	cd $@.new && apt-get -qq -o APT::Sandbox::User="$$(id -un)" download $(SLURM_PACKAGES)
	mv $@.new $@

check-slurm: $(O)/slurm
check-slurm check-systemd: check-%: guest
	O='$(O)' selftests/vm/run.sh -k $(lastword $(KERNELS)) -c real -t 900 -- selftests/site/real-$*.sh
