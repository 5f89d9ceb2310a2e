// SPDX-License-Identifier: GPL-2.0-only
/* Which uncore boxes each CPU model has, and their registers. The rows agree with intel-uncore. */
#include <linux/cache.h>
#include <linux/pci.h>
#include <linux/string_helpers.h>
#include <asm/processor.h>

#include "box_chips.h"

/* In a select. */
#define EVENT	  0x000000ffU
#define UMASK	  0x0000ff00U
#define OCCUPANCY 0x0000c000U
#define QOR	  BIT(16)
#define EDGE	  BIT(18)
#define TID	  BIT(19)
#define ENABLE	  BIT(22)
#define INVERT	  BIT(23)
#define THRESHOLD 0xff000000U
#define PLAIN	  (EVENT | UMASK | EDGE | INVERT | THRESHOLD)

/* In a control: bits that some boxes want set beside the freeze bit. */
#define FREEZE_ENABLE GENMASK(17, 16)

#define HSWEP_TOR (GENMASK_ULL(63, 52) | GENMASK_ULL(9, 6))
#define SKX_TOR	  0xdffffe3b00000000ULL
#define KNL_TOR	  0xfffffe2a00000000ULL

/* clang-format off */
#define CBO_NEEDS(...) {						\
	{ TID, TID, 0, GENMASK_ULL(5, 0) },				\
	{ 0x34, EVENT, 0, GENMASK_ULL(23, 17) },			\
	{ 0x4020, 0x40e0, 0, GENMASK_ULL(47, 32) }, /* by node */	\
	{ 0x0135, 0x01ff, 0, HSWEP_TOR }, /* by opcode */		\
	{ 0x0136, 0x01ff, 0, HSWEP_TOR },				\
	__VA_ARGS__ }

/* The frequency bands. */
#define PCU_NEEDS(...) {						\
	{ 0x0b, EVENT, 0, 0xff }, { 0x0c, EVENT, 0, 0xff00 },		\
	{ 0x0d, EVENT, 0, 0xff0000 }, { 0x0e, EVENT, 0, 0xff000000 },	\
	__VA_ARGS__ }

static const struct uad_box_need no_needs[] = { {} };
static const struct uad_box_need hswep_pcu_needs[] = PCU_NEEDS({});
static const struct uad_box_need bdx_pcu_needs[] = PCU_NEEDS({ 0x80, 0x80, 0xe }, {});

static const struct uad_box_need hswep_cbo_needs[] =
	CBO_NEEDS({ 0x01, EVENT, 0x1 }, { 0x09, EVENT, 0x1 }, { 0x11, EVENT, 0x1 },
		  { 0x36, EVENT, 0x1 }, { 0x38, EVENT, 0x3 }, { 0x3b, EVENT, 0x1 },
		  { 0x3e, EVENT, 0x1 }, {});

static const struct uad_box_need bdx_cbo_needs[] =
	CBO_NEEDS({ 0x09, EVENT, 0x3 }, { 0x11, EVENT, 0x1 }, { 0x36, EVENT, 0x1 },
		  { 0x3e, EVENT, 0x1 }, {});

static const struct uad_box_need knl_cha_needs[] = {
	{ TID, TID, 0, GENMASK_ULL(8, 0) },
	{ 0x3d, EVENT, 0, GENMASK_ULL(20, 18) },
	{ 0x35, EVENT, 0, KNL_TOR }, { 0x36, EVENT, 0x1, KNL_TOR },
	{ 0x11, EVENT, 0x1 }, { 0x1f, EVENT, 0x1 },
	{},
};

static const struct uad_box_need skx_cha_needs[] = {
	{ TID, TID, 0, GENMASK_ULL(8, 0) },
	{ 0x34, EVENT, 0, GENMASK_ULL(26, 17) },
	{ 0x35, EVENT, 0, SKX_TOR }, { 0x36, EVENT, 0x1, SKX_TOR },
	{ 0x38, EVENT, 0, GENMASK_ULL(12, 0) },
	{ 0x11, EVENT, 0x1 },
	{},
};

#define IMC(count, ...)								\
	(&(const struct uad_box_kind){						\
		"imc", 0xf4, 0xd8, 0xa0, 0xf0, 0xd0, .instances = (count),	\
		.select_mask = PLAIN, .fixed_enable = ENABLE,			\
		.needs = no_needs, .functions = { __VA_ARGS__ } })

/* Each has its registers in one run from @base, and the fixed counter's at @fixed in it. */
#define KNL_PCI(name, base, fixed, count, ...)					\
	(&(const struct uad_box_kind){						\
		name, (base) + 0x30, (base) + 0x20, (base),			\
		(base) + (fixed) + 8, (base) + (fixed), .instances = (count),	\
		.select_mask = PLAIN, .fixed_enable = BIT(0),			\
		.needs = no_needs, .functions = { __VA_ARGS__ } })

