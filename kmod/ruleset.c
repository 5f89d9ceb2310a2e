// SPDX-License-Identifier: GPL-2.0-only
/* Turning a netlink message into rule sets, or into the reason why it is refused. */
#include <linux/mm.h>
#include <linux/security.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>
#include <net/netlink.h>

#include "chips.h"
#include "ruleset.h"

struct parser {
	struct uad_rule_set *set;
	struct uad_grant *grant;
	u32 grantee_count;
};

static const char *judge_register(const struct uad_register_rule *rule)
{
	const bool is_known = uad_chip_find_register(rule->address);
	const char *refusal = uad_register_rule_refusal(rule);

	if (*refusal)
		return refusal;
	if (rule->floor_ns && !is_known)
		return "a floor can hold only on a register whose scope the module knows";
	if (rule->write_mask && security_locked_down(LOCKDOWN_MSR))
		return "kernel lockdown forbids writing MSRs; make the rule read-only";
	if (!is_known && security_locked_down(LOCKDOWN_PERF))
		return "kernel lockdown forbids reading registers that the module does not know";
	return "";
}

/* These return a refusal, "" if there is none, or NULL if memory ran out. */

static const char *add_rule(struct parser *parser, const struct nlattr *attribute)
{
	struct uad_rule *rule = &parser->set->rules[parser->set->rule_count++];

	parser->grant->rule_count++;
	rule->grant = parser->grant;
	rule->is_event = nla_type(attribute) == UAD_ATTR_EVENT_RULE;
	if (rule->is_event) {
		nla_memcpy(&rule->event, attribute, sizeof(rule->event));
		return uad_event_rule_refusal(&rule->event);
	}
	nla_memcpy(&rule->reg, attribute, sizeof(rule->reg));
	return judge_register(&rule->reg);
}

static const char *add_grantee(struct parser *parser, const struct nlattr *attribute)
{
	struct uad_grantee *grantee = &parser->set->grantees[parser->grantee_count++];
	const u32 id = nla_get_u32(attribute);

	if (++parser->grant->grantee_count > UAD_MAX_GRANT_IDS)
		return "a grant names at most " __stringify(UAD_MAX_GRANT_IDS) " users and groups";
	grantee->is_group = nla_type(attribute) == UAD_ATTR_GROUP;
	if (grantee->is_group) {
		grantee->group = make_kgid(&init_user_ns, id);
		return gid_valid(grantee->group) ? "" : "that is not a group id";
	}
	grantee->user = make_kuid(&init_user_ns, id);
	return uid_valid(grantee->user) ? "" : "that is not a user id";
}

/* CPUs that this machine cannot have are ignored, so that one file serves a whole cluster. */
static const char *set_cpus(struct uad_grant *grant, const struct nlattr *attribute)
{
	const u8 *bytes = nla_data(attribute);

	if (grant->cpus)
		return "a grant has one list of CPUs";
	grant->cpus = kzalloc(cpumask_size(), GFP_KERNEL);
	if (!grant->cpus)
		return NULL;
	for (unsigned int cpu = 0; cpu < nr_cpu_ids && cpu / 8 < nla_len(attribute); cpu++)
		if (bytes[cpu / 8] & BIT(cpu % 8))
			cpumask_set_cpu(cpu, grant->cpus);
	return "";
}

static const char *begin_grant(struct parser *parser, const struct nlattr *attribute)
{
	struct uad_rule_set *set = parser->set;
	const u32 flags = nla_get_u32(attribute);

	parser->grant = &set->grants[set->grant_count++];
	parser->grant->grantees = set->grantees + parser->grantee_count;
	parser->grant->rules = set->rules + set->rule_count;
	parser->grant->for_privileged = flags & UAD_GRANT_PRIVILEGED;
	return flags & ~UAD_GRANT_PRIVILEGED ? "a grant has unknown flags" : "";
}

static const char *take_attribute(struct parser *parser, const struct nlattr *attribute)
{
	const int type = nla_type(attribute);
	const struct uad_grant *grant = parser->grant;

	if (type == UAD_ATTR_GRANT)
		return begin_grant(parser, attribute);
	if (!grant)
		return "a rule set must begin with a grant";
	if (type == UAD_ATTR_REGISTER_RULE || type == UAD_ATTR_EVENT_RULE)
		return grant->for_privileged || grant->grantee_count ? add_rule(parser, attribute) :
								       "the rule is for nobody";
	if (grant->rule_count)
		return "a grant's users, groups and CPUs must come before its rules";
	return type == UAD_ATTR_CPUS ? set_cpus(parser->grant, attribute) :
				       add_grantee(parser, attribute);
}

