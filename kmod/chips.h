/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_CHIPS_H
#define UAD_CHIPS_H

#include "uapi/uncore_adapt.h"

/* The registers of this CPU model, by rising address. Fixed once the module has loaded. */
extern struct uad_register uad_registers[];
extern unsigned int uad_register_count;

const struct uad_register *uad_chip_find_register(u64 address);
void uad_chip_init(void);

/* The address that stands for a box's register in every instance. An MSR's stays as it is. */
static inline u64 uad_in_every_box(u64 address)
{
	return UAD_BOX_TYPE_OF(address) ? address | UAD_BOX_ADDRESS(0, UAD_BOX_EVERY, 0) : address;
}

#endif