#define CHA(name, count, stride, mask, list, always)				\
	(&(const struct uad_box_kind){						\
		name, 0xe00, 0xe01, 0xe08, .filters = { 0xe05, 0xe06 },		\
		.instances = (count), .msr_stride = (stride),			\
		.select_mask = (mask), .needs = (list), .filter_always = (always) })

#define PCU(mask, list, filter)							\
	(&(const struct uad_box_kind){						\
		"pcu", 0x710, 0x711, 0x717, .filters = { filter }, .instances = 1,	\
		.select_mask = EVENT | OCCUPANCY | EDGE | INVERT | (mask), .needs = (list) })

#define AT(id, slot, function) { id, PCI_DEVFN(slot, function) }

static const struct uad_box_chip chips[] = {
	{ /* Haswell-EP */
		{ 0x3f }, 0x2f1e, 0x40, 0x54, true, UAD_CHAS_FOR_CORES, {
		[UAD_BOX_IMC] = IMC(8, { 0x2fb0 }, { 0x2fb1 }, { 0x2fb4 }, { 0x2fb5 },
				    { 0x2fd0 }, { 0x2fd1 }, { 0x2fd4 }, { 0x2fd5 }),
		[UAD_BOX_CHA] = CHA("cbox", 18, 0x10, PLAIN | TID, hswep_cbo_needs, 0),
		[UAD_BOX_PCU] = PCU(0xdf000000, hswep_pcu_needs, 0x715),
	} },
	{ /* Broadwell-EP and -DE */
		{ 0x4f, 0x56 }, 0x6f1e, 0x40, 0x54, true, UAD_CHAS_FOR_CORES, {
		[UAD_BOX_IMC] = IMC(8, { 0x6fb0 }, { 0x6fb1 }, { 0x6fb4 }, { 0x6fb5 },
				    { 0x6fd0 }, { 0x6fd1 }, { 0x6fd4 }, { 0x6fd5 }),
		[UAD_BOX_CHA] = CHA("cbox", 24, 0x10, PLAIN | TID, bdx_cbo_needs, 0),
		[UAD_BOX_PCU] = PCU(0xdf000000, bdx_pcu_needs, 0x715),
	} },
	{ /* Knights Landing and Mill */
		{ 0x57, 0x85 }, 0, 0, 0, false, UAD_CHAS_ALL, {
		[UAD_BOX_IMC] = KNL_PCI("imc", 0xb00, 0x3c, 6,
			AT(0x7843, 8, 2), AT(0x7843, 8, 3), AT(0x7843, 8, 4),
			AT(0x7843, 9, 2), AT(0x7843, 9, 3), AT(0x7843, 9, 4)),
		[UAD_BOX_IMC_UCLK] = KNL_PCI("imc_uclk", 0x400, 0x4c, 2,
			AT(0x7841, 10, 0), AT(0x7841, 11, 0)),
		[UAD_BOX_EDC_ECLK] = KNL_PCI("edc_eclk", 0xa00, 0x3c, 8,
			AT(0x7835, 24, 2), AT(0x7835, 25, 2), AT(0x7835, 26, 2), AT(0x7835, 27, 2),
			AT(0x7835, 28, 2), AT(0x7835, 29, 2), AT(0x7835, 30, 2), AT(0x7835, 31, 2)),
		[UAD_BOX_EDC_UCLK] = KNL_PCI("edc_uclk", 0x400, 0x4c, 8,
			AT(0x7833, 15, 0), AT(0x7833, 16, 0), AT(0x7833, 17, 0), AT(0x7833, 18, 0),
			AT(0x7833, 19, 0), AT(0x7833, 20, 0), AT(0x7833, 21, 0), AT(0x7833, 22, 0)),
		[UAD_BOX_CHA] = CHA("cha", 38, 0xc, PLAIN | TID | QOR, knl_cha_needs, 0x23ULL << 32),
		[UAD_BOX_PCU] = PCU(THRESHOLD | TID, no_needs, 0),
	} },
	{ /* Skylake, Cascade and Cooper Lake-SP */
		{ 0x55 }, 0x2014, 0xc0, 0xd4, false, UAD_CHAS_IN_CAPID6, {
		[UAD_BOX_IMC] = IMC(6, AT(0x2042, 10, 2), AT(0x2046, 10, 6), AT(0x204a, 11, 2),
				    AT(0x2042, 12, 2), AT(0x2046, 12, 6), AT(0x204a, 13, 2)),
		[UAD_BOX_CHA] = CHA("cha", 28, 0x10, PLAIN | TID, skx_cha_needs, 0),
		[UAD_BOX_PCU] = PCU(0xdf000000, hswep_pcu_needs, 0x715),
	} },
};
/* clang-format on */

