/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef TOP_WATCH_H
#define TOP_WATCH_H

#include <stdint.h>

/* Shows this machine until the user quits. Returns the exit status. */
int watch(const char *devices, uint64_t period_ns);

#endif
