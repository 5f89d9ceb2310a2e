/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_RULESET_H
#define UAD_RULESET_H

#include <linux/cpumask.h>
#include <linux/list.h>
#include <linux/netlink.h>
#include <linux/uidgid.h>

#include "uapi/uncore_adapt_rules.h"

struct uad_grantee {
	bool is_group;
	union {
		kuid_t user;
		kgid_t group;
	};
};

struct uad_rule {
	const struct uad_grant *grant;
	bool is_event;
	union {
		struct uad_register_rule reg;
		struct uad_event_rule event;
	};
};

/* Rules, with whom and where they are for. */
struct uad_grant {
	struct uad_grantee *grantees;
	struct uad_rule *rules;
	struct cpumask *cpus; /* NULL for all */
	u32 grantee_count;
	u32 rule_count;
	bool for_privileged;
};

/* Never changes once it is parsed. */
struct uad_rule_set {
	struct list_head list;
	char name[UAD_SET_NAME_SIZE];
	struct uad_grant *grants;
	struct uad_grantee *grantees;
	struct uad_rule *rules;
	u32 grant_count;
	u32 rule_count;
	/* As it was loaded, from its UAD_ATTR_SET on. */
	struct nlattr *attributes;
	int attributes_size;
};

int uad_rule_sets_parse(struct list_head *sets, const struct nlattr *attributes, int size,
			struct netlink_ext_ack *extack);
void uad_rule_sets_free(struct list_head *sets);
struct uad_rule_set *uad_rule_sets_find(const struct list_head *sets, const char *name);

#endif
