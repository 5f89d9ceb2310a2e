/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef UNCADAPT_BOX_H
#define UNCADAPT_BOX_H

#include "machine.h"

/* A file that Linux's driver has for some boxes, below the PMU's directory. */
struct box_file {
	const char *path;
	const char *text;
	enum chip_set chips;
	uint32_t types; /* a bit for each enum uad_box_type */
};

/* Whether @reg stands for that register in every box of its kind. */
static inline bool box_is_every(const struct uad_register *reg)
{
	return UAD_BOX_TYPE_OF(reg->address) && UAD_BOX_INSTANCE_OF(reg->address) == UAD_BOX_EVERY;
}

enum uad_box_type box_type_of_pmu(const char *pmu);
struct uad_register box_register(const struct uad_register *every, uint16_t instance);
bool box_register_at(const struct machine *machine, uint64_t address, struct uad_register *reg);
bool box_register_named(const struct machine *machine, const char *name, struct uad_register *reg);

/* In box_files.c. */
const struct box_file *box_next_file(enum chip_set chip, enum uad_box_type type,
				     const struct box_file *after);

#endif
