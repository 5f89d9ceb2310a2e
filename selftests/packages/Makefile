# SPDX-License-Identifier: BSD-3-Clause
# Included by tools/packaging/Makefile.

.PHONY: check-packages

check-packages: guest
	@selftests/vm/packages.sh debhelper dh-dkms rpm mmdebstrap
	$(MAKE) deb rpm
	O='$(O)' selftests/packages/check.sh $(lastword $(KERNELS))
