# SPDX-License-Identifier: BSD-3-Clause
# Included by the top-level Makefile.

# doctor's advice on signing is followed in a test.
GUEST_PACKAGES += openssl
