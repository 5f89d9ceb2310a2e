// SPDX-License-Identifier: GPL-2.0-only
/* The administrator's interface. Measuring needs only the devices. */
#include <linux/module.h>
#include <net/genetlink.h>

#include "ledger.h"
#include "netlink.h"
#include "store.h"
#include "stream.h"

static const struct nla_policy attribute_policy[UAD_ATTR_COUNT] = {
	[UAD_ATTR_SET] = { .type = NLA_NUL_STRING, .len = 255 },
	[UAD_ATTR_GRANT] = { .type = NLA_U32 },
	[UAD_ATTR_USER] = { .type = NLA_U32 },
	[UAD_ATTR_GROUP] = { .type = NLA_U32 },
	[UAD_ATTR_CPUS] = { .type = NLA_BINARY, .len = UAD_MAX_CPUS_SIZE },
	[UAD_ATTR_REGISTER_RULE] = NLA_POLICY_EXACT_LEN(sizeof(struct uad_register_rule)),
	[UAD_ATTR_EVENT_RULE] = NLA_POLICY_EXACT_LEN(sizeof(struct uad_event_rule)),
};

static struct genl_family family;

/* GENL_ADMIN_PERM would let in whoever may manage the network. */
static int check_administrator(const struct sk_buff *request, struct genl_info *info)
{
	if (netlink_capable(request, CAP_SYS_ADMIN))
		return 0;
	GENL_SET_ERR_MSG(info,
			 "changing the policy needs CAP_SYS_ADMIN outside any user namespace");
	return -EPERM;
}

/* By the time the administrator has the answer, nothing uses a right that has gone. */
static void withdraw(struct list_head *sets)
{
	if (!list_empty(sets)) {
		uad_streams_recheck();
		uad_ledger_recheck();
	}
	uad_store_retire(sets);
}

static int load(struct sk_buff *request, struct genl_info *info)
{
	int err = check_administrator(request, info);
	LIST_HEAD(sets);

	if (!err)
		err = uad_rule_sets_parse(&sets, genlmsg_data(info->genlhdr),
					  genlmsg_len(info->genlhdr), info->extack);
	if (!err)
		err = uad_store_replace(&sets, info->extack);
	if (err)
		uad_rule_sets_free(&sets);
	else
		withdraw(&sets);
	return err;
}

static int drop(struct sk_buff *request, struct genl_info *info)
{
	const struct nlattr *name = info->attrs[UAD_ATTR_SET];
	const int err = check_administrator(request, info);
	LIST_HEAD(sets);

	if (err)
		return err;
	if (!name || uad_store_remove(nla_data(name), &sets)) {
		GENL_SET_ERR_MSG(info, "no rule set has that name");
		return -ENOENT;
	}
	withdraw(&sets);
	return 0;
}

/* Copies attributes from *@offset on. Returns whether the set's last one fitted. */
static bool put_attributes(struct sk_buff *reply, const struct uad_rule_set *set, long *offset)
{
	while (*offset < set->attributes_size) {
		const struct nlattr *attribute = (const void *)set->attributes + *offset;

		if (nla_put(reply, nla_type(attribute), nla_len(attribute), nla_data(attribute)))
			return false;
		*offset += nla_total_size(nla_len(attribute));
	}
	*offset = 0;
	return true;
}

static int dump(struct sk_buff *reply, struct netlink_callback *callback)
{
	long *next_set = &callback->args[0], *offset = &callback->args[1];
	long *generation = &callback->args[2], index = 0;
	void *header = genlmsg_put(reply, NETLINK_CB(callback->skb).portid,
				   callback->nlh->nlmsg_seq, &family, NLM_F_MULTI, UAD_CMD_GET);
	const unsigned int empty = reply->len;
	const struct uad_rule_set *set;

	if (!header)
		return -EMSGSIZE;

	down_read(&uad_store_lock);
	*generation = *generation ?: uad_store_generation;
	/* After a change our place means nothing: end here, marked NLM_F_DUMP_INTR. */
	callback->seq = uad_store_generation;
	if (*generation == uad_store_generation) {
		list_for_each_entry(set, &uad_store_sets, list) {
			if (index++ < *next_set)
				continue;
			if (!put_attributes(reply, set, offset))
				break;
			++*next_set;
		}
	}
	up_read(&uad_store_lock);

	if (reply->len == empty) {
		genlmsg_cancel(reply, header);
		return 0;
	}
	genl_dump_check_consistent(callback, header);
	genlmsg_end(reply, header);
	return reply->len;
}

static const struct genl_ops operations[] = {
	{ .cmd = UAD_CMD_LOAD, .doit = load },
	{ .cmd = UAD_CMD_DROP, .doit = drop },
	{ .cmd = UAD_CMD_GET, .dumpit = dump },
};

static struct genl_family family __ro_after_init = {
	.name = UAD_GENL_NAME,
	.version = UAD_GENL_VERSION,
	.maxattr = UAD_ATTR_COUNT - 1,
	.policy = attribute_policy,
	.parallel_ops = true,
	.module = THIS_MODULE,
	.ops = operations,
	.n_ops = ARRAY_SIZE(operations),
};

int __init uad_netlink_init(void)
{
	return genl_register_family(&family);
}

void uad_netlink_exit(void)
{
	genl_unregister_family(&family);
	uad_rule_sets_free(&uad_store_sets);
}
