// SPDX-License-Identifier: GPL-2.0-only
/*
 * The allowlist. The built-in rule set lets a privileged caller read this CPU
 * model's registers and the counting events of the kernel's PMUs.
 */
#include <linux/capability.h>
#include <linux/user_namespace.h>

#include "chips.h"
#include "pmu.h"
#include "policy.h"
#include "topology.h"

void uad_caller_init(struct uad_caller *caller)
{
	/* As perfmon_capable(), but an ordinary user's open() is not a denial to audit. */
	caller->privileged = ns_capable_noaudit(&init_user_ns, CAP_PERFMON) ||
			     ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN);
}

bool uad_policy_grants_any(const struct uad_caller *caller)
{
	return caller->privileged;
}

/* The one check, which every path to the hardware goes through. */
int uad_policy_check(const struct uad_caller *caller, struct uad_request *request)
{
	enum uad_scope scope;

	if (!caller->privileged)
		return -EACCES;

	if (request->pmu) {
		request->family = uad_pmu_family(request->pmu);
		if (!request->family)
			return -EACCES;
		scope = request->family->scope;
	} else {
		request->reg = uad_chip_find_register(request->address);
		if (!request->reg)
			return -EACCES;
		scope = request->reg->flags & UAD_REGISTER_CLOCK ? UAD_SCOPE_NODE :
								   request->reg->scope;
	}
	return uad_device_reaches(request->device, scope) ? 0 : -EXDEV;
}
