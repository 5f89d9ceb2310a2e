/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_POLICY_H
#define UAD_POLICY_H

#include <linux/security.h>

#include "caller.h"

/* What a caller wants to use: an event of @pmu, or else the register at @address. */
struct uad_request {
	u32 device;
	u64 address;
	u64 bits; /* 0 for the whole register */
	bool any_bits; /* instead: whichever of them are allowed */
	const char *pmu;
	const u64 *config; /* NULL for any of the PMU's events */

	/* Set by the check, if it passes. */
	union {
		const struct uad_register *reg;
		const struct uad_pmu_family *family;
	};
	u64 readable; /* the bits that may be shown */
	u64 floor_ns;
};

/* What the rules say of each bit of a write. */
struct uad_leave {
	u64 writable;
	u64 out_of_range; /* would be writable with another value */
	u64 shared; /* would be with the whole core or node */
	bool depends_on_device;
};

/* Why @bits, which are not writable, may not change. */
static inline int uad_leave_refusal(const struct uad_leave *leave, u64 bits)
{
	if (bits & ~(leave->out_of_range | leave->shared))
		return -EACCES;
	return bits & leave->out_of_range ? -ERANGE : -EDOM;
}

/* For a register that the module does not know: it may hold a secret of the kernel's. */
static inline int uad_policy_check_lockdown(void)
{
	return security_locked_down(LOCKDOWN_PERF);
}

int uad_policy_check(struct uad_caller *caller, struct uad_request *request);
int uad_policy_check_write(struct uad_caller *caller, struct uad_request *request, u64 value,
			   struct uad_leave *leave);
int uad_policy_check_timer(struct uad_caller *caller, u32 device, u64 period_ns, u64 *floor_ns);
bool uad_policy_has_write_rule(struct uad_caller *caller, u32 device, u64 address);
int uad_policy_granted_cpus(struct uad_caller *caller, struct cpumask *cpus);
struct uad_register *uad_policy_registers(struct uad_caller *caller, u32 *count);

#endif
