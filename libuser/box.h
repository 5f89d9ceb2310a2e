/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_BOX_H
#define UNCADAPT_BOX_H

#include "machine.h"

/* Whether @reg stands for that register in every box of its kind. */
static inline bool box_is_every(const struct uad_register *reg)
{
	return UAD_BOX_TYPE_OF(reg->address) && UAD_BOX_INSTANCE_OF(reg->address) == UAD_BOX_EVERY;
}

struct uad_register box_register(const struct uad_register *every, uint16_t instance);
bool box_register_at(const struct machine *machine, uint64_t address, struct uad_register *reg);
bool box_register_named(const struct machine *machine, const char *name, struct uad_register *reg);

#endif
