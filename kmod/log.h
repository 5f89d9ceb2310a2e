/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_LOG_H
#define UAD_LOG_H

#include "caller.h"

void uad_log_write(const struct uad_caller *caller, const char *verb,
		   const struct uad_access *access, u32 more_devices);
void uad_log_flush(void);
void uad_log_init(void);

#endif
