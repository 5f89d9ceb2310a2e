/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_BOX_CHIPS_H
#define UAD_BOX_CHIPS_H

#include <linux/bits.h>

#include "uapi/uncore_adapt.h"

/* Four that count any event, then the fixed one, which counts the box's clock. */
#define UAD_BOX_COUNTERS 5
#define UAD_BOX_FIXED	 4

#define UAD_BOX_WIDTH  48
#define UAD_BOX_FREEZE BIT(8) /* in a box's control */

/* What a register of a box is for. */
enum uad_role {
	UAD_ROLE_SELECT,
	UAD_ROLE_COUNTER = UAD_ROLE_SELECT + UAD_BOX_COUNTERS,
	UAD_ROLE_FILTER = UAD_ROLE_COUNTER + UAD_BOX_COUNTERS,
	UAD_ROLE_CONTROL = UAD_ROLE_FILTER + 2,
	UAD_ROLES
};

/* What the events whose masked config is @config depend on. */
struct uad_box_need {
	u32 config;
	u32 config_mask; /* 0 ends a list */
	u8 counters; /* a bit for each that can count it, or 0 for any */
	u64 filter; /* the bits of config[1] */
};

/* An offset of 0 is a register that the kind lacks. */
struct uad_box_kind {
	const char *name;
	u16 control;
	u16 select;
	u16 counter;
	u16 fixed_select;
	u16 fixed_counter;
	u16 filters[2];
	u8 instances;
	u8 msr_stride;
	u32 select_mask; /* of the bits that an event may set */
	u32 fixed_enable;
	u64 filter_always; /* set whenever a filter is used */
	const struct uad_box_need *needs;
	struct {
		u16 device; /* 0 if the box is in MSRs */
		u8 devfn; /* 0 if the id is enough */
	} functions[8];
};

enum uad_cha_count {
	UAD_CHAS_ALL,
	UAD_CHAS_FOR_CORES,
	UAD_CHAS_IN_CAPID6,
};

struct uad_box_chip {
	u8 models[2];
	u16 ubox; /* the PCI device that knows its bus's package; 0 on a chip for one socket */
	u8 node_id; /* offsets in it */
	u8 node_map;
	bool ubox_is_last; /* on the highest bus of its package, not the lowest */
	enum uad_cha_count cha_count;
	const struct uad_box_kind *kinds[UAD_BOX_TYPES];
};

/* This CPU model's. It has no kinds if the module cannot reach its boxes. */
extern const struct uad_box_chip *uad_box_chip;

void uad_box_chip_init(void);
u32 uad_box_most(void);
u32 uad_box_offset(const struct uad_box_kind *kind, enum uad_role role);
u32 uad_box_enable_bit(const struct uad_box_kind *kind, unsigned int counter);
u64 uad_box_writable(const struct uad_box_kind *kind, enum uad_role role);
u64 uad_box_address_of_msr(u64 msr);
unsigned int uad_box_list_registers(struct uad_register *registers);

static inline bool uad_box_is_pci(const struct uad_box_kind *kind)
{
	return kind->functions[0].device;
}

static inline bool uad_role_is_select(enum uad_role role)
{
	return role < UAD_ROLE_COUNTER;
}

static inline bool uad_role_is_counter(enum uad_role role)
{
	return role >= UAD_ROLE_COUNTER && role < UAD_ROLE_FILTER;
}

#endif