static const struct uad_box_chip no_boxes;
const struct uad_box_chip *uad_box_chip __ro_after_init = &no_boxes;

void __init uad_box_chip_init(void)
{
	const struct cpuinfo_x86 *cpu = &boot_cpu_data;

	/* A hypervisor passes no uncore through. */
	if (cpu->x86_vendor != X86_VENDOR_INTEL || cpu->x86 != 6 || !cpu->x86_model ||
	    boot_cpu_has(X86_FEATURE_HYPERVISOR))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(chips); i++)
		if (memchr(chips[i].models, cpu->x86_model, sizeof(chips[i].models)))
			uad_box_chip = &chips[i];
}

/* How many boxes a node can have. */
u32 uad_box_most(void)
{
	u32 count = 0;

	for (enum uad_box_type type = 0; type < UAD_BOX_TYPES; type++)
		count += uad_box_chip->kinds[type] ? uad_box_chip->kinds[type]->instances : 0;
	return count;
}

/* In instance 0, or 0 if the kind has no such register. */
u32 uad_box_offset(const struct uad_box_kind *kind, enum uad_role role)
{
	const bool is_pci = uad_box_is_pci(kind);

	if (role == UAD_ROLE_SELECT + UAD_BOX_FIXED)
		return kind->fixed_select;
	if (role == UAD_ROLE_COUNTER + UAD_BOX_FIXED)
		return kind->fixed_counter;
	if (uad_role_is_select(role))
		return kind->select + (role - UAD_ROLE_SELECT) * (is_pci ? sizeof(u32) : 1);
	if (uad_role_is_counter(role))
		return kind->counter + (role - UAD_ROLE_COUNTER) * (is_pci ? sizeof(u64) : 1);
	return role == UAD_ROLE_CONTROL ? kind->control : kind->filters[role - UAD_ROLE_FILTER];
}

u32 uad_box_enable_bit(const struct uad_box_kind *kind, unsigned int counter)
{
	return counter == UAD_BOX_FIXED ? kind->fixed_enable : ENABLE;
}

/* Whatever a rule says, never a bit that raises interrupts, nor a reset, which nothing undoes. */
u64 uad_box_writable(const struct uad_box_kind *kind, enum uad_role role)
{
	if (role == UAD_ROLE_SELECT + UAD_BOX_FIXED)
		return kind->fixed_enable;
	if (uad_role_is_select(role))
		return kind->select_mask | ENABLE;
	if (uad_role_is_counter(role))
		return GENMASK_ULL(UAD_BOX_WIDTH - 1, 0);
	return role == UAD_ROLE_CONTROL ? UAD_BOX_FREEZE | FREEZE_ENABLE : U32_MAX;
}

/* The address that @msr also has as a box's register, or 0. */
u64 uad_box_address_of_msr(u64 msr)
{
	for (enum uad_box_type type = UAD_BOX_CHA; type < UAD_BOX_TYPES; type++) {
		const struct uad_box_kind *kind = uad_box_chip->kinds[type];
		u64 instance;

		if (!kind || msr < kind->control)
			continue;
		instance = kind->msr_stride ? (msr - kind->control) / kind->msr_stride : 0;
		for (enum uad_role role = 0; role < UAD_ROLES && instance < kind->instances; role++)
			if (uad_box_offset(kind, role) + instance * kind->msr_stride == msr)
				return UAD_BOX_ADDRESS(type, instance, uad_box_offset(kind, role));
	}
	return 0;
}

/* Returns how many it added: at most UAD_ROLES for each type. */
unsigned int __init uad_box_list_registers(struct uad_register *registers)
{
	static const char *const names[UAD_ROLES] __initconst = {
		"CTL0", "CTL1", "CTL2",	     "CTL3",	"FIXED_CTL", "CTR0",	"CTR1",
		"CTR2", "CTR3", "FIXED_CTR", "FILTER0", "FILTER1",   "BOX_CTL",
	};
	struct uad_register *reg = registers;

	for (enum uad_box_type type = 0; type < UAD_BOX_TYPES; type++) {
		const struct uad_box_kind *kind = uad_box_chip->kinds[type];

		for (enum uad_role role = 0; kind && role < UAD_ROLES; role++) {
			if (!uad_box_offset(kind, role))
				continue;
			reg->address =
				UAD_BOX_ADDRESS(type, UAD_BOX_EVERY, uad_box_offset(kind, role));
			reg->flags = uad_role_is_counter(role) ? UAD_REGISTER_COUNTER : 0;
			reg->scope = UAD_SCOPE_NODE;
			reg->width = uad_role_is_counter(role) ? UAD_BOX_WIDTH : 32;
			snprintf(reg->name, sizeof(reg->name), "%s_%s", kind->name, names[role]);
			string_upper(reg->name, reg->name);
			reg++;
		}
	}
	return reg - registers;
}
