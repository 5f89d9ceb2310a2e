/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * What no rule may say. The module enforces this. Userspace compiles it too, so
 * that a policy file can be checked on a machine that has no module.
 */
#ifndef _UAPI_UNCORE_ADAPT_RULES_H
#define _UAPI_UNCORE_ADAPT_RULES_H

#include "uncore_adapt_policy.h"

/* Every @stride'th MSR from @first to @last. */
struct uad_ban {
	__u32 first;
	__u32 last;
	__u32 stride;
	__u64 bits; /* that may not be written; 0 if it may not even be read */
	const char *reason;
};

#define UAD_BAN_CONTROL	   0, "it steers the kernel's control flow, so no policy may open it"
#define UAD_BAN_MEMORY	   0, "it makes hardware write to memory, so no policy may open it"
#define UAD_BAN_ADDRESS	   0, "it reveals other programs' addresses, so no policy may open it"
#define UAD_BAN_VOLTAGE	   ~0ULL, "it sets a voltage, so no policy may let it be written"
#define UAD_BAN_MITIGATION ~0ULL, "it controls a mitigation, so no policy may let it be written"
#define UAD_BAN_PLATFORM   ~0ULL, "the kernel relies on it, so no policy may let it be written"
#define UAD_BAN_INTERRUPT  "its interrupt-enable bits may never be in a write mask"

#define UAD_BAN_LOCK  "its lock bit stays set until reboot, so it may never be in a write mask"
#define UAD_BAN_MIXED "the kernel relies on most of its bits, so they may never be in a write mask"

/* Of MISC_ENABLE: turbo, SpeedStep and old chips' prefetchers. Of HWCR: boost, IRPERF. */
#define UAD_MISC_TUNABLE 0xe000090200ULL
#define UAD_HWCR_TUNABLE 0x42000000ULL

#define UAD_SELECT_INT (1ULL << 20) /* in an event select */

