/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_DIRECT_H
#define UAD_DIRECT_H

#include "pmu.h"

struct uad_event *uad_direct_get(const struct uad_channel *wanted, struct uad_caller *caller,
				 u32 device, unsigned int cpu);
void uad_direct_put(struct uad_event *event);
bool uad_direct_allowed(const struct uad_event *event, struct uad_caller *caller, u32 device);

/* On the event's CPU, with interrupts off. */
bool uad_direct_read(struct uad_event *event, u64 now, u64 *reading);
void uad_direct_check_next(struct uad_event *event);

#endif
