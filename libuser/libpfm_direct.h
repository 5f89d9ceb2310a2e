/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_LIBPFM_DIRECT_H
#define UNCADAPT_LIBPFM_DIRECT_H

#include "libpfm.h"

const struct libpfm *libpfm_direct_enter(struct machine *machine, struct uncadapt_error *error);
int libpfm_direct_encoder(struct libpfm *pfm, struct uncadapt_error *error);

#endif
