// SPDX-License-Identifier: BSD-3-Clause
/* What can be said about rule sets without loading them. */
#include <uncore_adapt_rules.h>

#include "policy.h"

int policy_check_name(const char *name, struct uncadapt_error *error)
{
	const char *refusal = uad_set_name_refusal(name);

	return *refusal ? fail_invalid(error, "'%.80s': %s", name, refusal) : 0;
}

static bool is_fast_energy(const struct machine *machine, const struct attribute *attribute)
{
	if (attribute->type == UAD_ATTR_REGISTER_RULE) {
		const struct uad_register_rule *rule = attribute->data;
		struct uad_register reg;

		return policy_register(machine, rule->address, &reg) &&
		       reg.flags & UAD_REGISTER_ENERGY && !rule->floor_ns;
	}
	if (attribute->type == UAD_ATTR_EVENT_RULE) {
		const struct uad_event_rule *rule = attribute->data;
		const struct uad_pmu_family *family = uad_pmu_family(rule->pmu);

		return family && family->is_energy;
	}
	return false;
}

static int remark_on_energy(struct uncadapt_policy *policy, struct uncadapt_error *error)
{
	bool is_for_users = false;

	for (uint32_t i = 0; i < policy->attributes.count; i++) {
		const struct attribute *attribute = &policy->attributes.items[i];

		if (attribute->type == UAD_ATTR_GRANT)
			is_for_users = false;
		if (attribute->type == UAD_ATTR_USER || attribute->type == UAD_ATTR_GROUP)
			is_for_users = true;
		if (is_for_users && is_fast_energy(&policy->machine, attribute))
			return policy_remark(
				policy, error,
				"%s: ordinary users get energy with no floor where they have a whole package, which can reveal what others compute there",
				attribute->place);
	}
	return 0;
}

/* What concerns the command, and so is not the module's to judge. */
int policy_check_whole(struct uncadapt_policy *policy, struct uncadapt_error *error)
{
	if (policy->fault.code)
		return fail_with(error, &policy->fault);
	if (!policy->rule_count)
		return fail_invalid(error, "no file or profile was given");
	if ((policy->given.users.count || policy->given.groups.count) && !policy->is_given_used)
		return fail_invalid(
			error,
			"--user and --group would apply to nothing, since every rule is under a 'for' line");
	return remark_on_energy(policy, error);
}

static const char *refusal_of(const struct uncadapt_policy *policy,
			      const struct attribute *attribute)
{
	const struct uad_register_rule *rule = attribute->data;
	struct uad_register reg;
	const char *refusal;

	if (attribute->type == UAD_ATTR_EVENT_RULE)
		return uad_event_rule_refusal(attribute->data);
	if (attribute->type != UAD_ATTR_REGISTER_RULE)
		return "";
	refusal = uad_register_rule_refusal(rule);
	if (!*refusal && rule->floor_ns && !policy->no_machine.code &&
	    !policy_register(&policy->machine, rule->address, &reg))
		return "only a register that the module knows on this chip can have a floor";
	return refusal;
}

/* A site's long list may have many refused entries, which nobody wants to find one by one. */
static int check_rules(struct uncadapt_policy *policy, struct uncadapt_error *error)
{
	const char *last_place = NULL;
	struct text_list others = {};
	int err = 0;

	for (uint32_t i = 0; i < policy->attributes.count; i++) {
		const struct attribute *attribute = &policy->attributes.items[i];
		const char *refusal = refusal_of(policy, attribute);

		if (!*refusal || attribute->place == last_place)
			continue;
		last_place = attribute->place;
		if (!err)
			err = fail_invalid(error, "%s: %s", last_place, refusal);
		else if (text_list_add(&policy->machine.arena, &others, last_place, SIZE_MAX))
			return fail_memory(error);
	}
	if (others.count)
		error_append(error, "; also refused: %s", text_join(&others).text);
	return err;
}

int uncadapt_policy_check(struct uncadapt_policy *policy, struct uncadapt_error *error)
{
	const int err = policy_check_whole(policy, error) ?: check_rules(policy, error);

	if (!err && policy->sets.count > UAD_MAX_SETS)
		return fail(error, UNCADAPT_ERR_LIMIT, "the module holds at most %d rule sets",
			    UAD_MAX_SETS);
	if (err || !policy->no_machine.code)
		return err;
	return policy_remark(
		policy, error,
		"not checked: registers' names, settings' values, and which registers can have a floor or count energy, because %s",
		policy->no_machine.message);
}