static int refuse(struct netlink_ext_ack *extack, const struct nlattr *attribute,
		  const char *reason)
{
	/* The macros for this take only literals, but any string that stays will do. */
	extack->_msg = reason;
	NL_SET_BAD_ATTR(extack, attribute);
	return -EINVAL;
}

/* Allocates for the set that begins at @first, and ends at the next or with the message. */
static struct uad_rule_set *new_set(const struct nlattr *first, int remaining)
{
	struct uad_rule_set *set = kzalloc(sizeof(*set), GFP_KERNEL);
	const struct nlattr *attribute = first;
	u32 counts[UAD_ATTR_COUNT] = {};
	const int size = remaining;

	if (!set)
		return NULL;
	do {
		counts[nla_type(attribute)]++;
		attribute = nla_next(attribute, &remaining);
	} while (nla_ok(attribute, remaining) && nla_type(attribute) != UAD_ATTR_SET);

	set->attributes_size = size - max(remaining, 0);
	set->attributes = kvmalloc(set->attributes_size, GFP_KERNEL);
	set->grants = kvcalloc(counts[UAD_ATTR_GRANT], sizeof(*set->grants), GFP_KERNEL);
	set->grantees = kvcalloc(counts[UAD_ATTR_USER] + counts[UAD_ATTR_GROUP],
				 sizeof(*set->grantees), GFP_KERNEL);
	set->rules = kvcalloc(counts[UAD_ATTR_REGISTER_RULE] + counts[UAD_ATTR_EVENT_RULE],
			      sizeof(*set->rules), GFP_KERNEL);
	return set;
}

static const char *begin_set(struct parser *parser, struct list_head *sets,
			     const struct nlattr *attribute, int remaining)
{
	const char *name = nla_data(attribute), *refusal = uad_set_name_refusal(name);
	struct uad_rule_set *set;

	if (*refusal)
		return refusal;
	if (uad_rule_sets_find(sets, name))
		return "two rule sets have this name";

	set = new_set(attribute, remaining);
	if (!set)
		return NULL;
	list_add_tail(&set->list, sets);
	if (!set->attributes || !set->grants || !set->grantees || !set->rules)
		return NULL;
	strscpy(set->name, name, sizeof(set->name));
	memcpy(set->attributes, attribute, set->attributes_size);
	*parser = (struct parser){ .set = set };
	return "";
}

/* @attributes have passed the family's netlink policy. Free @sets whether or not this fails. */
int uad_rule_sets_parse(struct list_head *sets, const struct nlattr *attributes, int size,
			struct netlink_ext_ack *extack)
{
	const struct nlattr *attribute;
	const struct uad_rule_set *set;
	u32 rules = 0, set_count = 0;
	struct parser parser = {};
	int remaining;

	nla_for_each_attr(attribute, attributes, size, remaining) {
		const int type = nla_type(attribute);
		const char *refusal = "a message must begin with a rule set's name";

		rules += type == UAD_ATTR_REGISTER_RULE || type == UAD_ATTR_EVENT_RULE;
		set_count += type == UAD_ATTR_SET;
		if (rules > UAD_MAX_LOAD_RULES)
			refusal = "one load has at most " __stringify(UAD_MAX_LOAD_RULES) " rules";
		else if (set_count > UAD_MAX_SETS)
			refusal = "there are at most " __stringify(UAD_MAX_SETS) " rule sets";
		else if (type == UAD_ATTR_SET)
			refusal = begin_set(&parser, sets, attribute, remaining);
		else if (parser.set)
			refusal = take_attribute(&parser, attribute);

		if (!refusal)
			return -ENOMEM;
		if (*refusal)
			return refuse(extack, attribute, refusal);
	}

	list_for_each_entry(set, sets, list)
		if (!set->rule_count)
			return refuse(extack, NULL, "a rule set has no rule");
	return set_count ? 0 : refuse(extack, NULL, "the message has no rule set");
}

struct uad_rule_set *uad_rule_sets_find(const struct list_head *sets, const char *name)
{
	struct uad_rule_set *set;

	list_for_each_entry(set, sets, list)
		if (!strcmp(set->name, name))
			return set;
	return NULL;
}

void uad_rule_sets_free(struct list_head *sets)
{
	struct uad_rule_set *set, *next;

	list_for_each_entry_safe(set, next, sets, list) {
		for (u32 i = 0; i < set->grant_count; i++)
			kfree(set->grants[i].cpus);
		kvfree(set->rules);
		kvfree(set->grantees);
		kvfree(set->grants);
		kvfree(set->attributes);
		kfree(set);
	}
	INIT_LIST_HEAD(sets);
}