static inline const struct uad_ban *uad_find_ban(__u64 address)
{
	static const struct uad_ban bans[] = {
		{ 0x174, 0x176, 1, UAD_BAN_CONTROL }, /* SYSENTER */
		{ 0x1cc, 0x1d4, 1, UAD_BAN_CONTROL }, /* FRED */
		{ 0x6a0, 0x6a8, 1, UAD_BAN_CONTROL }, /* CET */
		{ 0x985, 0x98a, 1, UAD_BAN_CONTROL }, /* user interrupts */
		{ 0xd90, 0xd90, 1, UAD_BAN_CONTROL }, /* BNDCFGS */
		{ 0xc0000080, 0xc0000084, 1, UAD_BAN_CONTROL }, /* EFER, STAR to SFMASK */
		{ 0xc0000100, 0xc0000102, 1, UAD_BAN_CONTROL }, /* FS and GS bases */

		{ 0x1d9, 0x1d9, 1, UAD_BAN_MEMORY }, /* DEBUGCTL */
		{ 0x3f1, 0x3f2, 1, UAD_BAN_MEMORY }, /* PEBS */
		{ 0x3f4, 0x3f5, 1, UAD_BAN_MEMORY }, /* architectural PEBS */
		{ 0x560, 0x58f, 1, UAD_BAN_MEMORY }, /* Processor Trace */
		{ 0x600, 0x600, 1, UAD_BAN_MEMORY }, /* DS_AREA */
		{ 0x17d0, 0x17d1, 1, UAD_BAN_MEMORY }, /* hardware feedback table */
		{ 0x40000000, 0x4fffffff, 1, UAD_BAN_MEMORY }, /* hypervisors' */
		{ 0xc0010117, 0xc0010117, 1, UAD_BAN_MEMORY }, /* VM_HSAVE_PA */
		{ 0xc0010130, 0xc0010133, 1, UAD_BAN_MEMORY }, /* SEV's GHCB and RMP */

		{ 0x40, 0x47, 1, UAD_BAN_ADDRESS }, /* LBR, in each of its places */
		{ 0x60, 0x67, 1, UAD_BAN_ADDRESS },
		{ 0x1c8, 0x1c9, 1, UAD_BAN_ADDRESS },
		{ 0x1db, 0x1de, 1, UAD_BAN_ADDRESS },
		{ 0x680, 0x69f, 1, UAD_BAN_ADDRESS },
		{ 0x6c0, 0x6df, 1, UAD_BAN_ADDRESS },
		{ 0xdc0, 0xddf, 1, UAD_BAN_ADDRESS },
		{ 0x1200, 0x123f, 1, UAD_BAN_ADDRESS },
		{ 0x14ce, 0x14cf, 1, UAD_BAN_ADDRESS },
		{ 0x1500, 0x153f, 1, UAD_BAN_ADDRESS },
		{ 0x1600, 0x163f, 1, UAD_BAN_ADDRESS },
		{ 0xc000010e, 0xc000010f, 1, UAD_BAN_ADDRESS },
		{ 0xc0010300, 0xc001031f, 1, UAD_BAN_ADDRESS },
		{ 0xc0011030, 0xc001103f, 1, UAD_BAN_ADDRESS }, /* IBS */
		{ 0xc0011019, 0xc001101b, 1, UAD_BAN_ADDRESS }, /* breakpoint masks */
		{ 0xc0011027, 0xc0011027, 1, UAD_BAN_ADDRESS },
		{ 0x402, 0x47e, 4, UAD_BAN_ADDRESS }, /* MCi_ADDR */
		{ 0xc0002002, 0xc0002ff2, 16, UAD_BAN_ADDRESS },
		{ 0xc0002009, 0xc0002ff9, 16, UAD_BAN_ADDRESS }, /* MCi_DEADDR */

		{ 0x150, 0x150, 1, UAD_BAN_VOLTAGE }, /* overclocking mailbox */
		{ 0xc0010064, 0xc001006b, 1, UAD_BAN_VOLTAGE }, /* P-state definitions */
		{ 0xc0010070, 0xc0010070, 1, UAD_BAN_VOLTAGE }, /* COFVID control */

		{ 0x48, 0x49, 1, UAD_BAN_MITIGATION }, /* SPEC_CTRL, PRED_CMD */
		{ 0x10b, 0x10f, 4, UAD_BAN_MITIGATION }, /* FLUSH_CMD, TSX_FORCE_ABORT */
		{ 0x122, 0x123, 1, UAD_BAN_MITIGATION }, /* TSX_CTRL, MCU_OPT_CTRL */
		{ 0xc001011f, 0xc001011f, 1, UAD_BAN_MITIGATION }, /* VIRT_SPEC_CTRL */
		{ 0xc0011020, 0xc001102f, 1, UAD_BAN_MITIGATION }, /* LS_CFG, DE_CFG, BP_CFG */
		{ 0xc00110e3, 0xc00110e3, 1, UAD_BAN_MITIGATION }, /* spectral chicken */

		{ 0x10, 0x12, 1, UAD_BAN_PLATFORM }, /* TSC, KVM's old clocks */
		{ 0x1b, 0x1b, 1, UAD_BAN_PLATFORM }, /* APIC_BASE */
		{ 0x3a, 0x3b, 1, UAD_BAN_PLATFORM }, /* FEAT_CTL, TSC_ADJUST */
		{ 0x79, 0x8b, 18, UAD_BAN_PLATFORM }, /* microcode */
		{ 0x9b, 0x9b, 1, UAD_BAN_PLATFORM }, /* SMM_MONITOR_CTL */
		{ 0xe7, 0xe8, 1, UAD_BAN_PLATFORM }, /* MPERF, APERF */
		{ 0x179, 0x17b, 1, UAD_BAN_PLATFORM }, /* machine check */
		{ 0x1c4, 0x1c5, 1, UAD_BAN_PLATFORM }, /* XFD */
		{ 0x1f2, 0x1f5, 1, UAD_BAN_PLATFORM }, /* SMRR, PRMRR */
		{ 0x200, 0x2ff, 1, UAD_BAN_PLATFORM }, /* MTRR, PAT */
		{ 0x400, 0x47f, 1, UAD_BAN_PLATFORM }, /* machine check banks */
		{ 0x6e0, 0x6e1, 1, UAD_BAN_PLATFORM }, /* TSC_DEADLINE, PKRS */
		{ 0x800, 0x8ff, 1, UAD_BAN_PLATFORM }, /* x2APIC */
		{ 0xd93, 0xda0, 13, UAD_BAN_PLATFORM }, /* PASID, XSS */
		{ 0xc00000e7, 0xc00000e8, 1, UAD_BAN_PLATFORM }, /* MPERF, APERF again */
		{ 0xc0000103, 0xc0000104, 1, UAD_BAN_PLATFORM }, /* TSC_AUX, TSC_RATIO */
		{ 0xc0002000, 0xc0002fff, 1, UAD_BAN_PLATFORM }, /* machine check banks */
		{ 0xc0010010, 0xc0010010, 1, UAD_BAN_PLATFORM }, /* SYSCFG */
		{ 0xc0010016, 0xc0010020, 1, UAD_BAN_PLATFORM }, /* memory map, microcode */
		{ 0xc0010058, 0xc0010058, 1, UAD_BAN_PLATFORM }, /* MMCONFIG base */
		{ 0xc0010111, 0xc0010116, 1, UAD_BAN_PLATFORM }, /* SMM, VM_CR */

		{ 0x1a0, 0x1a0, 1, ~UAD_MISC_TUNABLE, UAD_BAN_MIXED },
		{ 0xc0010015, 0xc0010015, 1, ~UAD_HWCR_TUNABLE, UAD_BAN_MIXED },

		{ 0xe2, 0xe2, 1, 1ULL << 15, UAD_BAN_LOCK }, /* PKG_CST_CONFIG_CONTROL */
		{ 0x601, 0x601, 1, 1ULL << 31, UAD_BAN_LOCK }, /* current limit */
		{ 0x610, 0x65c, 0x4c, 1ULL << 63, UAD_BAN_LOCK }, /* package and platform limits */
		{ 0x618, 0x638, 0x20, 1ULL << 31, UAD_BAN_LOCK }, /* DRAM and PP0 limits */
		{ 0x640, 0x640, 1, 1ULL << 31, UAD_BAN_LOCK }, /* PP1 limit */
		{ 0x64b, 0x64c, 1, 1ULL << 31, UAD_BAN_LOCK }, /* configurable TDP */
		{ 0x770, 0x770, 1, 1ULL << 0, UAD_BAN_LOCK }, /* PM_ENABLE */

		{ 0x186, 0x195, 1, UAD_SELECT_INT, UAD_BAN_INTERRUPT }, /* core event selects */
		{ 0x1901, 0x197d, 4, UAD_SELECT_INT, UAD_BAN_INTERRUPT },
		{ 0xc0010000, 0xc0010003, 1, UAD_SELECT_INT, UAD_BAN_INTERRUPT },
		{ 0xc0010200, 0xc001020a, 2, UAD_SELECT_INT, UAD_BAN_INTERRUPT },
		{ 0xc0010230, 0xc001025e, 2, UAD_SELECT_INT,
		  UAD_BAN_INTERRUPT }, /* L3, data fabric */
		{ 0x703, 0x703, 1, UAD_SELECT_INT, UAD_BAN_INTERRUPT }, /* UBox */
		{ 0x705, 0x706, 1, UAD_SELECT_INT, UAD_BAN_INTERRUPT },
		{ 0x711, 0x714, 1, UAD_SELECT_INT, UAD_BAN_INTERRUPT }, /* PCU */
		{ 0xe01, 0xfb1, 16, UAD_SELECT_INT, UAD_BAN_INTERRUPT }, /* CBo, CHA */
		{ 0xe02, 0xfb2, 16, UAD_SELECT_INT, UAD_BAN_INTERRUPT },
		{ 0xe03, 0xfb3, 16, UAD_SELECT_INT, UAD_BAN_INTERRUPT },
		{ 0xe04, 0xfb4, 16, UAD_SELECT_INT, UAD_BAN_INTERRUPT },
		{ 0x38d, 0x38d, 1, 0x88888888, UAD_BAN_INTERRUPT }, /* fixed counters' */
		{ 0x391, 0x391, 1, 0x400000ff, UAD_BAN_INTERRUPT }, /* the uncore's PMI routing */
		{ 0x700, 0x700, 1, 0x4fffffff, UAD_BAN_INTERRUPT },
		{ 0 },
	};

	for (const struct uad_ban *ban = bans; ban->stride; ban++)
		if (address >= ban->first && address <= ban->last &&
		    (address - ban->first) % ban->stride == 0)
			return ban;
	return (const struct uad_ban *)0;
}

