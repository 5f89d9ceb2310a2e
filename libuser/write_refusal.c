// SPDX-License-Identifier: BSD-3-Clause
/* Why the kernel refused a write, and what to do about it. */
#include <uncore_adapt_rules.h>
#include <unistd.h>

#include "holders.h"
#include "policy.h"
#include "write.h"

static const char *remedy_for(const struct control *control)
{
	if (UAD_BOX_TYPE_OF(control->reg->address))
		return "'uncadapt policy load --user USER direct'";
	return control->is_raw || control->setting.place ?
		       "a 'write' rule in a policy file" :
		       "'uncadapt policy load --user USER tune'";
}

static int explain_policy(const struct control *control, uint64_t bits,
			  struct uncadapt_error *error)
{
	const struct uad_register *reg = control->reg;
	const struct uad_ban *ban = uad_find_ban(reg->address);
	const bool is_whole = control->is_raw && !~control->setting.mask;

	if (ban && (!~ban->bits || (!is_whole && ban->bits & bits)))
		return fail(error, UNCADAPT_ERR_POLICY, "%s", ban->reason);
	if (control->is_raw && reg->flags & UAD_REGISTER_WRITABLE)
		return fail(
			error, UNCADAPT_ERR_POLICY,
			"it would change bits that the policy does not let this user write there; 'uncadapt policy show' has those that it does, and REGISTER:HIGH:LOW=VALUE changes only some");
	return fail(error, UNCADAPT_ERR_POLICY,
		    "%s, and binds root too; an administrator can allow it with %s",
		    (reg->flags & (UAD_REGISTER_READABLE | UAD_REGISTER_WRITABLE)) ==
				    UAD_REGISTER_READABLE ?
			    "the policy makes it read-only for this user" :
			    "the policy does not let this user write it there",
		    remedy_for(control));
}

/* "policy show" has a rule's values as the register holds them. */
static int explain_value(const struct control *control, const struct uad_access *access,
			 struct uncadapt_error *error)
{
	const uint64_t mask = control->setting.mask & access->mask ?: access->mask;
	const int err = fail(
		error, UNCADAPT_ERR_POLICY,
		"the policy does not allow this value; 'uncadapt policy show' has those that it does");

	if (!control->is_raw && mask)
		error_append(error, ", and in its terms this is %llu in %s:%d:%d",
			     (unsigned long long)field_get(mask, access->value),
			     control->setting.register_name, 63 - __builtin_clzll(mask),
			     __builtin_ctzll(mask));
	return err;
}

static int explain_share(const struct uad_register *reg, struct uncadapt_error *error)
{
	const bool is_core = reg->scope == UAD_SCOPE_CORE;

	return fail(
		error, UNCADAPT_ERR_POLICY,
		"it acts on the whole %s, and this user's grant has only a part of that; ask for %s, or choose other devices with -d",
		is_core ? "core" : "package",
		is_core ? "all threads of each core" : "whole packages (in Slurm: --exclusive)");
}

static int explain_busy(struct machine *machine, uint64_t holder, struct uncadapt_error *error)
{
	const pid_t pid = UAD_HOLDER_PID(holder);
	const char *user = account_name(&machine->arena, UAD_ATTR_USER, UAD_HOLDER_UID(holder));
	const int err = fail(error, UNCADAPT_ERR_BUSY, "busy: leased to ");

	if (!user)
		return fail_memory(error);
	holders_append_process(pid, error);
	if (pid == getpid())
		error_append(error, "; release that lease first");
	else
		error_append(error, " of user %s; wait until it ends, or end it", user);
	return err;
}

/* The message names neither the control nor the device. */
int write_explain(struct machine *machine, const struct control *control,
		  const struct uad_access *access, struct uncadapt_error *error)
{
	switch (access->error) {
	case -EACCES:
		return explain_policy(control, access->mask, error);
	case -ERANGE:
		return explain_value(control, access, error);
	case -EDOM:
		return explain_share(control->reg, error);
	case -EBUSY:
		return explain_busy(machine, access->value, error);
	case -EPERM:
		return fail(
			error, UNCADAPT_ERR_POLICY,
			"kernel lockdown forbids writing registers; only booting without lockdown lifts that");
	case -EADDRINUSE:
		return fail(
			error, UNCADAPT_ERR_BUSY,
			"busy: Linux's intel_uncore driver has this box, or another program counts on it; use its events by name, or have that one stopped");
	case -EROFS:
		return fail(
			error, UNCADAPT_ERR_UNAVAILABLE,
			"the register kept its old value: it is read-only here, or firmware or the hypervisor has locked it; see the firmware's setup");
	case -EIO:
		return fail(
			error, UNCADAPT_ERR_UNAVAILABLE,
			"writing register 0x%llx faults: this part or its firmware does not take that value, or does not offer the register",
			access->address);
	case -EINVAL:
		return fail(error, UNCADAPT_ERR_INVALID, "the value does not fit the register");
	case -ENOSPC:
		return fail(
			error, UNCADAPT_ERR_LIMIT,
			"too many users have lasting writes to this register; 'uncadapt reset' as root undoes them");
	default:
		return machine_explain(
			&(struct uad_channel){ .error = access->error, .address = access->address },
			error);
	}
}
