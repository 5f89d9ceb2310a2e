// SPDX-License-Identifier: BSD-3-Clause
/* The handle that files are added to, and the commands that change the policy. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "box.h"
#include "policy.h"

static int take_options(struct uncadapt_policy *policy, const char *name, const char *users,
			const char *groups, const char *cpus, struct uncadapt_error *error)
{
	struct arena *arena = &policy->machine.arena;
	int err = name ? policy_check_name(name, error) : 0;

	policy->given.flags = UAD_GRANT_PRIVILEGED;
	if (!err && users)
		err = grant_add_ids(arena, &policy->given, UAD_ATTR_USER, users, error);
	if (!err && groups)
		err = grant_add_ids(arena, &policy->given, UAD_ATTR_GROUP, groups, error);
	if (!err && cpus)
		err = grant_add_cpus(arena, &policy->given, cpus, error);
	if (err || !name)
		return err;
	policy->name = arena_strndup(arena, name, SIZE_MAX);
	return policy->name ? 0 : fail_memory(error);
}

struct uncadapt_policy *uncadapt_policy_new(const char *name, const char *users, const char *groups,
					    const char *cpus, struct uncadapt_error *error)
{
	struct uncadapt_policy *policy = calloc(1, sizeof(*policy));

	if (!policy) {
		fail_memory(error);
		return NULL;
	}
	if (machine_open(&policy->machine, &policy->no_machine))
		policy->machine.register_count = 0;
	if (settings_load(&policy->settings, &policy->machine))
		fail_memory(error);
	else if (!take_options(policy, name, users, groups, cpus, error))
		return policy;
	uncadapt_policy_free(policy);
	return NULL;
}

void uncadapt_policy_free(struct uncadapt_policy *policy)
{
	if (policy)
		machine_close(&policy->machine);
	free(policy);
}

/* Says nothing twice. */
int policy_remark(struct uncadapt_policy *policy, struct uncadapt_error *error, const char *format,
		  ...)
{
	struct text_list *remarks = &policy->remarks;
	char text[sizeof(error->message)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	text_to_printable(text);
	if (text_index((const char *const *)remarks->items, remarks->count, text) >= 0)
		return 0;
	return text_list_add(&policy->machine.arena, remarks, text, SIZE_MAX) ? fail_memory(error) :
										0;
}

const char *uncadapt_policy_remark(const struct uncadapt_policy *policy, uint32_t index)
{
	return index < policy->remarks.count ? policy->remarks.items[index] : NULL;
}

/* Whether the module has a name for it. */
bool policy_register(const struct machine *machine, uint64_t address, struct uad_register *reg)
{
	for (uint32_t i = 0; i < machine->register_count; i++) {
		if (machine->registers[i].address == address && *machine->registers[i].name) {
			*reg = machine->registers[i];
			return true;
		}
	}
	return box_register_at(machine, address, reg);
}

int uncadapt_policy_load(struct uncadapt_policy *policy, struct uncadapt_error *error)
{
	if (policy->unresolved_count && !policy->fault.code)
		return fail_with(error, &policy->no_machine);
	if (policy->has_guessed_units && !policy->fault.code)
		return fail(error, UNCADAPT_ERR_POLICY,
			    "only the host's root may read the chip's units and load a policy");
	return policy_check_whole(policy, error) ?:
		       genl_command(UAD_CMD_LOAD, &policy->attributes, error);
}

int uncadapt_policy_drop(const char *name, struct uncadapt_error *error)
{
	struct attribute set = { UAD_ATTR_SET, strlen(name) + 1, name };
	struct uncadapt_error cause;

	if (!policy_check_name(name, &cause) &&
	    !genl_command(UAD_CMD_DROP, &(struct attributes){ &set, 1 }, &cause))
		return 0;
	if (cause.code != UNCADAPT_ERR_UNKNOWN_NAME)
		return fail_with(error, &cause);
	return fail(error, UNCADAPT_ERR_UNKNOWN_NAME,
		    "no rule set '%s' is loaded; 'uncadapt policy show' lists them", name);
}