/* PMU drivers that only count. A name that ends in '_' is a prefix. */
struct uad_pmu_family {
	const char *name;
	enum uad_scope scope;
	_Bool is_energy;
	_Bool is_box; /* may be in PCI space: its reads can tear, and it can be removed */
};

/* @name ends at a NUL or a '*'. */
static inline const struct uad_pmu_family *uad_pmu_family(const char *name)
{
	static const struct uad_pmu_family families[] = {
		{ "cpu", UAD_SCOPE_THREAD },
		{ "cpu_atom", UAD_SCOPE_THREAD },
		{ "cpu_core", UAD_SCOPE_THREAD },
		{ "cpu_lowpower", UAD_SCOPE_THREAD },
		{ "msr", UAD_SCOPE_THREAD },
		{ "amd_l3", UAD_SCOPE_CORE },
		{ "cstate_core", UAD_SCOPE_CORE },
		{ "power_core", UAD_SCOPE_CORE, 1 },
		{ "amd_df", UAD_SCOPE_NODE },
		{ "amd_umc_", UAD_SCOPE_NODE },
		{ "cstate_pkg", UAD_SCOPE_NODE },
		{ "power", UAD_SCOPE_NODE, 1 },
		{ "cstate_die", UAD_SCOPE_NODE },
		{ "uncore_", UAD_SCOPE_NODE, 0, 1 },
		{ 0 },
	};

	for (const struct uad_pmu_family *family = families; family->name; family++) {
		const char *known = family->name, *rest = name;

		while (*known && *known == *rest) {
			known++;
			rest++;
		}
		if (!*known && (!*rest || *rest == '*' || known[-1] == '_'))
			return family;
	}
	return (const struct uad_pmu_family *)0;
}

/* Each of these returns why its argument is refused, or "" if it is not. */

static inline const char *uad_set_name_refusal(const char *name)
{
	unsigned int length = 0;

	for (; name[length]; length++) {
		const char c = name[length], letter = c | 0x20;

		if (!(letter >= 'a' && letter <= 'z') && !(c >= '0' && c <= ':') && c != '.' &&
		    c != '_' && c != '-' && c != '@' && c != '+')
			return "a rule set's name may hold only letters, digits and ._-@+:";
	}
	return length && length < UAD_SET_NAME_SIZE ? "" :
						      "a rule set's name has 1 to 63 characters";
}

static inline const char *uad_floor_refusal(__u64 floor_ns)
{
	return floor_ns > UAD_MAX_FLOOR_NS ?
		       "a floor is at most 10s, or counters could wrap unseen" :
		       "";
}

static inline const char *uad_register_rule_refusal(const struct uad_register_rule *rule)
{
	const struct uad_ban *ban = uad_find_ban(rule->address);
	/* The write mask, moved down to bit 0. */
	const __u64 field =
		rule->write_mask ? rule->write_mask / (rule->write_mask & -rule->write_mask) : 0;
	const __u64 box = UAD_BOX_TYPE_OF(rule->address);

	if (!rule->address || (box ? box >= UAD_BOX_TYPES : rule->address > 0xffffffff))
		return "an MSR's address is from 0x1 to 0xffffffff, and that is no box's either";
	if (box && rule->floor_ns)
		return "a box's register can have no floor; put it on the box's events";
	if (ban && (!ban->bits || rule->write_mask & ban->bits))
		return ban->reason;
	if (!rule->read_mask || rule->write_mask & ~rule->read_mask)
		return "a rule must let some bits be read, and all that it lets be written";
	if ((rule->lowest || ~rule->highest) && (!field || field & (field + 1)))
		return "values need a field to write that is one run of bits";
	if ((rule->lowest || ~rule->highest) &&
	    (rule->lowest > rule->highest || rule->highest > field))
		return "the values are in the wrong order, or do not fit the field";
	return uad_floor_refusal(rule->floor_ns);
}

static inline const char *uad_event_rule_refusal(const struct uad_event_rule *rule)
{
	const struct uad_pmu_family *family;

	if (rule->pmu[UAD_NAME_SIZE - 1])
		return "a PMU's name has at most 31 characters";
	for (const char *c = rule->pmu; *c; c++)
		if (!(*c >= 'a' && *c <= 'z') && !(*c >= '0' && *c <= '9') && *c != '_' &&
		    (*c != '*' || c[1]))
			return "a PMU's name is small letters, digits and _, and may end in *";
	family = uad_pmu_family(rule->pmu);
	if (!family)
		return "only PMUs that just count can be granted, such as cpu, uncore_*, amd_umc_* or power";
	if (rule->config & ~rule->config_mask)
		return "the config has bits outside its mask";
	if (rule->floor_ns && family->is_energy)
		return "a floor cannot hold on the power PMUs; grant the energy registers instead";
	return uad_floor_refusal(rule->floor_ns);
}

#endif
